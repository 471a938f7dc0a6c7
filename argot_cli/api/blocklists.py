"""`spellings`: argot-perturb --spellings as a function."""

from collections.abc import Iterable, Iterator
from typing import Unpack

from argot_cli.api.inputs import TextOrRecord, entries_of, plain
from argot_cli.api.keywords import Keywords
from argot_cli.api.options import ARGUMENTS, SpellingOptions
from argot_cli.arguments import StringOrPath, check_count, naming_arguments
from argot_cli.constraints.spec import PerturbSpec
from argot_cli.errors import RecordError
from argot_cli.language.segmentation import SegmenterSpec
from argot_cli.language.terms import read_terms
from argot_cli.records.entry import Entry
from argot_cli.search.settings import MOST_SPELLINGS
from argot_cli.search.spellings import Spelling, SpellingMaker


def spellings(
    terms: StringOrPath | Iterable[StringOrPath],
    count: int,
    clean: Iterable[TextOrRecord] = (),
    **options: Unpack[SpellingOptions],
) -> Iterator[Spelling]:
    """List up to `count` spellings of each term that are worth adding to a blocklist, the likeliest first.

    >>> "薇信" in [spelling.text for spelling in spellings(["微信"], 20)]
    True

    terms: a list of terms, or the path of a file with one a line.
    clean: your innocent texts, as strings or records. A spelling that occurs in one is left out.
    options: those of `argot-perturb`, with the same defaults, such as kinds, table and learned.

    A wrong argument raises UsageError, and a bad record RecordError.
    """
    with naming_arguments(ARGUMENTS):
        keywords = Keywords("spellings", options, SpellingOptions)
        check_count("count", count := plain(count), 1, MOST_SPELLINGS)
        entries = entries_of("clean", clean, keywords.input_spec(allow_surrogates=True))
        listed = read_terms(terms)
        return spelling_maker(count, entries, keywords.perturb_spec(), keywords.segmenter_spec()).spellings(listed)


def spelling_maker(
    count: int, clean: Iterable[Entry], perturbing: PerturbSpec, segmenting: SegmenterSpec
) -> SpellingMaker:
    return SpellingMaker(perturbing.load(), segmenting.load(), count, map(_clean_text, clean))


def _clean_text(entry: Entry) -> str:
    """One that cannot be read stops the work: the list would seem checked against it."""
    if entry.error is not None:
        raise RecordError(f"{entry.place}: {entry.error}")
    return entry.text
