from collections import Counter

from helpers import noisymt, save
from noisymt.subwords.pieces import UNKNOWN as U
from noisymt.systems.pieces.replace_unk import replace_unknowns
from noisymt.systems.pieces.unknowns import fill


def test_a_link_then_the_next_unread_token_then_nothing():
    counts = Counter()
    fills = fill(["§", "a", "¶"], [U, "a", U], [U, "x", U, U], [(2, 0), (1, 1)], counts)
    assert fills == {0: "¶", 2: "§", 3: ""}
    assert counts == {"linked": 1, "fallback": 1, "dropped": 1}


def test_an_unread_token_is_preferred_and_copied_once():
    links = [(0, 0), (1, 0), (1, 1)]
    assert fill(["a", "§"], ["a", U], [U, U], links, Counter()) == {0: "§", 1: ""}


def test_only_the_unknowns_change():
    pairs = [
        ("été  chaud", "hot  summer"),
        ("Zurich en été", "<unk>urich in summer"),
        ("été froid", "cold summer"),
        ("bravo 👩\u200d🚀 !", "well  done <unk> !"),
        ("", "so <unk> there"),
        ("", ""),
    ]
    assert replace_unknowns(pairs, None, [], Counter()) == [
        "hot  summer",
        "Zurich in summer",
        "cold summer",
        "well  done 👩\u200d🚀 !",
        "so there",
        "",
    ]


def test_training_pairs_teach_the_aligner_to_place_a_whole_word(tmp_path):
    nouns = {"chat": "cat", "chien": "dog", "rat": "rat", "lion": "lion"}
    adjectives = {"noir": "black", "vert": "green", "bleu": "blue", "gris": "grey"}
    pairs = [(f"le {n} {a}", f"the {adjectives[a]} {nouns[n]}") for n in nouns for a in adjectives]
    training = [
        save(tmp_path / name, "".join(f"{pair[side]}\n" for pair in pairs * 5))
        for side, name in enumerate(("fr", "en"))
    ]
    # Position alone would link "tatou" with "the".
    source, output = save(tmp_path / "source", "tatou le\n" * 4), "the <unk>\n" * 4
    result = noisymt("replace-unk", source, "-", "--train", *training, stdin=output)
    assert result.stdout == output.replace("<unk>", "tatou")
    assert result.stderr == "4 unknowns: 4 linked, 0 fallback, 0 dropped.\n"
    assert noisymt("replace-unk", source, "-", stdin=output).stdout == output.replace("<unk>", "le")
