import csv
import datetime
import json
import random
import zipfile

import pytest
import xlsxwriter

from argot_cli import attack, read_records
from argot_cli.errors import UsageError
from tests.commands import run

ROWS = [["text", "label"], ["很好, 真的", 1], ["太差", 0]]
RECORDS = [{"text": "很好, 真的", "label": "1"}, {"text": "太差", "label": "0"}]


def workbook(path, change=lambda sheet: None, **sheets):
    """`change` is given the last sheet."""
    with xlsxwriter.Workbook(path, {"default_date_format": "yyyy-mm-dd"}) as book:
        for name, rows in sheets.items():
            sheet = book.add_worksheet(name)
            for number, row in enumerate(rows):
                sheet.write_row(number, 0, row)
        change(sheet)
    return path


@pytest.fixture
def read(tmp_path):
    def records(rows, change=lambda sheet: None, **options):
        return list(read_records(workbook(tmp_path / "in.xlsx", change, 评论=rows), **options))

    return records


@pytest.mark.parametrize(
    "rows",
    [
        ROWS,
        [["十月抽样"], [], [" TEXT", "Label"], ROWS[1], [], ["", " "], [" TEXT", "Label"], ROWS[2]],
        [[], [], *(["", "", *row] for row in ROWS)],
    ],
)
def test_the_header_is_found_as_in_csv(read, rows):
    assert read(rows) == RECORDS


def test_any_text_reads_as_it_does_from_csv(read, tmp_path):
    chance = random.Random(0)
    pieces = ["差", " ", "\n", "\r\n", "\t", "_x000D_", "&", "<", '"', "😀", "\u200b", "\x1b", "007"]
    rows = [ROWS[0], *(["".join(chance.choices(pieces, k=6)), "a"] for _ in range(300))]
    with (tmp_path / "in.csv").open("w", encoding="utf-8", newline="") as file:
        csv.writer(file).writerows(rows)
    assert read(rows) == list(read_records(tmp_path / "in.csv"))


def test_every_value_is_a_string(read):
    values = {
        666: "666",
        13800138000: "13800138000",
        0.1 + 0.2: "0.3",
        True: "TRUE",
        datetime.date(2026, 10, 1): "2026-10-01",
        datetime.datetime(2026, 10, 1, 8, 30): "2026-10-01 08:30:00",
    }
    assert read([ROWS[0], *([value, value] for value in values)]) == [
        {"text": text, "label": text} for text in values.values()
    ]


def test_a_formula_gives_its_value_and_an_error_value_is_an_error(read, tmp_path):
    def formulas(sheet):
        sheet.write_formula("A2", '="很"&"好"', None, "很好")
        sheet.write_formula("C2", "=1/0", None, "#DIV/0!")
        sheet.write_formula("B3", "=NA()", None, "#N/A")

    good, bad = read([["text", "label", "rate"], ["", 1], ["太差"]], formulas)
    assert good == {"text": "很好", "label": "1", "rate": "#DIV/0!"}
    cause = "the cell under 'label' is #N/A: mend its formula"
    assert bad["error"] == {"file": f"{tmp_path / 'in.xlsx'}[评论]", "line": 3, "cause": cause}
    assert [result.status for result in attack("demo", [bad])] == ["error"]


def test_merged_cells_count_for_each_of_their_rows(read):
    def merge(sheet):
        sheet.merge_range("A1:C1", "抽样")
        sheet.merge_range("A2:A3", "text")
        sheet.merge_range("B2:C2", "标注")
        sheet.merge_range("B4:B6", "负面")

    records = read([[], [], ["", "label", "id"], ["太差", "", 1], ["很慢"]], merge)
    assert records == [{"text": "太差", "label": "负面", "id": "1"}, {"text": "很慢", "label": "负面", "id": ""}]


def test_the_sheet_is_the_one_visible_sheet_with_texts(tmp_path):
    old = [["text"], ["旧"]]
    path = workbook(tmp_path / "in.xlsx", lambda sheet: sheet.hide(), 说明=[["请填写"]], 空=[], 十月=ROWS, 旧=old)
    assert list(read_records(path)) == RECORDS
    assert list(read_records(path, sheet=["旧", "空", "十月"])) == [{"text": "旧"}, *RECORDS]
    with pytest.raises(UsageError, match="no sheet '九月' for sheet; the workbook has '说明', '空', '十月', '旧'"):
        list(read_records(path, sheet="九月"))
    with pytest.raises(UsageError, match=r"\[十月\]: no column '评论' in the header \('text', 'label'\)"):
        list(read_records(path, text_field="评论"))
    with pytest.raises(UsageError, match="no column '情感' for label_field"):
        list(read_records(path, label_field="情感"))
    with pytest.raises(UsageError, match="'九月', '十月' each have a column 'text'"):
        list(read_records(workbook(path, 九月=ROWS, 十月=ROWS)))
    with pytest.raises(UsageError, match="empty or hidden"):
        list(read_records(workbook(path, lambda sheet: sheet.hide(), 空=[], 十月=ROWS)))
    assert list(read_records(workbook(path, 空=[]))) == []


def test_a_command_reads_a_workbook_by_name_and_from_a_pipe(tmp_path):
    path = workbook(tmp_path / "in.XLSX", 九月=ROWS, 十月=[["评论", "情感"], ["服务太差了", "negative"]])
    options = ("--sheet", "十月", "--text-field", "评论", "--label-field", "情感")
    (record,) = run("argot-attack", "--victim", "demo", *options, path).records
    assert (record["text"], record["attack"]["truth"]) == ("服务太差了", "negative")
    piped = run("bash", "-c", 'cat "$0" | argot-segment --format xlsx', path).stdout
    assert [json.loads(line)["text"] for line in piped.splitlines()] == ["很好, 真的", "太差"]
    assert "give --format xlsx" in run("bash", "-c", 'argot-segment < "$0"', path, status=2).stderr


@pytest.mark.parametrize("damage", [lambda data: b"", lambda data: data[:900], lambda data: b"text,label\n", None])
def test_a_damaged_workbook_is_refused(tmp_path, damage):
    path = workbook(tmp_path / "in.xlsx", 评论=ROWS)
    content = path.read_bytes()
    with zipfile.ZipFile(path) as archive:
        inside = archive.getinfo("xl/worksheets/sheet1.xml").header_offset + 100
    path.write_bytes(damage(content) if damage else content[:inside] + bytes(40) + content[inside + 40 :])
    with pytest.raises(UsageError, match=r"in\.xlsx: not a readable workbook"):
        list(read_records(path))


def test_a_workbook_past_the_limits_is_refused(tmp_path, read, monkeypatch):
    with pytest.raises(UsageError, match="stray cells"):
        read(ROWS, lambda sheet: sheet.write(2000, 16000, "x"))
    monkeypatch.setattr("argot_cli.records.input.workbooks.MAX_WORKBOOK", 1_000_000)
    with pytest.raises(UsageError, match="1 MB at most"):
        read([ROWS[0], *([f"{number}" + "差" * 10_000, 1] for number in range(50))])
