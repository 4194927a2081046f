import hashlib
import shutil
import threading
from http.server import BaseHTTPRequestHandler, HTTPServer

import pytest

from helpers import save
from noisymt.core.errors import InputError
from noisymt.core.machine import Machine
from noisymt.corpora import download
from noisymt.corpora.settings import Source

DATA = b"bonjour\n" * 1000
PAGE = b"<html>Please sign in</html>"


@pytest.fixture
def server(tmp_path, monkeypatch):
    """Serves each of its `answers` in turn: a body, and the length that it claims."""
    monkeypatch.setenv("NOISYMT_CACHE", str(tmp_path / "cache"))
    monkeypatch.setenv("no_proxy", "127.0.0.1")
    monkeypatch.setattr(download.time, "sleep", lambda _: None)

    class Handler(BaseHTTPRequestHandler):
        def do_GET(self):
            body, length = server.answers.pop(0)
            self.send_response(200)
            self.send_header("Content-Length", str(length))
            self.end_headers()
            self.wfile.write(body)

    with HTTPServer(("127.0.0.1", 0), Handler) as server:
        url = f"http://127.0.0.1:{server.server_port}/data.txt"
        server.source = Source(url=url, sha256=hashlib.sha256(DATA).hexdigest())
        threading.Thread(target=server.serve_forever, args=[0.01]).start()
        yield server
        server.shutdown()


def test_a_cut_download_and_a_wrong_page_are_retried_and_then_cached(server, tmp_path):
    server.answers = [(DATA[:100], len(DATA)), (PAGE, len(PAGE)), (DATA, len(DATA))]
    for link in (tmp_path / "first", tmp_path / "second"):
        assert download.fetch(server.source, [], link).read_bytes() == DATA
        assert server.answers == []


def test_a_wrong_page_is_never_taken_as_data(server, tmp_path):
    server.answers = [(PAGE, len(PAGE))] * download.ATTEMPTS
    with pytest.raises(
        InputError, match=r"data\.txt could not be downloaded .*checksum that was declared"
    ):
        download.fetch(server.source, [], tmp_path / "link")
    assert not any(file.is_file() and file.stat().st_size for file in tmp_path.rglob("*"))


def test_the_mirror_comes_first_and_is_checked_too(server, tmp_path):
    server.answers = [(DATA, len(DATA))]
    mirrored = save(tmp_path / "mirror" / "data.txt", DATA)
    assert download.fetch(server.source, [mirrored], tmp_path / "link") == mirrored
    save(mirrored, PAGE)
    with pytest.raises(InputError, match=r"mirror/data\.txt: its SHA-256 is"):
        download.fetch(server.source, [mirrored], tmp_path / "link")
    mirrored.unlink()
    assert download.fetch(server.source, [mirrored], tmp_path / "link").read_bytes() == DATA


def test_a_mirror_tells_files_of_one_name_apart_by_their_folders(tmp_path):
    kept = {"a/test/out.txt": b"a\n", "v1/b/test/out.txt": b"b\n", "out.txt": b"c\n"}
    for path, text in kept.items():
        save(tmp_path / path, text)
    for name in "abc":
        text = f"{name}\n".encode()
        url = f"http://127.0.0.1/v1/{name}/test/out.txt"
        source = Source(url=url, sha256=hashlib.sha256(text).hexdigest())
        copies = Machine(mirror=tmp_path).copies(name, source.mirrored_as)
        assert download.fetch(source, copies, tmp_path / "link").read_bytes() == text


def test_an_md5_is_checked(server, tmp_path):
    source = Source(url=server.source.url, md5=hashlib.md5(DATA).hexdigest())
    server.answers = [(PAGE, len(PAGE)), (DATA, len(DATA))]
    assert download.fetch(source, [], tmp_path / "link").read_bytes() == DATA


def test_the_first_checksum_seen_is_checked_from_then_on(server, tmp_path):
    source, link = Source(url=server.source.url), tmp_path / "link"
    server.answers = [(DATA[:100], len(DATA)), (DATA, len(DATA))]
    download.fetch(source, [], link)
    assert server.source.sha256 in (tmp_path / "link.seen.json").read_text()

    link.write_bytes(PAGE)
    with pytest.raises(InputError, match=r"was recorded in .*link\.seen\.json"):
        download.verify(link, source)
    with pytest.raises(InputError, match="was recorded in"):
        download.fetch(source, [save(tmp_path / "mine.txt", PAGE)], link)
    shutil.rmtree(tmp_path / "cache")
    server.answers = [(PAGE, len(PAGE))] * download.ATTEMPTS
    with pytest.raises(InputError, match="was recorded in"):
        download.fetch(source, [], link)


def test_a_page_is_not_recorded_as_an_archive(server, tmp_path):
    server.answers = [(PAGE, len(PAGE))] * download.ATTEMPTS
    with pytest.raises(InputError, match="not the archive that its name says"):
        download.fetch(Source(url=f"{server.source.url}.zip"), [], tmp_path / "link")
    assert not (tmp_path / "link.seen.json").exists()
