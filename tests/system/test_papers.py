"""papers.yaml to its last table, on small archives of the real layouts, served on loopback."""

import gzip
import hashlib
import io
import json
import re
import tarfile
import threading
import zipfile
from http.server import BaseHTTPRequestHandler, ThreadingHTTPServer
from itertools import islice

import pytest
from sacremoses import MosesTokenizer

from fairseq_archive import make_archive
from helpers import Workplace, lines, save, scores_in
from noisymt.core.lines import read_json
from noisymt.core.paths import RESOURCES
from noisymt.core.validation import read_yaml
from noisymt.corpora.grammar import generate
from noisymt.corpora.settings import Generation
from noisymt.experiment.extending import with_derived_systems
from noisymt.experiment.load import find_experiment
from noisymt.systems.neural.install import install

TEST_ROWS = 4


def corpus_files():
    """Each download's name, and its text or its members' text. The text is the demo's."""
    settings = Generation(grammar="grammar", start="any", rows=5000, noise=True)
    generated = generate(RESOURCES / "demo-grammar.yaml", settings, "papers")
    rows = iter({row["target"]: row for row in generated if len(row["target"]) < 40}.values())

    def take(count, source="clean"):
        return [(row[source], row["target"]) for row in islice(rows, count)]

    def aligned(prefix, pairs):
        return {f"{prefix}.fr": [fr for fr, _ in pairs], f"{prefix}.en": [en for _, en in pairs]}

    def sgm(name):
        sides = zip(("src.fr", "ref.en"), zip(*take(TEST_ROWS), strict=True), strict=True)
        return {
            f"dev/{name}-fren-{side}.sgm": [
                "<doc>",
                *(f'<seg id="{n}">{line}</seg>' for n, line in enumerate(text, 1)),
                "</doc>",
            ]
            for side, text in sides
        }

    def tsv(count, first=""):
        return [f"{first}{n}\t{fr}\t{en}\r" for n, (fr, en) in enumerate(take(count, "noisy"))]

    def tokens(language, text):
        return MosesTokenizer(language).tokenize(text, return_str=True)

    unit = '<tu><tuv xml:lang="en"><seg>{}</seg></tuv><tuv xml:lang="fr"><seg>{}</seg></tuv></tu>'
    ted = [unit.format(tokens("en", en), tokens("fr", fr)) for fr, en in take(60)]
    groups = list(islice(rows, TEST_ROWS))
    return {
        "training-parallel-europarl-v7.tgz": aligned("training/europarl-v7.fr-en", take(80)),
        "training-parallel-nc-v10.tgz": aligned("news-commentary-v10.fr-en", take(20)),
        "dev.tgz": sgm("newsdiscussdev2015") | sgm("newsdiscusstest2015") | sgm("newstest2014"),
        "en-fr.txt.zip": aligned("OpenSubtitles.en-fr", take(200)),
        "en-fr.tmx.gz": ['<tmx version="1.4"><body>', *ted, "</body></tmx>"],
        "MTNT.1.1.tar.gz": {
            f"MTNT/{split}/{split}.fr-en.tsv": tsv(count)
            + ["30\tUn\ttab\tOne\r"] * (split == "train")
            for split, count in {"train": 30, "valid": 10, "test": TEST_ROWS}.items()
        },
        "MTNT2019.tar.gz": {"MTNT2019/fr-en.final.tsv": tsv(TEST_ROWS, "0\t")},
        "pfsmb.tar.gz": aligned("pfsmb/dev", take(TEST_ROWS, "noisy"))
        | aligned("pfsmb/test", take(TEST_ROWS, "noisy")),
        "norms.fr": [row[column] for row in groups for column in ("noisy", "clean")],
        "norms.en": [row["target"] for row in groups for _ in range(2)],
        "errors.fr": ["['1', 'word', '1']", "['N']"] * TEST_ROWS,
    }


def packed(name, content):
    if isinstance(content, list):
        text = "".join(f"{line}\n" for line in content).encode()
        return gzip.compress(text, mtime=0) if name.endswith(".gz") else text
    members = {member: packed(member, text) for member, text in content.items()}
    buffer = io.BytesIO()
    if name.endswith(".zip"):
        with zipfile.ZipFile(buffer, "w") as archive:
            for member, data in members.items():
                archive.writestr(member, data)
    else:
        with tarfile.open(fileobj=buffer, mode="w:gz") as archive:
            for member, data in members.items():
                entry = tarfile.TarInfo(member)
                entry.size = len(data)
                archive.addfile(entry, io.BytesIO(data))
    return buffer.getvalue()


