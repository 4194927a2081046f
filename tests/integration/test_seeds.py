"""Seeds for a server, a program, and translations that are given as files."""

import json
import sys
from concurrent.futures import ThreadPoolExecutor

import pytest
import yaml

from helpers import Workplace, lines, noisymt, save
from noisymt.core.errors import InputError
from noisymt.experiment.load import load_experiment
from noisymt.systems.base import Access, Runtime
from noisymt.systems.folder import open_system, write_manifest

POSTS = ["the cat sleeps", "a dog barks"]
WARM = {"temperature": 0.7}
# It adds its argument to each line, or with none the number of lines that it has ever read.
PROGRAM = """
import sys
for line in sys.stdin:
    with open("asked", "a") as log:
        log.write(line)
    print(line.strip(), sys.argv[1] if len(sys.argv) > 1 else len(open("asked").readlines()))
"""
RUN = [sys.executable, "mt.py"]


def experiment(place, systems, **keys):
    texts = {"posts": POSTS}
    for run in (1, 2, 3):
        texts |= {f"run{run}": [f"{post} run{run}" for post in POSTS], f"comet{run}": [run, run]}
    for name, text in texts.items():
        save(place / f"{name}.txt", "".join(f"{line}\n" for line in text))
    save(place / "mt.py", PROGRAM)
    declared = {
        "languages": {"source": "English", "target": "German"},
        "sources": {name: {"path": f"{name}.txt"} for name in texts},
        "corpora": {"posts": {"read": {"noisy": {"source": "posts"}}}},
        "tests": {"posts": {}},
        "systems": systems,
    }
    declared["corpora"]["posts"]["read"]["target"] = {"source": "run1"}
    return save(place / "mine.yaml", yaml.safe_dump(declared | keys))


def outputs(run):
    scores = [{"metric": "comet", "text": "posts", "source": f"comet{run}"}]
    return {"files": {"posts": {"source": f"run{run}"}}, "scores": scores}


def given(*further):
    return {"kind": "translations", **outputs(1), "further_seeds": list(further)}


def translators(place, system, **keys):
    """One for each seed, from a folder as the rules would write it."""
    study = load_experiment(experiment(place, {"mt": system}, **keys))
    for name in study.replicas("mt"):
        seeded = study.system(name)
        write_manifest(seeded, study.languages, [], place / name / "system.json")
        access = Access(calls=seeded.calls(), answers=place / "answers", workplace=place)
        yield open_system(place / name, Runtime("cpu", None, access))


def by_seed(place, system, text="a", **keys):
    return [next(each.translate([text])) for each in translators(place, system, **keys)]


def test_each_seed_is_asked_once_through_the_rules(tmp_path, server, own_cache):
    workplace = Workplace(tmp_path / "workplace")
    results = workplace.root / "results/mine"

    def run(seeds):
        systems = {
            "llm": server.keys(request=WARM, samples=True),
            "shielded": {"extends": "llm", "decoding": {"spans": True}},
            "program": {"kind": "command", "run": [*RUN, "s{seed}"], "samples": True},
            "theirs": given(*map(outputs, range(2, seeds + 1))),
        }
        path = experiment(tmp_path, systems, seeds=seeds)
        study = load_experiment(path)
        wanted = [f"translations/{name}/posts.txt" for name in study.systems]
        wanted += [f"work/imported/{name}/posts/comet.json" for name in study.replicas("theirs")]
        files = [f"results/mine/{file}" for file in wanted]
        return workplace.jobs(*files, "--config", f"experiment={path}")

    run(seeds=2)
    assert run(seeds=3)["ask_locally"] == 2
    assert not run(seeds=3)
    for seed, ending in {1: "", 2: "-seed2", 3: "-seed3"}.items():
        sampled = [f"{post} seed{seed}".upper() for post in POSTS]
        expected = {
            "llm": sampled,
            "shielded": sampled,
            "program": [f"{post} s{seed}" for post in POSTS],
            "theirs": [f"{post} run{seed}" for post in POSTS],
        }
        for name, translation in expected.items():
            assert lines(results / f"translations/{name}{ending}/posts.txt") == translation
        scores = (results / f"work/imported/theirs{ending}/posts/comet.json").read_text()
        assert json.loads(scores)[0] == [seed, seed]
    usage = [json.loads(file.read_text()) for file in results.glob("translations/*/*.usage.json")]
    paid = sum(job["answers"] - job.get("answers_reused", 0) for job in usage)
    assert paid == 2 * 3 * len(POSTS)  # By the server and the program, for each seed.
    alone = noisymt("translate", results / "systems/llm-seed3", "--allow-calls", stdin="new\n")
    assert alone.stdout == "NEW SEED3\n"


def test_without_samples_there_is_one_output_and_no_seed(tmp_path, server):
    assert by_seed(tmp_path, server.keys(request=WARM), seeds=3) == ["A DRAW1"]
    program = {"kind": "command", "run": [*RUN, "{seed}"]}
    assert by_seed(tmp_path, program, seeds=3) == ["a {seed}"]


