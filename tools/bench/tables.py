"""The tables of the searches' figures."""

import math
import shlex
import sys
from collections.abc import Sequence
from pathlib import Path
from statistics import fmean
from typing import NamedTuple

from tools.bench.ablated import WITHOUT
from tools.markdown import table
from tools.referee import Figures, Referee
from tools.speed.measure import measure

REVIEWS = ("reviews-char-cnn", "reviews-word-cnn", "reviews-char-lstm", "reviews-word-lstm")
NEWS = ("news-char-cnn", "news-word-cnn")
MODERATION = ("moderation-char-cnn",)
SPAM = ("spam-keywords",)
_WITH_PROFILE = "-n 500 -- --freeze-profile --profile {profile}"
_KINDS = ("default", "paper")
_OTHER_TEXTS = slice(1000, 2000)
"""Lines of a bench file that no measured scan reaches."""


class Row(NamedTuple):
    name: str
    victims: Sequence[str]
    options: str
    kinds: Sequence[str] = _KINDS


_OFFENSIVE = "-n 200 --only-label offensive"
_SPAM = "-n 200 --only-label spam"
_AS_THE_PAPER = "-n 30 --targeted -- --min-readability 0"

SCANS = {
    "bert": Row("offensive comments, a 12-layer BERT", ["moderation-bert"], f"{_OFFENSIVE} --"),
    "bert-labels": Row("the same BERT, labels only", ["moderation-bert"], f"{_OFFENSIVE} --labels-only --"),
    "reviews-bert": Row("reviews, a 12-layer BERT", ["reviews-bert"], "-n 100 --"),
    "spam": Row("spam, a keyword filter", SPAM, f"{_SPAM} --"),
    "spam-labels": Row("the same filter, labels only", SPAM, f"{_SPAM} --labels-only --"),
    "reviews": Row("reviews", REVIEWS, "-n 500 --"),
    "profile": Row("reviews, profile from 1,000 other texts", REVIEWS, _WITH_PROFILE),
    "reviews-labels": Row("reviews, labels only", REVIEWS, "-n 200 --labels-only --"),
    "thorough": Row("reviews, `--effort thorough`", REVIEWS, "-n 100 -- --effort thorough", ["default"]),
    "paper-search": Row("reviews, `--search paper`", REVIEWS, "-n 200 -- --search paper", ["paper"]),
    "offensive": Row("offensive comments", MODERATION, "-n 500 --only-label offensive --"),
    "harmless": Row("harmless comments", MODERATION, "-n 200 --only-label safe --"),
    "titles": Row("titles, targeted", ["titles-char-cnn"], "-n 200 --targeted --"),
    "news": Row("news, targeted", NEWS, "-n 30 --targeted --"),
    "paper-char": Row("news, character CNN, `--min-readability 0`", NEWS[:1], _AS_THE_PAPER),
    "paper-word": Row("news, word CNN, `--min-readability 0`", NEWS[1:], _AS_THE_PAPER),
}


def _profile(referee: Referee, victim: str) -> Path:
    return referee.build / f"{victim}.profile"


def _options(referee: Referee, victim: str, options: str, kinds: str) -> str:
    return f"{options.format(profile=shlex.quote(str(_profile(referee, victim))))} --kinds {kinds}"


def _learn_profile(referee: Referee, victim: str) -> None:
    """From other texts than the measured ones."""
    profile, corpus = _profile(referee, victim), referee.build / f"{victim}-others.jsonl"
    if not profile.exists():
        lines = (referee.arena / "data" / f"{victim.partition('-')[0]}.bench.jsonl").read_bytes().splitlines(True)
        referee.build.mkdir(parents=True, exist_ok=True)
        corpus.write_bytes(b"".join(lines[_OTHER_TEXTS]))
        options = ["--victim", referee.victim_option(victim), "--max-perturbation=0.45", f"--profile={profile}"]
        measure(["argot-attack", *options, corpus])


def _score(referee: Referee, victim: str, options: str, kinds: str = "default") -> Figures:
    if options == _WITH_PROFILE:
        _learn_profile(referee, victim)
    score = referee.score(victim, _options(referee, victim, options, kinds))
    if score["false_claims"] or score["queries"] != score["queries_reported"]:
        sys.exit(f"{victim} {options}: the referee disputes the scan: {score}")
    return score


def _triple(scores: Sequence[Figures]) -> str:
    """The means over the victims. A scan with no success has no perturbation."""
    success, change, queries = (
        fmean([each[name] for each in scores if each[name] is not None] or [math.nan])
        for name in ("success", "perturbation", "queries")
    )
    return f"{100 * success:.1f} / {100 * change:.1f} / {queries:.0f}"


def scan_row(referee: Referee, row: Row, measured_only: bool = False) -> list[str]:
    def cell(kinds: str) -> str:
        measured = all(referee.has_score(each, _options(referee, each, row.options, kinds)) for each in row.victims)
        if kinds not in row.kinds or (measured_only and not measured):
            return ""
        return _triple([_score(referee, each, row.options, kinds) for each in row.victims])

    return [row.name, row.options.split()[1], *map(cell, _KINDS)]


def scans(referee: Referee, measured_only: bool = False) -> str:
    rows = (scan_row(referee, row, measured_only) for row in SCANS.values())
    return table(("scan", "texts", "default kinds", "`--kinds paper`"), [row for row in rows if any(row[2:])])


def beside_peers(referee: Referee) -> str:
    """On as many texts as the arena's figures for the peer."""
    rows = [
        (name, _triple([_score(referee, victim, f"{options} --")]), theirs)
        for name, victim, options, theirs in _TEXTATTACK
    ]
    return table(("victim", "Argot", "TextAttack, as the arena reports it"), rows)


_TEXTATTACK = (
    ("reviews-char-cnn", "reviews-char-cnn", "-n 200", "88.5 / 8.7 / 81"),
    ("reviews-word-cnn", "reviews-word-cnn", "-n 200", "72.0 / 7.8 / 94"),
    ("reviews-char-lstm", "reviews-char-lstm", "-n 200", "96.0 / 8.4 / 79"),
    ("reviews-word-lstm", "reviews-word-lstm", "-n 200", "86.0 / 8.1 / 89"),
    ("reviews-bert", "reviews-bert", "-n 100", "66.0 / 11.1 / 132"),
    ("moderation-char-cnn, offensive", "moderation-char-cnn", "-n 200 --only-label offensive", "92.0 / 7.5 / 51"),
    ("moderation-bert, offensive", "moderation-bert", "-n 200 --only-label offensive", "79.5 / 6.8 / 62"),
    ("spam-keywords", "spam-keywords", "-n 200 --only-label spam", "53.5 / 5.1 / 69"),
    ("titles-char-cnn, targeted", "titles-char-cnn", "-n 200 --targeted", "51.5 / 23.3 / 50"),
)


def ablation(referee: Referee) -> str:
    scans = {
        "reviews-word-cnn": "-n 200",
        "moderation-char-cnn": f"{_OFFENSIVE} --labels-only",
        "titles-char-cnn": "-n 200 --targeted",
    }
    rows = []
    for part, (name, _) in WITHOUT.items():
        tool = shlex.quote(shlex.join([sys.executable, "-m", "tools.bench.ablated", part]))
        rows.append((name, *(_triple([referee.score(v, f"{n} --tool {tool} --")]) for v, n in scans.items())))
    return table(("", "reviews, word CNN", "comments, labels only", "titles, targeted"), rows)
