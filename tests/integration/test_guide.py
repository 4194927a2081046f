"""The phrase table that guides a search, against values that are worked out another way."""

import math
import random
import subprocess
import sys
from functools import cache
from pathlib import Path
from tempfile import TemporaryDirectory
from types import SimpleNamespace

import pytest
import torch
from hypothesis import given
from hypothesis import strategies as st

from helpers import save
from noisymt.corpora.compression import compress_large
from noisymt.systems.neural import compat  # noqa: F401
from noisymt.systems.neural.guide import lattice
from noisymt.systems.neural.guide.learning import PhraseCounts, learn
from noisymt.systems.neural.guide.scores import MISPLACED, UNFORESEEN, LatticeGuide
from noisymt.systems.neural.guide.table import PhraseTable, words_of
from noisymt.systems.neural.search import BeamSearch

# isort: split
from fairseq.data import Dictionary

PIECES = ["▁w", "▁x", "▁y", "▁z", "v", "▁W", "▁a", "▁b", "▁c", "."]
DICTIONARY = Dictionary()
for piece in PIECES:
    DICTIONARY.add_symbol(piece)


class Letters:
    """In place of a learnt vocabulary, in which only `w` has a capital."""

    def __init__(self, folder):
        pass

    def split(self, text):
        return [f"▁{text[0] if text[0] == 'W' else text[0].lower()}", *text[1:]]

    def as_known(self, pieces):
        return [piece if piece in PIECES else "<unk>" for piece in pieces]


@pytest.fixture
def lattices_of(tmp_path, monkeypatch):
    monkeypatch.setattr(lattice, "Subwords", Letters)

    def build(table):
        rows = ([source, *(f"{s}\t{t}" for t, s in own.items())] for source, own in table.items())
        save(tmp_path / "phrases/phrases.tsv", "".join("\t".join(row) + "\n" for row in rows))
        return lattice.Lattices(tmp_path)

    return build


class Indifferent:
    """A model to which all tokens are alike."""

    def __init__(self, sources):
        weight = torch.zeros(len(DICTIONARY), 1)
        self.decoder = SimpleNamespace(
            dictionary=DICTIONARY, embed_tokens=SimpleNamespace(weight=weight)
        )
        self.source_lengths = torch.tensor([len(source) for source in sources])

    def __call__(self, previous):
        return torch.zeros(*previous.shape, 1)

    def keep_rows(self, rows):
        pass

    keep_beams = keep_rows


def searched(lattices, sources, weight=1.0, beam=4):
    """Each source's outputs, with what the guide took off each."""
    guide = LatticeGuide([*map(lattices.of, sources)], DICTIONARY, beam, weight, "cpu")
    return [
        [
            (
                [DICTIONARY[token] for token in tokens[:-1]],
                -total - len(tokens) * math.log(len(DICTIONARY)),
            )
            for tokens, total in hypotheses
        ]
        for hypotheses in BeamSearch(beam)(Indifferent(sources), guide)
    ]


@pytest.mark.parametrize(
    ("pieces", "words"),
    [
        ("▁L ' é t é , ▁peut - être", ["▁L'", "été", ",", "▁peut", "-", "être"]),
        ("▁ É mile ▁ <unk> s", ["▁Émile", "▁", "<unk>", "s"]),
        ("▁12 1 2 ▁3 , 5", ["▁1212", "▁3", ",", "5"]),
        ("▁小 猫 看见", ["▁小", "猫", "看见"]),
    ],
)
def test_words(pieces, words):
    assert ["".join(word) for word in words_of(pieces.split())] == words


def test_a_translations_score_and_spelling():
    counts = PhraseCounts()
    for target in ("▁Cat", "▁Cat", "▁Cat", "▁pus s"):
        counts.add(["chat"], words_of(target.split()), [(0, 0)])
    counts.add(["le", "chien", "chat"], words_of(["▁A", "▁dog", "▁cat"]), [(0, 0), (1, 1), (2, 2)])
    lines = {line.split("\t")[0]: line.split("\t")[1:] for line in counts.lines()}
    cat = 1.5 * math.log(3.3 / 5) + 0.5 * math.log(4 / 5) + 0.8
    puss = 1.5 * math.log(0.3 / 5) + 0.5 * math.log(1 / 5) + 0.8
    assert lines["chat"] == [f"{cat:.2f}", "▁cat", f"{puss:.2f}", "▁pus s"]
    assert set(lines) == {"chat", "le", "chien", "le chien", "chien chat"}  # No rare long one.


def test_a_words_capital_follows_its_source():
    counts = PhraseCounts()
    for source, target in [("peut", "▁may")] * 3 + [("mai", "▁May")]:
        counts.add(["il", source], words_of(["▁it", target]), [(0, 0), (1, 1)])
    spelt = {line.split("\t")[0]: line.split("\t")[2] for line in counts.lines()}
    assert (spelt["peut"], spelt["mai"], spelt["il mai"]) == ("▁may", "▁May", "▁it ▁May")


def test_the_decoders_leave_thot_out_of_torchs_process():
    code = "import sys, noisymt.systems.neural.decoder; sys.exit('thot' in sys.modules)"
    assert subprocess.run([sys.executable, "-c", code]).returncode == 0


