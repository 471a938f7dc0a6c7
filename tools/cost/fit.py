"""Fit share/cost.json to real scans, and check each victim's bills against a rule that was fitted without it."""

import json
import math
import statistics
import sys
from collections import deque
from collections.abc import Sequence
from pathlib import Path
from typing import NamedTuple

import click
import numpy as np

from argot_cli.records import codec
from argot_cli.records.input.reader import read_entries
from argot_cli.records.specs import InputSpec
from argot_cli.runner.likely_cost import RULE_FILE, Conditions, CostRule
from argot_cli.search.settings import SearchSettings
from tools.referee import Referee
from tools.speed.measure import measure


class Plan(NamedTuple):
    victim: str
    texts: int
    scores: bool = True
    targeted: bool = False
    search: str = "guided"
    effort: str = "normal"

    def __str__(self) -> str:
        usual = self._field_defaults
        changed = (f"{name}={value}" for name, value in self._asdict().items() if value != usual.get(name, value))
        return " ".join([self.victim, str(self.texts), *changed])


PLANS = (
    Plan("reviews-char-cnn", 300),
    Plan("reviews-char-cnn", 30, search="paper"),
    Plan("reviews-char-cnn", 60, effort="thorough"),
    Plan("reviews-word-cnn", 60, scores=False),
    Plan("reviews-word-lstm", 150),
    Plan("reviews-bert", 40),
    Plan("moderation-char-cnn", 300),
    Plan("moderation-char-cnn", 100, scores=False),
    Plan("moderation-char-cnn", 30, search="paper"),
    Plan("moderation-char-cnn", 60, effort="thorough"),
    Plan("moderation-bert", 50),
    Plan("spam-keywords", 150),
    Plan("spam-keywords", 60, scores=False),
    Plan("titles-char-cnn", 150),
    Plan("titles-char-cnn", 60, scores=False),
    Plan("titles-char-cnn", 80, targeted=True),
    Plan("news-char-cnn", 15),
    Plan("news-word-cnn", 10, targeted=True),
)
"""Each takes the last texts of its corpus. The benchmarks attack the first."""
_MAX_QUERIES = SearchSettings().max_queries
_RIDGE = 1e-3

type Bill = list[tuple[Conditions, int]]
"""Each text's queries, less the checks'."""


@click.command()
@click.argument("arena", type=click.Path(exists=True, file_okay=False, resolve_path=True, path_type=Path))
@click.argument("build", type=click.Path(path_type=Path))
@click.option("--scale", default=1.0, help="Multiply the numbers of texts.")
def main(arena: Path, build: Path, scale: float) -> None:
    """Scans that are already in BUILD are not run again."""
    build.mkdir(parents=True, exist_ok=True)
    plans = [plan._replace(texts=math.ceil(plan.texts * scale)) for plan in PLANS]
    bills = {plan: _bill(plan, Referee(arena, build)) for plan in plans}
    estimates = {
        plan: _estimate(_weights([bills[other] for other in plans if other.victim != plan.victim]), bills[plan])
        for plan in plans
    }
    paid = {plan: sum(queries for _, queries in bill) for plan, bill in bills.items()}
    costs = [[queries for _, queries in bill] for bill in bills.values()]
    between_texts = statistics.median(statistics.stdev(each) / statistics.fmean(each) for each in costs)
    squares = [math.log(paid[plan] / estimates[plan]) ** 2 - between_texts**2 / plan.texts for plan in plans]
    rule = CostRule(
        {name: round(weight, 3) for name, weight in _weights(list(bills.values())).items()},
        round(math.sqrt(max(statistics.fmean(squares), 0)), 3),
        round(between_texts, 3),
        f"a rule fitted to {len(plans)} scans of {len({plan.victim for plan in plans})} other victims",
    )
    RULE_FILE.write_text(json.dumps(rule._asdict(), indent=1) + "\n")
    click.echo("| scan | bill | estimate | range | holds | ceiling |\n|---|---|---|---|---|---|")
    for plan in plans:
        low, high = rule.range_around(estimates[plan], plan.texts)
        cells = f"{paid[plan]:,} | {estimates[plan]:,.0f} | {low:,.0f} to {high:,.0f}"
        holds = "yes" if low <= paid[plan] <= high else "**no**"
        click.echo(f"| {plan} | {cells} | {holds} | {plan.texts * _MAX_QUERIES:,} |")


def _bill(plan: Plan, referee: Referee) -> Bill:
    output = referee.build / f"{plan}.jsonl"
    if not output.exists():
        print(plan, file=sys.stderr)
        corpus, partial = referee.build / "corpus.jsonl", referee.build / "partial.jsonl"
        _write_corpus(plan, referee.arena, corpus)
        victim = referee.victim_option(plan.victim) + ("" if plan.scores else " --labels-only")
        options = (f"--victim={victim}", f"--search={plan.search}", f"--effort={plan.effort}", "--timeout=600")
        measure([Path(sys.executable).with_name("argot-attack"), *options, corpus], partial)
        partial.rename(output)
    return [
        (
            Conditions(len(record["text"]), number, plan.scores, plan.targeted, plan.search, plan.effort),
            record["attack"]["queries"] - record["attack"].get("check_queries", 0),
        )
        for number, record in enumerate(map(json.loads, output.read_bytes().splitlines()))
    ]


def _write_corpus(plan: Plan, arena: Path, path: Path) -> None:
    source = arena / "data" / f"{plan.victim.partition('-')[0]}.bench.jsonl"
    entries = list(read_entries(InputSpec((str(source),))))
    labels = sorted({str(entry.label) for entry in entries})
    with path.open("wb") as file:
        for entry in deque(entries, plan.texts):
            target = {"target": labels[labels.index(str(entry.label)) - 1]} if plan.targeted else {}
            file.write(codec.dumps({"text": entry.text, "label": entry.label} | target))


def _weights(bills: Sequence[Bill]) -> dict[str, float]:
    """A gamma regression with a log link, by iteratively reweighted least squares. Every scan counts the same."""
    names = list(bills[0][0][0].features())
    features = np.array([list(conditions.features().values()) for bill in bills for conditions, _ in bill], float)
    paid = np.array([max(queries, 1) for bill in bills for _, queries in bill])
    weighted = features.T * [1 / len(bill) for bill in bills for _ in bill]
    solve = np.linalg.inv(weighted @ features + _RIDGE * np.eye(len(names))) @ weighted
    weights = solve @ np.log(paid)
    for _ in range(100):
        weights += 0.5 * solve @ (paid / np.exp(features @ weights) - 1)
    return dict(zip(names, weights.tolist(), strict=True))


def _estimate(weights: dict[str, float], bill: Bill) -> float:
    rule = CostRule(weights, 0, 0, "")
    return sum(rule.queries(conditions, _MAX_QUERIES) for conditions, _ in bill)


if __name__ == "__main__":
    main()
