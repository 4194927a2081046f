from noisymt.cli.shared import aligned


def test_a_table_keeps_its_text_and_aligns_wide_characters():
    rows = [["name", "BLEU"], ["007", "1.50"], ["日本語", "1e5"], ["e\u0301", ""]]
    assert aligned(rows) == ["name    BLEU", "007     1.50", "日本語   1e5", "e\u0301"]
    assert aligned([["a", "b", "1"], ["cc", "dd", "22"]], 2) == ["a   b    1", "cc  dd  22"]