def test_answers_with_no_seed_become_those_of_the_first_seed_alone(tmp_path, server):
    by_seed(tmp_path, server.keys(request=WARM))
    sampling = server.keys(request=WARM, samples=True)
    assert by_seed(tmp_path, sampling, seed=7, seeds=2) == ["A DRAW1", "A SEED8"]
    assert by_seed(tmp_path, sampling, seed=6, seeds=3) == ["A DRAW1", "A SEED7", "A SEED8"]
    assert {request["body"].get("seed") for request in server.requests} == {None, 7, 8}
    [first] = translators(tmp_path, sampling, seed=6)
    assert list(first.translate(["a", "b"])) == ["A DRAW1", "B SEED6"]
    assert first.answers.usage.counts["answers"] == 2


def test_answers_with_a_seed_stay_those_of_that_seed(tmp_path, server):
    by_seed(tmp_path, server.keys(request=WARM | {"seed": 2}))
    sampling = server.keys(request=WARM, samples=True)
    assert by_seed(tmp_path, sampling, seeds=2) == ["A SEED1", "A SEED2"]
    by_seed(tmp_path, {"kind": "command", "run": [*RUN, "2"]})
    program = {"kind": "command", "run": [*RUN, "{seed}"], "samples": True}
    assert by_seed(tmp_path, program, seeds=2) == ["a 1", "a 2"]
    assert len(server.requests) == len(lines(tmp_path / "asked")) == 3  # One checks seed 2.
    assert len([*tmp_path.glob("answers/*.sqlite")]) == 2 * 2


def test_seeds_that_are_not_told_are_still_asked_apart(tmp_path, server):
    served = server.keys(request=WARM, send_seed=False)
    program = {"kind": "command", "run": RUN}
    for system, form in (served, "A DRAW{}"), (program, "a {}"):
        by_seed(tmp_path, system)
        for _ in range(2):
            sampled = by_seed(tmp_path, system | {"samples": True}, seeds=3)
            assert sampled == [form.format(draw) for draw in (1, 4, 5)]  # 2 and 3 check the first.


def test_all_seeds_together_keep_to_requests_at_once(tmp_path, server):
    server.delay = 0.2
    sampling = server.keys(request=WARM, samples=True, requests_at_once=1)
    with ThreadPoolExecutor(3) as pool:
        seeds = list(translators(tmp_path, sampling, seeds=3))
        list(pool.map(lambda seed: list(seed.translate(["a"])), seeds))
    assert (len(server.requests), server.most_waiting) == (3, 1)


def test_a_reverse_system_has_only_the_first_seed(tmp_path, server):
    reverse = server.keys(request=WARM, samples=True, direction="reverse")
    assert by_seed(tmp_path, reverse, seed=5, seeds=3) == ["A SEED5"]


@pytest.mark.parametrize(
    ("keys", "message"),
    [
        ({"samples": True}, "mt.samples: nothing is sampled at temperature 0"),
        ({"samples": True, "request": {"temperature": 0.0}}, "at temperature 0"),
        ({"samples": True, "request": WARM | {"seed": 4}}, "mt.request.seed: .*send_seed: false"),
        ({"seed": 4}, "mt.seed: .*`samples: true`"),
    ],
)
def test_a_server_that_could_not_vary_is_refused(tmp_path, server, keys, message):
    with pytest.raises(InputError, match=message):
        load_experiment(experiment(tmp_path, {"mt": server.keys(**keys)}, seeds=2))


@pytest.mark.parametrize(
    ("system", "message"),
    [
        (given(outputs(2)), "that makes 2 seeds, but the experiment has `seeds: 3`"),
        (given(outputs(2), outputs(2)), "seed 3: an earlier seed has the same output of 'posts'"),
        (given(outputs(2), outputs(3) | {"scores": None}), "seed 3: give `scores`"),
        (given({"files": {"post": {"source": "run2"}}}, outputs(3)), "seed 2: give `files`.*posts"),
        (given(outputs(2), outputs(4)), "there is no source 'run4'"),
        ({"kind": "command", "run": ["mt", {"seed": None}]}, "put {seed} in quotes"),
        ({"kind": "pretrained", "model": {"name": "t5"}, "samples": True}, "samples"),
    ],
)
def test_seeds_that_do_not_add_up_are_refused(tmp_path, system, message):
    with pytest.raises(InputError, match=message):
        load_experiment(experiment(tmp_path, {"mt": system}, seeds=3))


def test_a_system_outside_an_experiment_has_no_seeds(tmp_path):
    text, system = save(tmp_path / "text", "a\n"), "{kind: command, run: [cat], samples: true}"
    refused = noisymt("stress", system, text, "--languages", "en", "de", "--out", tmp_path / "out")
    assert refused.returncode and "only an experiment has seeds" in refused.stderr
