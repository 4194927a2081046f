import pytest

from helpers import lines, save
from noisymt.core.errors import InputError
from noisymt.core.layout import Layout
from noisymt.core.machine import load_machine
from noisymt.experiment.analyses.published import published_figures
from noisymt.experiment.introductions import introduction
from noisymt.experiment.load import find_experiment, load_experiment
from noisymt.systems.phrase_based import PhraseBased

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
  posts: {concat: [base], tag: web}
  triples: {fill: {corpus: base, column: noisy, system: tuned}}
tests:
  held: {}
vocabularies:
  bpe: {corpus: train, size: 100}
systems:
  lstm: {kind: seq2seq, train: train, dev: base, vocabulary: bpe, training: {rate: 4e-3}}
  back: {kind: transformer, train: train, dev: base, vocabulary: bpe, direction: reverse}
  tuned: {parent: back, train: posts, dev: base, tag: web, training: {rate: 0.1, epochs: 1}}
  both: {kind: multitask, train: triples, dev: triples, vocabulary: bpe}
tables:
  main: {kind: scores, title: T, systems: [lstm]}
"""
BOTH = "{kind: multitask, train: triples, dev: triples, vocabulary: bpe}"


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
            "seq2seq, train: train",
            "seq2seq, train: trian",
            "lstm.train: there is no corpus 'trian'; did you mean 'tr",
        ),
        ("[lstm]", "[lsmt]", "tables.main.systems: there is no system 'lsmt'; did you mean 'lstm'"),
        ("[base], sample", "[train], sample", "depends on itself (train needs held needs train)"),
        ("sample: {rows: 5}", "filter: {}", "corpora.held: a test set is never filtered"),
        ("size: 100", "size: -1", "vocabularies.bpe.size: Input should be greater than 0"),
        ("train, dev: base, ", "train, ", "systems.lstm.dev: this key is missing"),
        ("  train: {", "  held: {", 'line 10: found duplicate key "held"'),
        ("  held: {}", "\theld: {}", "mine.yaml, line 14:"),
        ("{path: text.tsv}", "text.tsv", "sources.text: write {path: text.tsv}."),
        (
            "scores, title: T, systems: [lstm]",
            "ablation, title: T, system: lstm, changes: {less: {decoding: {spns: true}}}",
            "tables.main.changes.less.decoding.spns: unknown key; did you mean 'spans'?",
        ),
        (
            BOTH,
            "{kind: pretrained, model: {name: m}, decoding: {repair: true}}",
            "both.decoding.repair: it draws on clean text",
        ),
        ("text.tsv", "lost.tsv", "sources.text.path: there is no file"),
        ("{path: text.tsv}", "{url: 'http://localhost/a', md5: ab}", "'ab' is not a valid md5"),
        ("      target:", "      noisy:", "corpora.base: to train on, it needs a `target`"),
        ("  lstm:", "  my lstm:", "systems.my lstm: a name may hold only"),
        (
            "  held: {concat",
            "  a.b: {concat: [base]}\n  held: {concat",
            "a.b: a name may hold only",
        ),
        ("field: 2", "field: 1", "base.read: it reads the same text of text.tsv as both"),
        ("format: tsv, field: 2", "format: tsv", "text.tsv: to read tsv, name the text's field"),
        ("target: en", "target: zh_en", "languages.target: 'zh_en' is a pair of languages"),
        ("sources:", "slang: french\nsources:", "slang: it is for French, but the source is no"),
        ("  lstm:", "  copy-source:", "kept for the untranslated source"),
        ("parent: back", "parent: bakc", "tuned.parent: there is no system 'bakc'; did you mean"),
        (
            "parent: back",
            "parent: tuned",
            "systems.tuned: it depends on itself (tuned needs tuned)",
        ),
        ("train: posts", "train: triples", "it depends on itself"),
        ("kind: transformer", "kind: phrase-based", "a phrase-based system cannot be fine-tuned"),
        ("rate: 0.1, ", "", "tuned.training: fine-tuning needs `rate`"),
        ("epochs: 1", "epochs: 1, schedule: linear", "give `warmup` with a `linear`"),
        ("rate: 0.1", "rat: 0.1", "tuned.training.rat: unknown key; did you mean 'rate'?"),
        ("remove: [held]", "columns: [target]", "train: it needs a `clean` or `noisy` column"),
        ("tag: web, t", "model: {layers: 1}, t", "tuned.model: it must be that of the parent"),
        ("tag: web, t", "tag: wbe, t", "no corpus tagged 'wbe'; did you mean 'web'"),
        ("system: tuned", "system: tuned, tag: wbe", "fill.tag: 'tuned' has no tag 'wbe'"),
        ("system: tuned", "system: back, tag: web", "fill.tag: 'back' reads no tags"),
        ("system: tuned", "system: lstm", "to write `noisy`, it needs `direction: reverse`"),
        ("system: tuned", "system: tunde", "fill.system: there is no trained system 'tunde'"),
        ("train: triples", "train: base", "both.train: 'base' has no `noisy` column"),
        ("reverse}", "reverse, column: noisy}", "back.column: 'train' has no `noisy` column"),
        ("[lstm]", "[back]", "tables.main.systems: 'back' translates in reverse"),
        (
            "scores, title: T, systems: [lstm]",
            "ablation, title: T, system: copy-source, changes: {less: {}}",
            "tables.main.system: 'copy-source' has no settings to change",
        ),
        (
            "T,",
            "T, metric: blue,",
            "tables.main.metric: there is no metric 'blue'; did you mean 'bleu'?",
        ),
        ("T,", "T, metric: runaway, unknowns: kept,", "runaway is not measured with unknowns kept"),
        ("kind: scores", "kind: denoiser", "this table is of `multitask` systems only"),
        ("remove: [held]", "filter: {min_chrf: 9}", "min_chrf: it needs both"),
        ("remove: [held]", "columns: [noisy]", "train.columns: it has no `noisy` column"),
        ("[base], remove", "[base, posts], remove", "'base' has no `tag`, though other parts"),
        (BOTH, "{kind: pretrained, model: {archive: text}}", "add `trusted: true`"),
        (BOTH, "{kind: pretrained, model: {folder: lost}}", "both.model.folder: there is no file"),
        ("T,", "T, published: {paper: rosales2019, table: 5, others: [x]},", "published name 'x'"),
    ],
)
def test_a_mistake_is_named(tmp_path, old, new, message):
    assert old in VALID
    with pytest.raises(InputError) as error:
        load(tmp_path, VALID.replace(old, new))
    assert str(error.value).startswith(str(tmp_path / "mine.yaml"))
    assert message in str(error.value)


def test_workstation_is_laptop_with_three_seeds_and_models_that_stop_by_their_loss():
    laptop, larger = (load_experiment(find_experiment(name)) for name in ("laptop", "workstation"))
    assert larger.usual_systems() == laptop.usual_systems()
    assert (larger.corpora, larger.tests) == (laptop.corpora, laptop.tests)
    assert (larger.targets, larger.claims) == (laptop.targets, laptop.claims)
    assert len(larger.replicas("transformer-large")) == 3
    for name, small in laptop.systems.items():
        if small.uses_gpu:
            large = larger.systems[name]
            assert large.model.layer_weights() > 3 * small.model.layer_weights()
            assert large.decoding == small.decoding
            if not (large.parent or name.startswith("robust-short")):
                assert large.training.schedule != "linear"
                assert large.training.updates == 30_000


def test_an_ablation_can_change_a_size_and_be_claimed_on(tmp_path):
    table = "{kind: ablation, title: T, system: lstm, changes: {big: {size: quick}}}"
    text = VALID.replace("kind: seq2seq", "kind: seq2seq, size: toy") + f"  sizes: {table}\n"
    text += "claims: {c: {says: S, tests: [held], above: {lstm-big: [lstm]}}}"
    experiment = load(tmp_path, text)
    assert [experiment.systems[s].model.hidden for s in ("lstm", "lstm-big")] == [128, 256]
    assert experiment.systems["lstm-big"].training.rate == 0.004
    assert "claims" in experiment.view(Layout(tmp_path)).tables
    with pytest.raises(InputError, match=r"changes\.big: it changes nothing in 'lstm'"):
        load(tmp_path, text.replace("size: quick", "decoding: {beam: 5}"))


def test_a_comparison_can_be_changed_and_cut_down(tmp_path):
    text = VALID.replace("\nsystems:", "\ncomparison: {train: base}\nsystems:\n  seq2seq: null")
    experiment = load(tmp_path, text.replace("  lstm:", "  pbsmt: {shards: 3}\n  lstm:"))
    assert "seq2seq" not in experiment.systems
    assert experiment.systems["pbsmt"].shards == 3
    assert experiment.borrowers() == {"robust": "pbsmt"}
    assert experiment.corpora["standard-pairs"].remove == ["held"]


def test_a_child_takes_its_parents_shape_but_not_its_schedule(tmp_path):
    settings = "model: {layers: 1}, training: {batch_tokens: 300, updates: 9}, direction"
    text = VALID.replace("direction", f"decoding: {{unknowns: fast_align}}, {settings}")
    child = load(tmp_path, text.replace("parent:", "decoding: {beam: 2}, parent:")).systems["tuned"]
    assert (child.decoding.beam, child.decoding.unknowns) == (2, "fast_align")
    assert (child.kind, child.direction, child.model.layers) == ("transformer", "reverse", 1)
    assert (child.training.batch_tokens, child.training.schedule) == (300, "constant")
    assert (child.training.rate, child.training.epochs) == (0.1, 1)


def test_target_text_alone_can_be_back_translated(tmp_path):
    alone = "  alone: {concat: [base], columns: [target]}\n  twice: {concat: [alone, alone]}\n"
    filled = "  pairs: {fill: {corpus: twice, column: clean, system: back}}\ntests:"
    experiment = load(tmp_path, VALID.replace("tests:", alone + filled))
    assert experiment.columns("pairs") == {"clean", "target"}


def test_mistakes_in_the_config_are_named():
    with pytest.raises(InputError, match="miror: unknown key; did you mean 'mirror'"):
        load_machine({"miror": "x"})
    with pytest.raises(InputError, match="did you mean 'laptop'"):
        find_experiment("latpop")


def test_the_laptop_grid(tmp_path):
    laptop = load_experiment(find_experiment("laptop"))
    assert set(laptop.targets["rosales2019"].systems) == {
        f"{kind}-{condition}"
        for kind in ("pbsmt", "seq2seq", "transformer")
        for condition in ("ted", "small", "large", "large-2v")
    }
    held_out = {*laptop.tests, "newsdiscuss"}
    for corpus in ("ted", "large"):
        assert set(laptop.corpora[corpus].remove) == held_out - {"mmtc-blind"}
    for corpus in ("mtnt-valid", "tweets", "news-train", "route-1", "route-2"):
        assert set(laptop.corpora[corpus].remove) == held_out
    blind = {
        system for system, test in laptop.view(Layout(tmp_path)).cells if test == "crapbank-blind"
    }
    assert blind == {*laptop.tables["headline"].systems, "transformer-large-2v", "copy-source"}
    assert not {"robust-wide", "robust-short", *laptop.targets["zhou2019"].systems} & blind


def test_english_french_has_the_recipes_of_laptops_large_systems():
    laptop, other = (load_experiment(find_experiment(n)) for n in ("laptop", "english-french"))
    assert {f"{name}-large": system for name, system in other.systems.items()} == {
        name: laptop.systems[name] for name in laptop.targets["large"].systems
    }
    assert set(other.tests) <= set(other.corpora["large"].remove)
    for name in other.sources.keys() & laptop.sources.keys():
        assert other.sources[name].sha256 == laptop.sources[name].sha256


def test_the_tweets_reach_only_the_systems_that_learn_from_posts():
    laptop = load_experiment(find_experiment("laptop"))
    reached = {s for s in laptop.systems if "mmtc" in laptop.lineage([("system", s)], "source")}
    robust = {name for name in laptop.systems if name.startswith("robust")}
    assert reached == {*laptop.targets["zhou2019"].systems, *robust}


def test_an_engine_brings_its_own_defaults_and_keeps_what_is_given():
    def pbsmt(name, engine):
        system = load_experiment(find_experiment(name), engine).systems["pbsmt-large"]
        assert PhraseBased.model_validate_json(system.as_json()) == system
        return system.engine_name(), system.model.distortion_limit, system.tuning.rounds

    assert pbsmt("laptop", None) == ("Thot", 0, 8)
    assert pbsmt("laptop", "moses") == ("Moses", 6, 6)
    assert pbsmt("papers", None) == ("Moses", 6, 25)


def test_published_figures_and_addresses_match_their_origin(shared):
    origin = set(lines(shared / "published.tsv"))
    origin |= {line.replace(", unknowns kept", "") for line in origin}
    assert {"\t".join(figure) for figure in published_figures().to_numpy()} <= origin
    sources = load_experiment(find_experiment("laptop")).sources.values()
    listed = [*lines(shared / "mirror/SOURCES.tsv"), *lines(shared / "outputs/SOURCES.tsv")]
    declared = {f"{source.sha256}\t{source.url}" for source in sources}
    assert declared <= {row.partition("\t")[2] for row in listed}


def test_each_of_the_demos_systems_is_introduced_with_its_route():
    demo = load_experiment(find_experiment("demo"))
    assert introduction(demo, "multitask-posts") == (
        "A multi-task Transformer, which corrects its source and translates it (fairseq); it is "
        "multitask, fine-tuned on route-2 (posts, with its clean side written by reverse)."
    )
    assert "with protected spans" in introduction(demo, "robust")
