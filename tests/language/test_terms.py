import pytest

from argot_cli.errors import UsageError
from argot_cli.language.terms import LONGEST_TERM, read_terms


@pytest.mark.parametrize(
    "content",
    [
        "微信\n刷单\nC#",
        "\ufeff微信\r\n\r\n刷单\r\nC#\r\n",
        "微信\r刷单\rC#\r",
        "# adverts, and more\n 微信\u3000\n\ufeff刷单\t# new\n微信\nC#\n",
        "微信,\n刷单,,\nC#,\n",
    ],
)
def test_a_list_as_users_save_it(content, tmp_path):
    (path := tmp_path / "terms").write_bytes(content.encode())
    for given in (path, str(path), [path, "微信"]):
        assert read_terms(given) == ["微信", "刷单", "C#"]


@pytest.mark.parametrize(
    ("content", "cause"),
    [
        (b"a\n" + "微信".encode("gbk"), "terms.txt:2: this is not UTF-8"),
        ("微信".encode("utf-16"), "terms.txt:1: this is not UTF-8"),
        ("a\n\n微信,刷单".encode(), "terms.txt:3: .* each term by itself"),
        ("微信\t广告".encode(), "terms.txt:1: .* no other columns"),
        (b"a" * (LONGEST_TERM + 1), f"terms.txt:1: a term may have {LONGEST_TERM}"),
        (b"# none\n\n", "terms.txt holds no term"),
    ],
)
def test_a_bad_list_names_its_file_and_line(content, cause, tmp_path):
    (path := tmp_path / "terms.txt").write_bytes(content)
    with pytest.raises(UsageError, match=cause):
        read_terms(path)


def test_the_name_of_a_file_is_never_taken_for_a_term(tmp_path):
    (path := tmp_path / "terms.txt").write_text("刷单", encoding="utf-8")
    assert read_terms("微信") == read_terms(iter(["微信"])) == ["微信"]
    assert read_terms(None) == read_terms(()) == []
    for given, cause in (("misspelt.txt", "no file"), ([str(path)], "give Path"), ([], "no term"), ([1], "not int")):
        with pytest.raises(UsageError, match=cause):
            read_terms(given)
