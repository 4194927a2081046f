import multiprocessing

from shielded import ALL, around, learn_folder

UNITS = ["@", "#a ", ":)", "a", "! ", "<a ", "](", "a.", "a@", "😀", '")', "ab ", "*", ". a"]


def translate_all(folder):
    translate = around(folder, **ALL)
    return [translate(f"la {unit * (99_000 // len(unit))} la") for unit in UNITS]


def test_hostile_lines_at_the_limit_finish(tmp_path):
    """Not a measure of speed: in quadratic time, each would take hours."""
    with multiprocessing.get_context("spawn").Pool(1) as pool:
        assert all(pool.apply_async(translate_all, [learn_folder(tmp_path)]).get(timeout=600))
