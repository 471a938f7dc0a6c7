import pytest

from argot_cli.errors import UsageError
from argot_cli.transformations.custom import read_pairs
from tests.commands import run


@pytest.mark.parametrize(
    "content",
    [
        "微信\t薇信\tvx\n",
        "\ufeff微信,薇信,vx,,\r\n,,,,\r\n",
        '"微信";"薇信";"vx"',
        "# ours\n\n微信  薇信 vx\n",
        "微信，薇信\n微信, vx, 微信\n",
    ],
)
def test_a_table_is_read_as_people_save_it(content, tmp_path):
    (tmp_path / "table").write_bytes(content.encode())
    assert list(read_pairs(tmp_path / "table")) == [("微信", "薇信"), ("微信", "vx")]


@pytest.mark.parametrize(
    ("content", "message"),
    [
        ("差,查\n微信\n".encode(), "table:2: '微信' has no substitute"),
        ("差,查\n,薇信,vx\n".encode(), "table:2: the first cell"),
        (("差," + "查" * 33).encode(), "table:1: .* 32 characters"),
        ("差,查".encode("gb18030"), "must be UTF-8"),
        (b"", "table holds no substitution"),
        ("# ours\n,,\n差,差\n".encode(), "table holds no substitution"),
    ],
)
def test_a_bad_table_is_refused_with_its_line(content, message, tmp_path):
    (tmp_path / "table").write_bytes(content)
    with pytest.raises(UsageError, match=message):
        list(read_pairs(tmp_path / "table"))


def test_a_users_substitutes_are_offered_inside_longer_words(tmp_path):
    (tmp_path / "table.csv").write_text("服务,fu5\n员,🙂\n", encoding="utf-8")
    command = ["argot-perturb", "--kinds", "custom", "--table", tmp_path / "table.csv"]
    (record,) = run(*command, stdin=[{"text": "服务员"}]).records
    found = {(found["text"], found["kind"]) for found in record["words"][0]["candidates"]}
    assert found == {("fu5员", "custom"), ("服务🙂", "custom")}
