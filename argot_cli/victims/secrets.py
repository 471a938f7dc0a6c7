"""Keeping credentials out of names and messages."""

import itertools
import json
import os
import re
import shlex
from base64 import b64encode
from collections.abc import Sequence
from pathlib import PurePath
from urllib.parse import quote, quote_plus, unquote

from argot_cli.errors import UsageError

MASK = "***"

_SHORTEST = 4
_SENSITIVE = re.compile(r"key|token(?!i[sz]er)|secret|pass|pwd|auth|credential|bearer|cookie|header|^sk-", re.I)
_VARIABLE = re.compile(r"\$\{(\w+)\}")
_CREDENTIALS = re.compile(r"[^/]*@|[^/:]*:(?!\d+/).*@")
_OPTION = re.compile(r"--[a-z][a-z_-]*|-[A-Za-z]")
_SHORT_OPTIONS = ("-H", "-k", "-p", "-t", "-u")
# Names such as reviews-bert-v2, and small numbers.
_PLAIN_WORD = re.compile(r"([a-z]{1,14}|v?\d{1,4}[a-z]?)([_./:-]([a-z]{1,14}|v?\d{1,3}[a-z]?)){0,5}")
_FILE_NAME = re.compile(r"[\w./-]+\.(py|sh|js|jsonl?|toml|ya?ml|onnx|bin|pt|pkl|log|out|txt|csv|db|pid)")
_OPAQUE_SEGMENT = re.compile(r"(?=[A-Za-z]*\d)[A-Za-z\d]{16,}|[A-Za-z]{28,}")
# Echoed error bodies often quote the start and the end of a key around a run of stars.
_PARTLY_MASKED = re.compile(r"[\w-]{1,40}\*{4,}[\w-]{0,40}", re.ASCII)
_CONTROL = re.compile(r"\x1b\[[0-9;?]*[A-Za-z]|[\x00-\x08\x0b-\x1f\x7f-\x9f]")


class Secrets:
    """The credentials that one victim is given, so that whatever it echoes can be cleaned."""

    def __init__(self) -> None:
        self._spellings: set[str] = set()
        for name, value in os.environ.items():
            if _SENSITIVE.search(name) and name not in ("PWD", "OLDPWD") and len(value) >= 2 * _SHORTEST:
                self.add(value)

    def add(self, secret: str) -> None:
        for part in {secret, secret.strip().rpartition(" ")[2]}:
            if len(part) >= _SHORTEST:
                escaped = json.dumps(part)[1:-1]
                encoded = (quote(os.fsencode(part), safe=""), quote_plus(os.fsencode(part)))
                self._spellings |= {part, unquote(part), escaped, escaped.replace("/", r"\/"), *encoded}

    def expand(self, template: str) -> str:
        """Fill in each ${NAME} from the environment."""

        def value(match: re.Match[str]) -> str:
            if not (found := os.environ.get(match[1], "").strip()):
                raise UsageError(f"the environment variable {match[1]} is not set")
            self.add(found)
            return found

        return _VARIABLE.sub(value, template)

    def public_url(self, url: str) -> str:
        """The URL without its credentials and query, which are secrets from here on."""
        # Split by hand: a password that was not escaped may hold a slash, and must not pass for a path.
        scheme, _, rest = url.partition("://")
        address, _, query = rest.partition("#")[0].partition("?")
        credentials, _, address = address.rpartition("@") if _CREDENTIALS.match(address) else ("", "", address)
        if credentials:
            user, _, password = unquote(credentials).partition(":")
            self.add(password)
            if not password or len(user) >= 2 * _SHORTEST:
                self.add(user)
            self.add(b64encode(os.fsencode(f"{user}:{password}")).decode())
        for pair in query.split("&"):
            self.add(pair.partition("=")[2] or pair)
        for segment in address.split("/")[1:]:
            if _OPAQUE_SEGMENT.search(segment):
                self.add(segment)
        return self.scrub(f"{scheme}://{address}")

    def public_command(self, words: Sequence[str]) -> str:
        """The command line with only its plainly harmless words; the others are secrets from here on."""
        shown = [PurePath(words[0]).name]
        for previous, word in itertools.pairwise(words):
            key, equals, value = word.partition("=")
            if equals and re.fullmatch(r"-{0,2}[A-Za-z_-]+", key):
                shown.append(f"{key}={self._public_word(key, value)}")
            elif _OPTION.fullmatch(word):
                shown.append(word)
            else:
                shown.append(self._public_word(previous if _OPTION.fullmatch(previous) else "", word))
        return self.scrub(" ".join(word if MASK in word else shlex.quote(word) for word in shown))

    def _public_word(self, option: str, word: str) -> str:
        if not _SENSITIVE.search(option):
            if re.fullmatch(r"\w+://\S+", word):
                return self.public_url(word)
            if _is_path(word):
                return PurePath(word).name or word
            if _PLAIN_WORD.fullmatch(word) and not _SENSITIVE.search(word) and option not in _SHORT_OPTIONS:
                return word
        self.add(word)
        # The word may be a whole script, as after `sh -c`.
        for match in re.finditer(rf"(?:{_SENSITIVE.pattern})[\w-]*[\s=:'\"]+([^\s'\";]+)", word, re.I):
            self.add(match[1])
        return MASK

    def scrub(self, text: str) -> str:
        for spelling in sorted(self._spellings, key=len, reverse=True):
            text = text.replace(spelling, MASK)
        return _PARTLY_MASKED.sub(MASK, text)

    def excerpt(self, data: bytes, limit: int = 300, *, end: bool = False) -> str:
        """Part of what a victim wrote, fit for a message. It is cleaned before it is cut, lest half a key survive."""
        window = data[-65536:] if end else data[:65536]
        text = _CONTROL.sub("", self.scrub(window.decode(errors="replace"))).strip()
        if end:
            return text if len(text) <= limit else f"…{text[-limit:]}"
        text = " ".join(text.split())
        return text if len(text) <= limit else f"{text[:limit]}…"


def _is_path(word: str) -> bool:
    """A file that the victim will create counts already: its name must be the same when a run is resumed."""
    folder = word.rpartition("/")[0]
    return bool(_FILE_NAME.fullmatch(word)) or os.path.lexists(word) or os.path.lexists(folder)
