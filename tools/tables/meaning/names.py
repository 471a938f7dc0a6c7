"""Build the tables for recognising people's names, from the names in jieba's dictionary and in CC-CEDICT.

`surnames` and `given_names` have the log-odds that a character is part of a name: its share in jieba's personal
names, over its share in running text. names.npy has well-known people, and words that only look like a name.
"""

import math
import re
from collections import Counter
from collections.abc import Iterable

from argot_cli.language.meaning.names import TABLE, Listed, is_name_like, titled_surname
from argot_cli.language.ngrams import load_ngrams
from tools.tables.meaning.dictionaries import Definition, cedict, write_word_table
from tools.tables.sources import jieba_dictionary, standard_characters, write_table

LEAST_BEARERS = 8
"""A rarer surname is mostly a mistake of jieba's tags."""
MOST_ODDS = 4.5
"""No single character decides."""

_LIFETIME = re.compile(r"^[^(]*\((c\. ?)?(\d{1,4}( ?(BC|AD))?-|-\d)")
_PERSON = re.compile(r"\((name|surname)\)|\b(actor|actress|singer|player|president|politician|writer|poet|athlete)\b")
_NO_PERSON = re.compile(
    r"(?i)^[^(]*\b(dynasty|war|period|era|reign|kingdoms?|states?|empire|revolution|movement|Republic|Wei|Han)\b"
)


def _share(character: str) -> float:
    """Its log share of running text."""
    ngrams = load_ngrams()
    return float(ngrams.log_frequency[ngrams.encode(character)[0]])


def is_person(entry: Definition) -> bool:
    first = entry.senses[0]
    return (
        entry.is_name and bool(_LIFETIME.search(first) or _PERSON.search(first[:60])) and not _NO_PERSON.search(first)
    )


def write_odds() -> None:
    listed = {word for word, entries in cedict().items() if any("surname " in "".join(one.senses) for one in entries)}
    surnames: Counter[str] = Counter()
    given: Counter[str] = Counter()
    for word, (_, tag) in jieba_dictionary().items():
        cut = 2 if word[:2] in listed else 1
        ordinary = any(not entry.is_name for entry in cedict().get(word, ()))
        if tag in ("nr", "nrfg") and len(word) == cut + 2 and word[:cut] in listed and not ordinary:
            surnames[word[:cut]] += 1
            given.update(word[cut:])

    known_surnames = [surname for surname, bearers in surnames.items() if bearers >= LEAST_BEARERS]
    write_table("surnames", _odds(surnames, known_surnames))
    write_table("given_names", _odds(given, {*standard_characters(3500), *(one for one in given if given[one] > 2)}))


def _odds(counts: Counter[str], keys: Iterable[str]) -> dict[str, str]:
    total = counts.total()
    ratios = {key: math.log((counts[key] + 0.5) / total) - sum(map(_share, key)) for key in keys}
    return {key: f"{min(ratio, MOST_ODDS):.1f}" for key, ratio in ratios.items()}


def main() -> None:
    write_odds()
    rows = {}
    for word, entries in cedict().items():
        if len(word) > 1 and all(map(is_person, entries)):
            rows[word] = Listed.NAME
        elif (is_name_like(word) or titled_surname(word)) and not any(map(is_person, entries)):
            rows[word] = Listed.NO_NAME
    for word, (uses, tag) in jieba_dictionary().items():
        if uses >= 20 and not tag.startswith("nr") and is_name_like(word):
            rows.setdefault(word, Listed.NO_NAME)
    write_word_table(TABLE, rows)


if __name__ == "__main__":
    main()
