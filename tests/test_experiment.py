import pytest

from helpers import lines, save
from noisymt.errors import InputError
from noisymt.experiment import published
from noisymt.experiment.load import find_experiment, load_experiment, load_machine

VALID = """\
languages: {source: no, target: en}
sources:
  text: {path: text.tsv}
corpora:
  base:
    read:
      clean: {source: text, format: tsv, field: 1}
      target: {source: text, format: tsv, field: 2}
  held: {concat: [base], sample: {rows: 5}}
  train: {concat: [base], remove: [held]}
tests:
  held: {}
vocabularies:
  bpe: {corpus: train, size: 100}
systems:
  lstm: {kind: seq2seq, train: train, dev: base, vocabulary: bpe, training: {rate: 4e-3}}
tables:
  main: {kind: scores, title: T, systems: [lstm]}
"""


def load(folder, text):
    save(folder / "text.tsv", "")
    return load_experiment(save(folder / "mine.yaml", text))


@pytest.mark.parametrize("text", [VALID, "\ufeff" + VALID.replace("\n", "\r\n")])
def test_values_are_read_as_people_mean_them(tmp_path, text):
    experiment = load(tmp_path, text)
    assert experiment.languages.source == "no"
    assert experiment.systems["lstm"].training.rate == 0.004
    assert experiment.sources["text"].path == tmp_path / "text.tsv"


@pytest.mark.parametrize(
    ("old", "new", "message"),
    [
        ("vocabularies:", "vocabulries:", "vocabulries: unknown key; did you mean 'vocabularies'?"),
        ("{rate:", "{rat:", "systems.lstm.training.rat: unknown key; did you mean 'rate'?"),
        ("size:", "sise:", "vocabularies.bpe.sise: unknown key; did you mean 'size'?"),
        ("field: 1", "feild: 1", "base.read.clean.feild: unknown key; did you mean 'field'?"),
        ("seq2seq", "seq2sec", "systems.lstm: there is no kind 'seq2sec'; did you mean 'seq2seq'?"),
        (
            "train: train",
            "train: trian",
            "lstm.train: there is no corpus 'trian'; did you mean 'tr",
        ),
        ("[lstm]", "[lsmt]", "tables.main.systems: there is no system 'lsmt'; did you mean 'lstm'"),
        ("[base], sample", "[train], sample", "depends on itself (train needs held needs train)"),
        ("sample: {rows: 5}", "filter: {}", "corpora.held: a test set is never filtered"),
        ("size: 100", "size: -1", "vocabularies.bpe.size: Input should be greater than 0"),
        ("dev: base, ", "", "systems.lstm.dev: this key is missing"),
        ("  train: {", "  held: {", 'line 10: found duplicate key "held"'),
        ("  held: {}", "\theld: {}", "mine.yaml, line 12:"),
        ("text.tsv", "lost.tsv", "sources.text.path: there is no file"),
        ("{path: text.tsv}", "{url: 'http://localhost/a'}", "a `url` needs its `sha256`"),
        ("      target:", "      noisy:", "corpora.base: to train or test on, it needs a `target`"),
        ("  lstm:", "  my lstm:", "systems.my lstm: a name may hold only"),
        ("  lstm:", "  copy-source:", "kept for the untranslated source"),
        ("T,", "T, published: {paper: rosales2019, table: 5, others: [x]},", "published name 'x'"),
    ],
)
def test_a_mistake_is_named(tmp_path, old, new, message):
    assert old in VALID
    with pytest.raises(InputError) as error:
        load(tmp_path, VALID.replace(old, new))
    assert str(error.value).startswith(str(tmp_path / "mine.yaml"))
    assert message in str(error.value)


def test_mistakes_in_the_config_are_named():
    with pytest.raises(InputError, match="miror: unknown key; did you mean 'mirror'"):
        load_machine({"miror": "x"})
    with pytest.raises(InputError, match="did you mean 'laptop'"):
        find_experiment("latpop")


def test_the_laptop_grid():
    laptop = load_experiment(find_experiment("laptop"))
    assert set(laptop.systems) == {
        f"{kind}-{condition}"
        for kind in ("pbsmt", "seq2seq", "transformer")
        for condition in ("ted", "small", "large", "large-2v")
    }
    for corpus in ("ted", "large"):
        assert set(laptop.corpora[corpus].remove) == {*laptop.tests, "newsdiscuss"}
    assert {test for _, test in laptop.cells()} == set(laptop.tests) - {"crapbank-blind"}


def test_published_figures_and_addresses_match_their_origin(shared):
    origin = set(lines(shared / "published.tsv"))
    origin |= {line.replace(", unknowns kept", "") for line in origin}
    assert {"\t".join(figure) for figure in published.figures()} <= origin
    sources = load_experiment(find_experiment("laptop")).sources.values()
    declared = {f"{source.file_name}\t{source.sha256}\t{source.url}" for source in sources}
    assert declared <= set(lines(shared / "mirror" / "SOURCES.tsv"))
