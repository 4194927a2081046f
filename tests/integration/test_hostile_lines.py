import multiprocessing

from comparing import all_metrics
from shielded import ALL, around, learn_folder

UNITS = ["@", "#a ", ":)", "a", "! ", "<a ", "](", "a.", "a@", "😀", '")', "ab ", "*", ". a"]
UNITS += ["🇫🇷", "🇫", "1.", "1 ", "-1", "_a", "a_", "&a", "[a", "a-", "a.fr/", "**a ", "É "]


def translate_all(folder):
    translate = around(folder, **ALL)
    sources = [f"la {unit * (99_000 // len(unit))} la" for unit in UNITS]
    outputs = list(map(translate, sources))
    return outputs if len(all_metrics(sources, outputs[::-1], [sources])) else [None]


def test_hostile_lines_at_the_limit_finish(tmp_path):
    """Not a measure of speed: in quadratic time, each would take hours."""
    with multiprocessing.get_context("spawn").Pool(1) as pool:
        assert all(pool.apply_async(translate_all, [learn_folder(tmp_path)]).get(timeout=600))
