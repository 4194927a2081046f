"""A stress test with learnt noise, in an experiment."""

import json

import pytest

from comparing import save_lines, sentences
from helpers import Workplace, lines, save
from noisymt.core.errors import InputError
from noisymt.experiment.load import load_experiment

CLEAN, TARGET = sentences(60)


def declare(folder, noise):
    posts = [line.replace("village", "vilaj") for line in CLEAN]
    texts = {"posts": posts, "corrected": CLEAN, "source": CLEAN, "target": TARGET}
    experiment = {
        "languages": {"source": "French", "target": "English"},
        "sources": {name: {"path": name} for name in texts},
        "corpora": {
            "posts": {"read": {"noisy": {"source": "posts"}, "clean": {"source": "corrected"}}},
            "test": {"read": {"noisy": {"source": "source"}, "target": {"source": "target"}}},
        },
        "tests": {"test": {"stress": {"rates": [0.3], "noise": noise}}},
    }
    for name, text in texts.items():
        save_lines(folder / name, text)
    return save(folder / "e.yaml", json.dumps(experiment))


def test_the_copies_have_the_posts_errors_and_emoji_and_nothing_else(tmp_path):
    workplace, copies = Workplace(tmp_path), "results/e/corpora/test.stressed"
    declare(tmp_path, {"like": "posts"})
    workplace.snakemake(copies, "--config", "experiment=e.yaml")
    words = {word for line in lines(tmp_path / copies / "noisy.txt") for word in line.split()}
    assert set(filter(str.isalpha, words - set(" ".join(CLEAN).split()))) == {"vilaj"}


@pytest.mark.parametrize(
    ("noise", "message"),
    [
        ({"like": "post"}, "tests.test.stress.noise.like: .* did you mean 'posts'"),
        ({"like": "test"}, "tests.test.stress.noise.like: 'test' is a test"),
        ({"like": "posts", "strength": 2}, "delete `strength`"),
    ],
)
def test_mistakes_are_refused(tmp_path, noise, message):
    with pytest.raises(InputError, match=message):
        load_experiment(declare(tmp_path, noise))
