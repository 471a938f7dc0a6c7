import csv
import gc
import io

import pytest
from hypothesis import HealthCheck, given, settings
from hypothesis import strategies as st

from argot_cli.errors import UsageError
from argot_cli.records.input.reader import read_entries
from argot_cli.records.output.workers import map_in_order
from argot_cli.records.specs import InputSpec
from tests.commands import run
from tests.records.test_json_lines import read

EXPECTED = [("很好, 真的", "1"), ("太差", "0")]


@pytest.mark.parametrize(
    "content",
    [
        'text,label\n"很好, 真的",1\n太差,0',
        '\ufeffTEXT,Label\r\n"很好, 真的",1\r\n\r\n,\r\n太差,0\r\n',
        "text;label\n很好, 真的;1\n太差;0\n",
        "sep=;\ntext;label\n很好, 真的;1\n太差;0\n",
        "label|text\n1|很好, 真的\n0|太差\n",
        "text\tlabel\n很好, 真的\t1\n太差\t0\n",
        'text, label\n"很好, 真的", 1\n太差, 0\n',
        'Reviews, May,\nexported 2 June,,\n\nid,text,label\n1,"很好, 真的",1.0\n2,太差,0.0\n',
        'Text,\ntext,label\n"很好, 真的",1\n太差,0\n',
        'What,Verdict\ntext,label\n"很好, 真的",1\n太差,0\n',
        '"row\nnumber",text,label\n1,"很好, 真的",1\n2,太差,0\n',
        'text,label,,\n"很好, 真的",1,,\n太差,0\n',
        'text,label\n"很好, 真的",1\ntext,label\n太差,0\n',
    ],
)
def test_ways_of_saving(tmp_path, content):
    assert [(entry.text, entry.label) for entry in read(tmp_path, content, "in.csv")] == EXPECTED


@settings(suppress_health_check=[HealthCheck.function_scoped_fixture])
@given(
    st.lists(st.text('好a ,;|"\n\r\u2028', max_size=8), max_size=5),
    st.sampled_from(",;\t"),
    st.sampled_from([csv.QUOTE_MINIMAL, csv.QUOTE_ALL]),
)
def test_what_a_spreadsheet_writes_is_read_back(tmp_path, texts, delimiter, quoting):
    rows = [{"id": str(number), "text": text, "label": "x"} for number, text in enumerate(texts)]
    content = io.StringIO()
    writer = csv.DictWriter(content, ["id", "text", "label"], delimiter=delimiter, quoting=quoting)
    writer.writeheader()
    writer.writerows(rows)
    assert [entry.fields for entry in read(tmp_path, content.getvalue(), "in.csv")] == rows


def test_chinese_excel(tmp_path):
    (tmp_path / "in.csv").write_bytes("编号,评论,情感\r\n007,酒店很差,负面\r\n".encode("gb18030"))
    options = ("--text-field", "评论", "--label-field", "情感", "in.csv")
    assert "--encoding gb18030" in run("argot-segment", *options, cwd=tmp_path, status=2).stderr
    (record,) = run("argot-segment", "--encoding", "gb18030", *options, cwd=tmp_path).records
    assert (record["编号"], record["text"], record["label"]) == ("007", "酒店很差", "负面")


def test_one_column_needs_no_quotes_for_its_commas(tmp_path):
    entries = read(tmp_path, 'text\n很好, 真的\n"上\n下"\nhello, text\n', "in.csv")
    assert [entry.text for entry in entries] == ["很好, 真的", "上\n下", "hello, text"]


def test_every_column_keeps_its_values(tmp_path):
    (entry,) = read(tmp_path, ",Note,Note,text\n0,a,b,好\n", "in.csv")
    assert entry.fields == {"column_1": "0", "Note": "a", "Note_3": "b", "text": "好"}


def test_quotes_in_a_programs_tsv_are_text(tmp_path):
    texts = ['"好"得很', '"开头', "中间", '结尾"', '"没有结尾']
    entries = read(tmp_path, "text\tlabel\n" + "".join(f"{text}\t1\n" for text in texts), "in.tsv")
    assert [entry.text for entry in entries] == texts


@pytest.mark.parametrize("row", ["很好,真的,1", "很好", '"很好,1'])
def test_a_bad_row_costs_only_itself(tmp_path, row):
    before, bad, after = read(tmp_path, f'text,label\n"上\n下",1\n{row}\n太差,0\n', "in.csv")
    assert bad.error
    assert (before.text, bad.line, bad.fields, after.text, after.line) == ("上\n下", 4, {"raw": row}, "太差", 5)


@pytest.mark.parametrize(
    ("content", "options", "message"),
    [
        ("id,review\n1,好\n", {}, "no column 'text' in the header .'id', 'review'."),
        ("id,kind,review\n1,text,好\n2,text,差\n", {}, "no column 'text'"),
        ("text,label\n好,1\n", {"label_field": "gold"}, "no column 'gold'"),
    ],
)
def test_a_missing_column_is_named(tmp_path, content, options, message):
    with pytest.raises(UsageError, match=message):
        read(tmp_path, content, "in.csv", **options)


def test_an_unread_format_is_refused_by_name(tmp_path):
    with pytest.raises(UsageError, match="save the data as CSV"):
        read(tmp_path, b"PK\x03\x04", "in.parquet")


@pytest.mark.parametrize("content", ["很好\t1\n太差\t0\n", '{"text":"很好"}\n{"text":"太差"}\n'])
def test_records_in_a_txt_file_are_not_taken_for_bare_texts(tmp_path, content):
    with pytest.raises(UsageError, match="looks like"):
        read(tmp_path, content, "in.txt")
    assert len(read(tmp_path, content, "in.txt", format="lines")) == 2


@pytest.mark.parametrize("content", ["", "\n\n", "text,label\n"])
def test_no_rows(tmp_path, content):
    assert read(tmp_path, content, "in.csv") == []


def test_the_commands_read_long_cells():
    (record,) = run("argot-segment", "--format", "csv", stdin=f"text,page\n好,{'x' * 200_000}\n").records
    assert len(record["page"]) == 200_000


def test_the_library_leaves_the_interpreter_as_it_was(tmp_path):
    before = csv.field_size_limit(), gc.get_freeze_count()
    (tmp_path / "in.csv").write_text("text\n好\n")
    entries = list(read_entries(InputSpec((str(tmp_path / "in.csv"),))))
    assert list(map_in_order(lambda entry: entry.text, entries, 2)) == ["好"]
    assert (csv.field_size_limit(), gc.get_freeze_count()) == before
