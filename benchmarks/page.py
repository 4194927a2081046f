"""Times a report's page in headless Chromium: opening it, and answering each control.

python benchmarks/page.py REPORT.html...

The peer is Chromium itself, opening the same file without its script.
"""

import argparse
import shutil
import time
from pathlib import Path
from statistics import median

from playwright.sync_api import Browser, sync_playwright

RUNS = 5
# The milliseconds from each choice until the sentences have been laid out again.
CHOOSE = """() => ["flag", "group", "system", "other", "sort", "search"].map((id) => {
  const control = document.getElementById(id);
  if (id === "search") for (const key of ["system", "other", "sort"]) controls[key].value = "";
  if (id === "search") control.value = "words that no line has";
  else control.selectedIndex = 1;
  const began = performance.now();
  control.dispatchEvent(new Event("input", { bubbles: true }));
  document.body.offsetHeight;
  if (id === "flag" || id === "group") control.value = "";
  return performance.now() - began;
})"""


def opening(browser: Browser, report: Path, has_script: bool) -> tuple[float, float]:
    """The seconds until the page is ready, and the milliseconds of its slowest control."""
    with browser.new_context(java_script_enabled=has_script) as context:
        page = context.new_page()
        began = time.monotonic()
        page.goto(report.resolve().as_uri())
        if has_script:
            page.wait_for_function("() => !document.getElementById('controls').hidden")
        seconds = time.monotonic() - began
        return seconds, max(page.evaluate(CHOOSE)) if has_script else 0


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("reports", type=Path, nargs="+")
    reports = parser.parse_args().reports
    with sync_playwright() as playwright:
        browser = playwright.chromium.launch(executable_path=shutil.which("chromium"))
        for report in reports:
            runs = [opening(browser, report, has_script=True) for _ in range(RUNS)]
            seconds, slowest = map(median, zip(*runs, strict=True))
            bare = median(opening(browser, report, has_script=False)[0] for _ in range(RUNS))
            print(
                f"{report}: {report.stat().st_size / 1e6:.1f} MB, opens in {seconds:.2f} s "
                f"({seconds / bare:.1f} times as long as without its script), "
                f"slowest control {slowest:.0f} ms"
            )


if __name__ == "__main__":
    main()
