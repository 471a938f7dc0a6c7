"""A blocklist as a victim: --victim keywords:FILE."""

from hashlib import sha256
from pathlib import Path

from argot_cli.errors import UsageError
from argot_cli.language.matching import KeywordMatcher, searchable
from argot_cli.language.terms import read_terms


class KeywordFilter:
    """Flags a text that holds one of the file's terms."""

    def __init__(self, path: Path) -> None:
        try:
            terms = read_terms(path)
        except UsageError as error:
            raise UsageError(f"--victim: {error.command_message.partition(': ')[2]}") from None
        self._matcher = KeywordMatcher(terms)
        self.digest = sha256(searchable("\n".join(sorted(terms)))).hexdigest()

    def __call__(self, texts: list[str]) -> dict[str, list[bool]]:
        return {"flagged": [bool(self._matcher.found_in(searchable(text))) for text in texts]}
