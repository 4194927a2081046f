import compileall
import os
import shutil
from pathlib import Path

import pytest
from hypothesis import settings

from helpers import Checkout
from noisymt.core.paths import PACKAGE, ROOT
from outside import ChatServer

settings.register_profile("seeded", derandomize=True, deadline=None, database=None)
settings.load_profile("seeded")

# As in the workflow's jobs. Tests run two at a time, and spare threads would only spin.
os.environ["OMP_NUM_THREADS"] = "1"

# Where Python is set to write no bytecode, each job would compile the package again.
compileall.compile_dir(PACKAGE, quiet=1)


@pytest.hookimpl(tryfirst=True)
def pytest_collection_modifyitems(items):
    """One worker takes all the tests that need the demo, so that it runs once."""
    for item in items:
        if "demo" in item.fixturenames:
            item.add_marker(pytest.mark.demo)
            item.add_marker(pytest.mark.xdist_group("demo"))
    # The longest test goes first, so that no worker is left to run it alone.
    items.sort(key=lambda item: not item.get_closest_marker("papers"))


@pytest.fixture(scope="session")
def shared():
    folder = ROOT.parent / "shared"
    if not (folder / "checks").is_dir():
        pytest.skip("the real corpora and published outputs in ../shared are not here")
    return folder


@pytest.fixture(scope="session")
def demo(tmp_path_factory):
    """The real demo, run once, under a path with a space and an accent. Do not change it."""
    checkout = Checkout.create(tmp_path_factory.mktemp("demo") / "dossier d'été")
    checkout.snakemake()
    return checkout


@pytest.fixture
def moved_demo(demo, tmp_path):
    """The finished demo in another place, to change freely."""
    return Checkout(Path(shutil.copytree(demo.root, tmp_path / "moved")))


@pytest.fixture
def server():
    with ChatServer() as running:
        yield running
        running.shutdown()


@pytest.fixture
def own_cache(tmp_path, monkeypatch):
    """Keeps answers and converted models out of the user's cache."""
    monkeypatch.setenv("NOISYMT_CACHE", str(tmp_path / "cache"))
