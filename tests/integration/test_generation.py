"""What a model's own generation config and chat template may do to its translations."""

import json
import shutil

import pytest

from helpers import Checkout, Workplace, edit, lines, opened, save
from noisymt.core.errors import InputError
from noisymt.core.paths import PACKAGE
from noisymt.systems.folder import read_manifest
from noisymt.systems.neural.pretrained.searches import FastSearch, TorchSearch
from outside import outside
from tiny_models import ROWS, make_chat, make_multilingual

pytestmark = pytest.mark.usefixtures("own_cache")

COPIED = ["@lou", "@bob_bob_bob"]
INSTRUCTED = ("Be brief.\n\nc", "non")
# Each bans or favours some text, or breaks the search.
BIASES = [
    {"repetition_penalty": 50.0},
    {"encoder_repetition_penalty": 0.02},
    {"no_repeat_ngram_size": 2},
    {"encoder_no_repeat_ngram_size": 1},
    {"min_length": 40},
    {"min_new_tokens": 20},
    {"exponential_decay_length_penalty": [1, 9.0]},
    {"suppress_tokens": list(range(4, 20))},
    {"begin_suppress_tokens": list(range(4, 20))},
    {"bad_words_ids": [[token] for token in range(4, 20)]},
    {"sequence_bias": [[[5], 99.0]]},
    {"guidance_scale": 9.0},
    {"max_time": 1e-9},
    {"stop_strings": ["o"]},
]
HARMLESS = [
    {"repetition_penalty": 1.0, "no_repeat_ngram_size": 0, "bad_words_ids": [[0]]},
    {"do_sample": True, "temperature": 50.0, "num_return_sequences": 3},
    {"temperature": 0.6, "max_length": 3, "return_dict_in_generate": True},
    {"num_beams": 4, "length_penalty": 1.1, "early_stopping": True},
]
EXPERIMENT = """
languages: {source: English, target: German}
sources: {posts: {path: posts.txt}}
corpora: {posts: {read: {noisy: {source: posts}}}}
tests: {posts: {}}
systems:
  a: {kind: pretrained, model: {folder: saved}, prompt: "{text}"}
"""


@pytest.fixture(scope="module")
def chat(tmp_path_factory):
    chats = [
        [{"role": "user", "content": asked}, {"role": "assistant", "content": reply}]
        for asked, reply in [*zip(COPIED, COPIED, strict=True), INSTRUCTED]
    ]
    return make_chat(tmp_path_factory.mktemp("chat"), chats)


@pytest.fixture(scope="module")
def nllb(tmp_path_factory):
    return make_multilingual("nllb", tmp_path_factory.mktemp("nllb") / "made")


def keys_for(model, place, generation=None, template=None):
    saved = shutil.copytree(model, place / "saved")
    config = saved / "generation_config.json"
    stored = json.loads(config.read_text()) | {"_from_model_config": False}
    config.write_text(json.dumps(stored | (generation or {})))
    if template:
        edit(saved / "chat_template.jinja", *template)
    return {"kind": "pretrained", "model": {"folder": saved}, "prompt": "{text}"}


def released_identity(place):
    """What release 9414e20 named the kept answers by."""
    return [
        [
            list(read_manifest(place / "system").files.values()),
            '{"prompt":"{text}","instructions":"","examples":[]}',
            '{"beam":null,"prefix":"","precision":"auto"}',
            3,
        ],
        '{"source":"en","target":"de","tokeniser":null}',
        "float32",
    ]


@pytest.mark.parametrize("generation", BIASES + HARMLESS, ids=lambda given: next(iter(given)))
def test_a_models_own_config_changes_no_translation(tmp_path, chat, nllb, generation):
    translator = outside(tmp_path, keys_for(chat, tmp_path, generation))
    assert list(translator.translate(COPIED)) == COPIED
    is_as_released = translator.backend.identity == released_identity(tmp_path)
    assert is_as_released == (generation in HARMLESS)

    translator = outside(tmp_path / "nllb", keys_for(nllb, tmp_path / "nllb", generation))
    given, expected = ([row[side] for row in ROWS] for side in ("en", "de"))
    assert list(translator.translate(given)) == expected
    backend = translator.backend
    assert isinstance(backend.engine, FastSearch)
    backend.engine = TorchSearch(backend.settings, "float32")  # As on a GPU.
    backend.answer(given, (answers := {}).update)
    assert [answers[text].text for text in given] == expected


def test_a_declared_penalty_counts_the_output_and_not_the_prompt(tmp_path, chat, nllb):
    penalised = {"decoding": {"repetition_penalty": 1000, "beam": 1}}
    keys = keys_for(chat, tmp_path)
    assert list(outside(tmp_path, keys).translate(COPIED)) == COPIED
    once, repeated = outside(tmp_path, keys | penalised).translate(COPIED)
    assert once == "@lou"
    assert repeated.startswith("@bo") and repeated != COPIED[1]

    keys = keys_for(nllb, tmp_path / "nllb") | penalised
    [output] = outside(tmp_path / "nllb", keys).translate(["die"])
    assert output.startswith("ster") and output.count("e") == 1  # In place of `sterben`.