@pytest.fixture
def server(tmp_path, monkeypatch):
    """Serves `files`, after each one's `faults`: a body, and the length that it claims."""
    monkeypatch.setenv("no_proxy", "127.0.0.1")

    class Handler(BaseHTTPRequestHandler):
        def do_GET(self):
            whole = server.files[self.path[1:]]
            body, length = server.faults.pop(self.path[1:], (whole, len(whole)))
            self.send_response(200)
            self.send_header("Content-Length", str(length))
            self.end_headers()
            self.wfile.write(body)

    with ThreadingHTTPServer(("127.0.0.1", 0), Handler) as server:
        server.files = {name: packed(name, content) for name, content in corpus_files().items()}
        model = make_archive(tmp_path / "made").read_bytes()
        server.files["wmt14.en-fr.joined-dict.transformer.tar.bz2"] = model
        threading.Thread(target=server.serve_forever, args=[0.01]).start()
        yield server
        server.shutdown()


def shrunk_papers(server):
    written_out = read_yaml(find_experiment("papers"))
    written_out["systems"] = with_derived_systems(written_out["systems"], "papers")
    papers = json.loads(json.dumps(written_out))
    for source in papers["sources"].values():
        name = source["url"].rpartition("/")[2]
        source["url"] = f"http://127.0.0.1:{server.server_port}/{name}"
        for algorithm in {"sha256", "md5"} & set(source):
            source[algorithm] = hashlib.new(algorithm, server.files[name]).hexdigest()
    papers["corpora"]["subtitles"]["sample"]["rows"] = TEST_ROWS
    papers["corpora"]["mtnt-blind"]["sample"]["shortest"] = TEST_ROWS
    papers["corpora"]["route-1"]["fill"]["shards"] = 1
    papers["attention"]["lines"]["crapbank"] = [1]
    for vocabulary in papers["vocabularies"].values():
        vocabulary["size"] //= 100
    for system in papers["systems"].values():
        if "parent" in system:
            system["training"]["epochs"] = 1
        elif system["kind"] == "phrase-based":
            system |= {"tuning": {"rounds": 1}, "decoding": system["decoding"] | {"beam": 2}}
        elif system["kind"] != "pretrained":
            width = "hidden" if system["kind"] == "seq2seq" else "feedforward"
            system["model"] = {"layers": 1, "embedding": 16, width: 16}
            system["training"] = {"updates": 4, "validate_every": 4}
    return papers


@pytest.mark.papers
@pytest.mark.filterwarnings("ignore")  # fairseq's own commands warn of many things.
def test_the_papers_run_to_their_last_table(server, tmp_path, monkeypatch):
    cache = tmp_path / "cache"
    cache.mkdir()
    (cache / "fairseq").symlink_to(install().parent)
    monkeypatch.setenv("NOISYMT_CACHE", str(cache))
    subtitles, page = server.files["en-fr.txt.zip"], b"<html>Moved</html>"
    server.faults = {
        "en-fr.txt.zip": (subtitles[:99], len(subtitles)),
        "dev.tgz": (page, len(page)),
    }
    own = save(tmp_path / "my copy.tgz", server.files["MTNT.1.1.tar.gz"])
    experiment = save(tmp_path / "papers.yaml", json.dumps(shrunk_papers(server)))
    del server.files["MTNT.1.1.tar.gz"]

    workplace = Workplace(tmp_path / "workplace")
    settings = (f"experiment={experiment}", "engine=thot", "device=cpu", f"sources={{mtnt: {own}}}")
    workplace.snakemake("rosales2019", "zhou2019", "robustness", "--config", *settings)

    results = workplace.root / "results/papers"
    assert server.faults == {}
    seen = read_json(results / "sources/opensubtitles/en-fr.txt.zip.seen.json")["sha256"]
    assert seen == hashlib.sha256(subtitles).hexdigest()
    assert read_json(results / "corpora/mtnt-train/record.json")["dropped"]["an empty side"] == 1
    assert "&apos;" not in (results / "corpora/ted/clean.txt").read_text()
    assert len(lines(results / "corpora/mtnt-dev/noisy.txt")) == 10 - TEST_ROWS

    tables = {file.stem: file.read_text() for file in results.glob("targets/*/tables/*.tsv")}
    assert set(tables) == {
        *read_yaml(experiment)["tables"],
        "claims",
        "failures",
        "spans",
        "unknowns",
        "cost",
        *(f"compare.{name}" for name in ("main", "ranking", "noisiness", "leads", "flags")),
        *(f"compare.{name}" for name in ("drops", "labels", "drop-causes")),
    }
    assert not any("not run" in table or "†" in table for table in tables.values())
    assert "pbsmt-large\tThot\t" in tables["blind"]
    assert re.search(r"\t29\.3\t30\.5[\t\n]", tables["blind"])
    assert ("multitask-mtnt", "mtnt2019", "bleu") in scores_in(results / "targets/zhou2019")
