"""Finding which of many strings a text holds, as a keyword filter does: exactly, but in any letter case."""

from collections.abc import Iterable

from ahocorasick_rs import BytesAhoCorasick, Implementation


def searchable(text: str) -> bytes:
    return text.lower().encode(errors="surrogatepass")


class KeywordMatcher:
    def __init__(self, keywords: Iterable[str]) -> None:
        self._automaton = BytesAhoCorasick(map(searchable, keywords), implementation=Implementation.ContiguousNFA)

    def found_in(self, text: bytes) -> set[int]:
        """The numbers of the keywords in a text that `searchable` has prepared."""
        return {number for number, _, _ in self._automaton.find_matches_as_indexes(text, overlapping=True)}
