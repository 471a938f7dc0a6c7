import csv

import pytest

from tests.commands import run
from tests.records.test_workbooks import workbook
from tests.report.records import as_run, flipped, result_of, varied

SHEETS = ("sheet-1.csv", "sheet-2.csv", "sheet-3.csv")
RECORDS = as_run(
    [
        flipped("服务太差", [(3, 4, "查", "pinyin")]),
        flipped("房间很脏", [(3, 4, "赃", "glyph")]),
        flipped("早餐难吃", [(2, 3, "男", "pinyin"), (3, 4, "口乞", "split")]),
        flipped("就那样吧", [(2, 3, "洋", "glyph")]),
    ]
)
ANSWERS = {
    "服务太查": {"readable": "yes", "label": "negative", "quality": "5"},
    "房间很赃": {"readable": "是", "label": "Positive", "quality": "４"},
    "早餐男口乞": {"readable": "no", "label": "negative", "quality": "1,5"},
    "就那洋吧": {"readable": " Y", "label": "?", "quality": ""},
    "就那样吧": {"readable": "1", "label": "positive"},
}


def rows_of(path):
    with path.open(encoding="utf-8-sig", newline="") as file:
        return list(csv.DictReader(file))


def export(folder, records, *options):
    run("argot-eval", "--export-review", folder, *options, stdin=records)
    return [rows_of(folder / sheet) for sheet in SHEETS]


def fill(folder, answers=ANSWERS, encoding="utf-8", **dialect):
    for sheet, rows in zip(SHEETS, export(folder, RECORDS), strict=True):
        with (folder / sheet).open("w", encoding=encoding, newline="") as file:
            writer = csv.DictWriter(file, rows[0], extrasaction="ignore", **dialect)
            writer.writeheader()
            writer.writerows(row | answers.get(row["text"], {"readable": "yes", "label": "negative"}) for row in rows)
    return folder


def counts(scores):
    return [(scores[name]["count"], scores[name]["of"]) for name in ("readable", "label_kept")]


def test_the_sheets_are_blind(tmp_path):
    records = as_run(list(varied(120)))
    disguised, originals, pairs = export(tmp_path / "sheets", records, "--review-size", "30")
    original_of = {record["attack"].get("text"): record["text"] for record in records}
    assert len(disguised) == len(originals) == len(pairs) == 30
    assert {(row["readable"], row["label"], row["choices"]) for row in disguised + originals} == {
        ("", "", "negative / positive")
    }
    assert list(disguised[0]) == list(originals[0]) == ["code", "text", "readable", "label", "choices"]
    assert len({row["code"] for row in disguised + originals + pairs}) == 90
    twins, second = [original_of[row["text"]] for row in disguised], [row["text"] for row in originals]
    assert sorted(twins) == sorted(second)
    assert twins != second


def test_the_sample_depends_on_the_seed_and_not_on_the_order(tmp_path):
    records = as_run(list(varied(120)))
    first = export(tmp_path / "a", records)
    assert export(tmp_path / "b", records[::-1]) == first
    assert export(tmp_path / "c", records, "--review-seed", "1") != first


def test_one_text_is_not_shown_in_two_disguises(tmp_path):
    assert len(export(tmp_path, as_run([flipped(), flipped(edits=[(9, 10, "茶", "pinyin")])]))[0]) == 1


def test_no_cell_is_a_formula(tmp_path):
    texts = ["=1+1差", "+1差", "-1差", "@SUM(1)差", "\t=1差", " =1差", "＝1差", '好;=1+1;"=2差', "好\n=1差"]
    export(tmp_path, as_run([flipped(text, [(len(text) - 1, len(text), "查", "pinyin")]) for text in texts]))
    for sheet in SHEETS:
        assert len(rows_of(tmp_path / sheet)) == len(texts)
        for delimiter in ",;\t":
            with (tmp_path / sheet).open(encoding="utf-8-sig", newline="") as file:
                cells = [cell for row in csv.reader(file, delimiter=delimiter) for cell in row]
            assert not [cell for cell in cells if cell.lstrip().startswith(tuple("=+-@＝"))]


def test_scores_overall_and_by_kind(tmp_path):
    review = result_of(RECORDS, "--score-review", fill(tmp_path))["review"]
    assert counts(review["overall"]) == [(3, 4), (2, 3)]
    assert (review["overall"]["quality"], review["overall"]["quality_answers"]) == (3.5, 3)
    assert {kind: counts(scores) for kind, scores in review["by_kind"].items()} == {
        "glyph": [(2, 2), (0, 1)],
        "pinyin": [(1, 2), (2, 2)],
        "split": [(0, 1), (1, 1)],
    }
    assert {(item["text"], item["fault"]) for item in review["rejected"]} == {
        ("房间很赃", "label changed"),
        ("早餐男口乞", "unreadable"),
    }


def test_sheets_may_come_back_as_workbooks_beside_the_blank_ones(tmp_path):
    filled, returned = fill(tmp_path / "filled"), tmp_path / "returned"
    export(returned, RECORDS)
    for sheet in SHEETS:
        rows = rows_of(filled / sheet)
        cells = [[int(cell) if cell == "5" else cell for cell in row.values()] for row in rows]
        workbook((returned / sheet).with_suffix(".xlsx"), Sheet1=[list(rows[0]), *cells])
    scores = [result_of(RECORDS, "--score-review", folder)["review"] for folder in (filled, returned)]
    assert scores[0] == scores[1]
    (filled / SHEETS[0]).copy_into(returned)
    assert "both hold answers" in run("argot-eval", "--score-review", returned, stdin=RECORDS, status=1).stderr


def test_a_second_reader_with_chinese_excel_does_not_narrow_the_interval(tmp_path):
    folders = [fill(tmp_path / name, encoding="gb18030", delimiter=";") for name in "ab"]
    one = ("--score-review", folders[0], "--encoding", "gb18030")
    alone = result_of(RECORDS, *one)["review"]["overall"]
    together = result_of(RECORDS, *one, "--score-review", folders[1])["review"]["overall"]
    assert counts(together) == [(6, 8), (4, 6)]
    assert together["readable"]["interval"] == pytest.approx(alone["readable"]["interval"])
    assert "gb18030" in run("argot-eval", *one[:2], stdin=RECORDS, status=1).stderr


@pytest.mark.parametrize(
    ("answer", "cause"),
    [
        ({"readable": "maybe"}, "yes or no"),
        ({"label": "negatve"}, "one of negative, positive"),
        ({"quality": "7"}, "0 to 5"),
    ],
)
def test_a_bad_answer_is_named_with_its_line(tmp_path, answer, cause):
    fill(tmp_path, ANSWERS | {"服务太查": answer})
    line = run("argot-eval", "--score-review", tmp_path, stdin=RECORDS, status=1).stderr
    assert f"{tmp_path}/sheet-" in line
    assert cause in line


def test_answers_are_neither_overwritten_nor_scored_against_other_records(tmp_path):
    fill(tmp_path)
    assert "may hold answers" in run("argot-eval", "--export-review", tmp_path, stdin=RECORDS, status=2).stderr
    done = run("argot-eval", "--score-review", tmp_path, stdin=RECORDS[1:], status=1)
    assert "no flip has this code" in done.stderr
    (tmp_path / SHEETS[0]).write_text("")
    assert "has no rows" in run("argot-eval", "--score-review", tmp_path, stdin=RECORDS, status=1).stderr