@pytest.mark.parametrize(
    "loop",
    [
        "{% if messages[0].role == 'system' %}{{ raise_exception('System role not supported') }}"
        "{% endif %}{% for m in messages %}",
        "{% for m in messages if m.role != 'system' %}",
    ],
    ids=["refused, as by Gemma 2", "left out"],
)
def test_instructions_open_the_first_turn_if_there_is_no_system_turn(tmp_path, chat, loop):
    keys = keys_for(chat, tmp_path, template=("{% for m in messages %}", loop))
    translator = outside(tmp_path, keys | {"instructions": "Be brief."})
    assert list(translator.translate(["c"])) == ["non"]
    backend = translator.backend
    assert backend.tokeniser.decode(backend._tokens("c")) == "<s>Be brief.\n\nc</s><s>"
    assert backend.identity[3:] == ["instructions"]


def test_a_template_that_takes_no_plain_prompt_is_refused(tmp_path, chat):
    refusal = ("{% endfor %}", "{% endfor %}{{ raise_exception('Give a list.') }}")
    with pytest.raises(InputError, match="chat template refuses the prompt: Give a list"):
        outside(tmp_path, keys_for(chat, tmp_path, template=refusal))


def test_reasoning_between_special_tokens_is_not_scored(tmp_path):
    turns = [
        {"role": "user", "content": "a"},
        {"role": "assistant", "content": "<think>hm</think>oui"},
    ]
    model = make_chat(tmp_path / "made", [turns], marks=["<think>", "</think>"])
    translator = outside(tmp_path, keys_for(model, tmp_path))
    assert list(translator.translate(["a"])) == ["oui"]
    assert translator.backend.identity[3:] == ["reasoning"]


def test_reasoning_that_the_template_opens_and_that_never_ends_is_no_answer(tmp_path, chat):
    opening = ("<s>{% endif %}", "<s><think>\n{% endif %}")
    backend = outside(tmp_path, keys_for(chat, tmp_path, template=opening)).backend
    assert backend._text(backend.tokeniser.encode("@lou"), "a") == ""
    assert backend.identity[3:] == ["reasoning"]


def test_a_penalised_translation_of_an_earlier_release_is_made_again(tmp_path, chat):
    keys_for(chat, tmp_path, {"repetition_penalty": 1000.0})
    save(tmp_path / "posts.txt", "@lou\n")
    save(tmp_path / "mine.yaml", EXPERIMENT)
    checkout, asked = Checkout.create(tmp_path), "results/mine/translations/a/posts.txt"
    code = tmp_path / "workflow/noisymt/systems"
    as_released = [
        ("pretrained.py", "PositiveFloat = 1.0", "float = Field(default=1, exclude=True)"),
        ("neural/pretrained/generation.py", '"length_penalty",', '"repetition_penalty",'),
        ("neural/pretrained/huggingface.py", "from generation.biases", "from ()"),
    ]
    for file, now, then in as_released:
        edit(code / file, now, then)
    checkout.snakemake(asked, "--config", "experiment=mine.yaml")
    assert lines(tmp_path / asked) != ["@lou"]
    shutil.copytree(PACKAGE / "systems", code, dirs_exist_ok=True)
    assert "fetch_huggingface" not in checkout.jobs(asked, "--config", "experiment=mine.yaml")
    assert lines(tmp_path / asked) == ["@lou"]


def test_systems_of_one_model_share_one_copy_and_each_stands_alone(tmp_path, chat):
    keys_for(chat, tmp_path)
    save(tmp_path / "posts.txt", "@lou\n")
    other = "  %s: {kind: pretrained, model: {folder: saved}, prompt: 'Say {text}'}\n"
    workplace, systems = Workplace(tmp_path), tmp_path / "results/mine/systems"

    def build(experiment, *names):
        save(tmp_path / "mine.yaml", experiment)
        asked = [f"results/mine/systems/{name}/system.json" for name in names]
        jobs = workplace.jobs(*asked, "--config", "experiment=mine.yaml")
        files = [systems / name / "model/model.safetensors" for name in names]
        assert len({file.lstat().st_ino for file in files}) == 1
        return jobs["fetch_huggingface"]

    assert build(EXPERIMENT + other % "b", "a", "b") == 2
    first = EXPERIMENT.replace("systems:\n", f"systems:\n{other % 'c'}")
    assert build(first + other % "b", "a", "b", "c") == 1
    assert build(EXPERIMENT.split("  a:")[0] + other % "b", "b") == 0
    assert not (systems / "a").exists()
    assert len(list(opened(systems / "b").translate(["@lou"]))) == 1
