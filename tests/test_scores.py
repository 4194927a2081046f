import json
import subprocess
import sys

import pytest

from helpers import noisymt, save
from noisymt.metrics.scores import score


def test_bleu_by_hand():
    # 4 of 5 words, 3 of 4 pairs, 2 of 3 triples and 1 of 2 quadruples match.
    found = score(["a b c d x"], [["a b c d e"]])["bleu"]
    assert found.value == pytest.approx(100 * (4 / 5 * 3 / 4 * 2 / 3 * 1 / 2) ** 0.25)
    assert "tok:13a" in found.signature


@pytest.mark.parametrize(
    ("metric", "flags"),
    [("bleu", []), ("bleu-intl", ["-tok", "intl"]), ("chrf", ["-m", "chrf"])],
)
def test_two_references_score_as_the_sacrebleu_command_does(tmp_path, metric, flags):
    output = "The kettle—it’s on, I think…\n\nWe left ¼ of the pie\u00a0!\n"
    first = save(tmp_path / "1", "The kettle is on, I think.\nHello\nWe left a bit of the pie!\n")
    second = save(tmp_path / "2", "I think the kettle—it’s on…\n\nThey left ¼ of the pie\n")
    command = [sys.executable, "-m", "sacrebleu", first, second, "-w", "6", *flags]
    theirs = json.loads(subprocess.check_output(command, input=output.encode()))
    result = noisymt("score", "--ref", first, "--ref", second, "-", "--json", stdin=output)
    [ours] = json.loads(result.stdout)
    assert ours[metric] == pytest.approx(theirs["score"], abs=1e-6)
    assert ours["signatures"][metric] == theirs["signature"]


@pytest.mark.parametrize(
    ("content", "message"),
    [("a\n", "ref has 2 lines but"), (b"a\n\xe9\n", "hyp, line 2:"), (None, "hyp: No such file")],
)
def test_bad_input_gets_one_sentence(tmp_path, content, message):
    hypothesis = save(tmp_path / "hyp", content) if content else tmp_path / "hyp"
    result = noisymt("score", "--ref", save(tmp_path / "ref", "a\nb\n"), hypothesis)
    assert (result.returncode, result.stdout, result.stderr.count("\n")) == (1, "", 1)
    assert message in result.stderr
