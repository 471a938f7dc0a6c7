"""The tables in share/tables: a version line, then `key<TAB>value` lines, in UTF-8."""

from collections.abc import Iterable, Iterator, Sequence
from functools import cache

from argot_cli.errors import ArgotError
from argot_cli.paths import SHARE
from argot_cli.perturb.kind import Kind, Substitute

TABLES = SHARE / "tables"
HEADER = "# argot table, format 1"


@cache
def read_table(name: str) -> dict[str, str]:
    path = TABLES / f"{name}.tsv"
    header, *cells = path.read_text(encoding="utf-8").rstrip("\n").replace("\n", "\t").split("\t")
    if header != HEADER:
        raise ArgotError(f"{path} is from another version of Argot; reinstall it, or run `make tables`")
    return dict(zip(cells[::2], cells[1::2], strict=True))


def format_substitutes(substitutes: Iterable[Substitute]) -> str:
    return " ".join(f"{to} {likeness:.2f}" for to, likeness in substitutes)


def parse_substitutes(value: str) -> list[Substitute]:
    cells = value.split()
    return list(map(Substitute, cells[::2], map(float, cells[1::2])))


class TableKind(Kind):
    """A kind whose substitutes are listed in the table of its name. Rows are parsed when first asked for."""

    def listed(self, original: str) -> list[Substitute]:
        row = read_table(self.name).get(original)
        return parse_substitutes(row) if row else []

    def pairs(self) -> Iterator[tuple[str, Substitute]]:
        for original in read_table(self.name):
            for substitute in self.listed(original):
                yield original, substitute


class CharacterTableKind(TableKind):
    def for_character(self, character: str, reading: str) -> list[Substitute]:
        return self.listed(character)


class WordTableKind(TableKind):
    def for_word(self, word: str, readings: Sequence[str]) -> list[Substitute]:
        return self.listed(word)
