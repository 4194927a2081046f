"""A report's page in headless Chromium."""

import shutil
from contextlib import contextmanager
from urllib.parse import urlencode

import pytest
from playwright.sync_api import expect, sync_playwright

from noisymt.core.paths import ROOT

AXE = ROOT / ".venv/node/node_modules/axe-core/axe.min.js"


@contextmanager
def opened(report):
    """The page must log nothing, and ask for nothing from outside."""
    if not (chromium := shutil.which("chromium")):
        pytest.skip("Chromium is not on the PATH")
    with sync_playwright() as playwright:
        browser = playwright.chromium.launch(executable_path=chromium)
        page = browser.new_context(permissions=["clipboard-read", "clipboard-write"]).new_page()
        errors, requests = [], []
        page.on("console", lambda message: errors.append(message.text))
        page.on("pageerror", lambda error: errors.append(error))
        page.on("request", lambda request: requests.append(request))
        page.goto(report.as_uri())
        expect(page.locator("#controls[hidden]")).to_have_count(0, timeout=30_000)
        yield page
        assert errors == []
        loaded = [request for request in requests if not request.url.startswith("data:")]
        assert all(request.is_navigation_request() for request in loaded)
        assert all(request.url.startswith(report.parent.as_uri()) for request in loaded)


def shown(page):
    """The numbers of the lines in the sentence browser."""
    return [int(link.split()[-1]) for link in page.locator("article h3 a").all_inner_texts()]


def marks(page, kind, row):
    """What is marked in that row of the sentences shown."""
    return page.locator("article dd").nth(row).locator(f"mark.{kind}").all_inner_texts()


def visit(page, **view):
    """As by pasting an address."""
    page.goto(f"{page.url.partition('#')[0]}#{urlencode(view)}")


def copied(page, table, form):
    page.locator(f"[id='{table}'] ~ .exports").first.get_by_text(f"Copy {form}").click()
    return page.evaluate("navigator.clipboard.readText()")


def dead_links(page):
    return page.evaluate(
        """[...document.querySelectorAll("a[href^='#']:not([href*='='])")]
        .map(link => link.hash.slice(1))
        .filter(id => document.querySelectorAll(`[id="${id}"]`).length !== 1)"""
    )


def accessibility_faults(page):
    if not AXE.exists():
        pytest.skip("axe-core is not installed: `make lint` installs it")
    page.evaluate(AXE.read_text())
    found = page.evaluate("axe.run({preload: false})")["violations"]
    return {fault["id"]: fault["nodes"][0]["html"] for fault in found}
