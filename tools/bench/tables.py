"""The tables of the searches' figures."""

import shlex
import sys
from collections.abc import Sequence
from statistics import fmean
from typing import NamedTuple

from tools.bench.ablated import WITHOUT
from tools.bench.referee import Referee, Verdict
from tools.paper.markdown import percent, table

REVIEWS = ("reviews-char-cnn", "reviews-word-cnn", "reviews-char-lstm", "reviews-word-lstm")
NEWS = ("news-char-cnn", "news-word-cnn")
MODERATION = ("moderation-char-cnn",)
_WARM = "-n 500 -- --freeze-profile --profile {profile}"
_READ_TEXTS, _READ_ARTICLES = 50, 5


class Row(NamedTuple):
    name: str
    victims: Sequence[str]
    options: str
    target: tuple[float | None, float | None, float | None] = (None, None, None)
    """Success % at least; perturbation % and queries at most."""


TARGETS = (
    Row("reviews", REVIEWS, "-n 500", (99.5, 7.5, 20)),
    Row("reviews, `--effort thorough`", REVIEWS, "-n 500 -- --effort thorough", (99.7, 5.8, 150)),
    Row("reviews, labels only", REVIEWS, "-n 500 --labels-only", (90, 13, 100)),
    Row("reviews, profile from 1,000 other texts", REVIEWS, _WARM, (None, None, 8)),
    Row("reviews, `--search paper`", REVIEWS, "-n 200 -- --search paper", (93, None, None)),
    Row("moderation", MODERATION, "-n 500", (98.5, 9.5, 15)),
    Row("moderation, offensive only", MODERATION, "-n 500 --only-label offensive", (99.5, 7, 12)),
    Row("titles, targeted", ("titles-char-cnn",), "-n 500 --targeted", (92, 23, 30)),
    Row("news, targeted", NEWS, "-n 100 --targeted", (99, 6, 300)),
    Row("SnowNLP, a naive Bayes model", ("snownlp",), "-n 200"),
)


def _options(referee: Referee, row: Row, victim: str) -> str:
    return (
        row.options.format(profile=shlex.quote(str(referee.profile(victim)))) if row.options == _WARM else row.options
    )


def _verdicts(referee: Referee, row: Row) -> list[Verdict]:
    verdicts = [referee.judge(victim, _options(referee, row, victim)) for victim in row.victims]
    for verdict in verdicts:
        if verdict["false_claims"] or verdict["queries"] != verdict["queries_reported"]:
            sys.exit(f"{row.name}: the referee disputes the scan: {verdict}")
    return verdicts


def _means(verdicts: Sequence[Verdict]) -> tuple[float, float, float]:
    success, change, queries = (
        fmean(each[name] for each in verdicts) for name in ("success", "perturbation", "queries")
    )
    return 100 * success, 100 * change, queries


def _triple(verdicts: Sequence[Verdict]) -> str:
    return "{:.1f} / {:.1f} / {:.0f}".format(*_means(verdicts))


def _against(figure: float, target: float | None, sign: int) -> str:
    if target is None:
        return f"{figure:.1f}"
    return f"{figure:.1f} ({target})" if sign * (figure - target) >= 0 else f"**{figure:.2f}** ({target})"


def targets(referee: Referee) -> str:
    rows = []
    for row in TARGETS:
        verdicts = _verdicts(referee, row)
        texts = _READ_ARTICLES if row.victims == NEWS else _READ_TEXTS
        read = [referee.read(victim, _options(referee, row, victim), texts)["read"] for victim in row.victims]
        filled = sum(each["queries"] * each["texts"] for each in verdicts) / sum(each["requests"] for each in verdicts)
        figures = map(_against, _means(verdicts), row.target, (1, -1, -1))
        recognised = min(each["recognised"] for each in verdicts)
        rows.append((row.name, *figures, f"{filled:.0f}", percent(recognised), percent(min(read))))
    return table(("scan", "success %", "perturbation %", "queries", "a request", "recognised %", "read %"), rows)


def victims(referee: Referee) -> str:
    searches = [row for row in TARGETS if row.victims == REVIEWS]
    rows = [(row.name, *(_triple([verdict]) for verdict in _verdicts(referee, row))) for row in searches]
    news = [(victim, _triple([referee.judge(victim, "-n 100 --targeted")])) for victim in NEWS]
    return f"{table(('scan', *REVIEWS), rows)}\n{table(('victim', 'targeted'), news)}"


def beside_peers(referee: Referee) -> str:
    """On as many texts as the arena's figures for the peers."""
    scans = [(victim, "") for victim in (*REVIEWS, *MODERATION)] + [("titles-char-cnn", " --targeted")]
    rows = [(victim, _triple([referee.judge(victim, f"-n 200{more}")]), _TEXTATTACK[victim]) for victim, more in scans]
    return table(("victim", "Argot", "TextAttack, as the arena reports it"), rows)


_TEXTATTACK = {
    "reviews-char-cnn": "88.5 / 8.7 / 81",
    "reviews-word-cnn": "72.0 / 7.8 / 94",
    "reviews-char-lstm": "96.0 / 8.4 / 79",
    "reviews-word-lstm": "86.0 / 8.1 / 89",
    "moderation-char-cnn": "80.5 / 9.7 / 60",
    "titles-char-cnn": "51.5 / 23.3 / 50",
}


def ablation(referee: Referee) -> str:
    scans = {"reviews-char-cnn": "-n 500", "reviews-word-cnn": "-n 500", "news-char-cnn": "-n 30 --targeted"}
    rows = []
    for part, (name, _) in WITHOUT.items():
        tool = shlex.quote(shlex.join([sys.executable, "-m", "tools.bench.ablated", part]))
        limit = "-- --max-queries 300"
        rows.append((name, *(_triple([referee.judge(v, f"{n} --tool {tool} {limit}")]) for v, n in scans.items())))
    return table(("", *scans), rows)
