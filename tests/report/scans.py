"""Runs of a moderation victim, written as one letter a text."""

from tests.report.records import TEXT, as_run, errored, flipped, held, marked, skipped, untested

MAKERS = {
    "f": lambda text: flipped(text, label="spam", to="safe"),
    "h": lambda text: held(text, "spam"),
    "m": lambda text: skipped(text, "spam", "safe"),
    "u": lambda text: untested(text, "spam"),
    "e": lambda text: errored(text, "spam"),
    "s": lambda text: skipped(text, "safe", "safe"),
    "p": lambda text: skipped(text, "safe", "spam"),
}
"""Spam that is flipped, held, missed, untested or in error; a safe text that passes, or is a false positive."""


def scan(letters, victim="demo", date=None, **settings):
    records = [MAKERS[letter](f"{TEXT}{number}") for number, letter in enumerate(letters)]
    return as_run([marked(record, victim=victim, date=date) for record in records], **settings)


OLD, NEW = scan("f" * 40 + "h" * 9 + "m", "old"), scan("f" * 4 + "h" * 36 + "f" + "h" * 8 + "m", "new")