def test_a_table_learns_each_words_translation(tmp_path):
    chance, glossary = random.Random(1), {f"▁{a}{a}": f"▁{a} ing" for a in "abcdefgh"}
    rows = [chance.sample([*glossary], 4) for _ in range(200)]
    # Only the first copy of each row may be read.
    targets = ([" ".join(map(glossary.get, row)), "▁no"] for row in rows)
    save(tmp_path / "pieces.source", "".join(f"{' '.join(row).upper()}\n" * 2 for row in rows))
    save(tmp_path / "pieces.target", "".join(f"{line}\n" for own in targets for line in own))
    save(tmp_path / "record.json", '{"kept": 400}')
    learn(tmp_path, 2, tmp_path / "phrases")
    table = PhraseTable(tmp_path / "phrases")
    for word, translation in glossary.items():
        assert [" ".join(own.pieces) for own in table[[word[1:]]]] == [translation]
    assert table[["zz"]] == []


@given(st.sets(st.text("aé猫 ", min_size=1, max_size=12), max_size=40), st.booleans())
def test_a_table_finds_each_phrase_among_those_that_begin_alike(phrases, is_compressed):
    scores = {stem + phrase: at for at, phrase in enumerate(phrases) for stem in ("", "a" * 7)}
    with TemporaryDirectory() as name:
        save(Path(name, "phrases.tsv"), "".join(f"{p}\t{s}\t▁x é\n" for p, s in scores.items()))
        compress_large(Path(name), over=1 if is_compressed else None)
        table = PhraseTable(Path(name))
    for phrase in {whole[:end] for whole in [*scores, "b"] for end in range(1, 20)}:
        expected = [(scores[phrase], ("▁x", "é"))] if phrase in scores else []
        assert table[phrase.split(" ")] == expected


def test_the_guide_alone_gives_the_best_translation(lattices_of):
    table = {"a": {"▁x": -1, "▁w": -3}, "b": {"▁y v": -1}, "a b": {"▁z": -1.5}}
    sources = [["▁b", "▁a"], ["▁a", "▁b"], ["▁b", "▁c", "▁b", "😀"]]
    best = [outputs[0][0] for outputs in searched(lattices_of(table), sources, beam=1)]
    # A word with no translation is copied.
    assert best == [["▁y", "v", "▁x"], ["▁z"], ["▁y", "v", "▁c", "▁y", "v", "<unk>"]]


def test_only_an_opening_word_may_take_a_capital(lattices_of):
    found = lattices_of({"a": {"▁w": -1}}).of(["▁a", "▁a", "▁a", ".", "▁a"])
    arcs = zip(found.starts, found.pieces, strict=True)
    assert [start for start, piece in arcs if piece == "▁W"] == [0, 1, 4]


def loss_by_recursion(table, source, output):
    """The best path's score, less that of the best path that is edited into `output`."""
    words = [piece[1:] for piece in source]
    options = [
        (start, end, target.split(), score)
        for start in range(len(words))
        for end in range(start + 1, len(words) + 1)
        for target, score in table.get(" ".join(words[start:end]), {}).items()
    ]
    foreseen = {piece for *_, target, _ in options for piece in target}

    @cache
    def best(word):
        onward = [score + best(end) for start, end, _, score in options if start == word]
        return max(lattice.SKIPPED + best(word + 1), *onward) if word < len(words) else 0

    @cache
    def edited(word, owed, at):
        ways = [0 if (word, owed, at) == (len(words), (), len(output)) else -math.inf]
        if at < len(output):
            inserting = MISPLACED if output[at] in foreseen else UNFORESEEN
            ways.append(edited(word, owed, at + 1) - inserting)
            ways += [edited(word, owed[1:], at + 1)] if owed[:1] == (output[at],) else []
        if word < len(words) and not owed:
            ways.append(lattice.SKIPPED + edited(word + 1, (), at))
            ways += [s + edited(end, (*t,), at) for start, end, t, s in options if start == word]
        return max(ways)

    return best(0) - edited(0, (), 0)


@pytest.mark.parametrize("seed", range(8))
def test_an_outputs_penalties_add_up_to_its_cheapest_edit(seed, lattices_of, monkeypatch):
    monkeypatch.setattr(lattice, "WORST_LOSS", math.inf)
    chance = random.Random(seed)

    def translations():
        targets = (chance.choices(PIECES[1:5], k=chance.randint(1, 3)) for _ in range(2))
        return {" ".join(target): round(chance.uniform(-9, 0), 2) for target in targets}

    table = {phrase: translations() for phrase in ("a", "b", "c", "a b", "c c", "b c a")}
    sources = [chance.choices(PIECES[6:9], k=length) for length in (5, 1, 3, 2, 6)]
    found = searched(lattices_of(table), sources, weight=0.3, beam=8)
    for source, outputs in zip(sources, found, strict=True):
        assert len(outputs) == 8
        for output, penalty in outputs:
            expected = 0.3 * loss_by_recursion(table, source, output)
            assert penalty == pytest.approx(expected, abs=1e-3)
