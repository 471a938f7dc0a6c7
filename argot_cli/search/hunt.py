"""The guided search's walk through one text: grow a plan until it flips the victim, then shrink it."""

import math
from collections.abc import Iterator

import numpy as np

from argot_cli.search.moves import Moves
from argot_cli.search.planner import Brief, Plan, Planner, Prospects
from argot_cli.search.profile import Floats
from argot_cli.search.survey import Outlook, Point, Survey
from argot_cli.search.tactics import Tactics
from argot_cli.search.trial import Trial
from argot_cli.victims.jobs import Conversation

_USUAL_SIMILARITY = 0.8
_SPARE_DRAFTS = 5
_PRUNINGS_IN_VAIN = 3
_PROGRESS = 0.1
_UNREAD = 0.02
"""What is left of a move's value where the victim seems not to read."""
_STALLS_TO_REREAD = 12


class Hunt:
    """Each plan is a few changes away from the anchor, the best plan so far."""

    def __init__(self, trial: Trial, moves: Moves, survey: Survey, tactics: Tactics, jitter: Floats) -> None:
        self._trial, self._moves, self._survey, self._tactics, self._jitter = trial, moves, survey, tactics, jitter
        self._planner = Planner(trial, moves)
        self._unit = survey.belief.unit
        self._small = self._unit * tactics.dilutions(len(trial.text))[0]
        """The unit of one edit's effect."""
        self._brevity = min(tactics.usual_length / len(trial.text), 1)
        self._taste = np.zeros(len(moves.cost))
        self._taste[: len(moves.rows)] = trial.menu.similarity[moves.rows] - _USUAL_SIMILARITY
        self._taste *= tactics.taste * self._small * self._brevity
        self._anchor = survey.start
        self._lowest_margin = survey.start.margin
        self._tried: set[frozenset[int]] = {frozenset()}
        self._stalls = self._vain_prunings = 0
        self._draw = len(trial.text)

    def run(self) -> Conversation[None]:
        while (brief := self._brief()) is not None:
            prospects, spread, mean = self._prospects()
            plans = []
            if (pruning := self._pruning(brief, mean)) is not None:
                plans = list(self._drafts(prospects, spread, pruning))
            pruned = bool(plans)
            gain = prospects.gain
            need = brief.need + sum(map(gain.item, self._survey.base.plan.atoms))
            if not (plans := plans or list(self._drafts(prospects, spread, brief._replace(need=need)))):
                if self._trial.flips:
                    return
                self._stalls += _SPARE_DRAFTS
                continue
            predictions = yield from self._trial.ask([plan.rows for plan, _ in plans])
            for number, ((plan, outlook), prediction) in enumerate(zip(plans, predictions, strict=False)):
                outlook = self._survey.outlook(plan) if number else outlook
                self._consider(self._survey.observe(plan, prediction, outlook), pruned)

    def _brief(self) -> Brief | None:
        """What the next plans are to do, or None if the search is over."""
        trial, tactics, anchor = self._trial, self._tactics, self._anchor
        need = self._survey.base.margin + tactics.overshoot * self._unit + trial.gauge.clearance
        stride = self._stride()
        if trial.flips:
            best = trial.flips[-1].distance
            budget = min(best - max(1, int(tactics.gulp * best / (1 + self._stalls))), trial.max_distance)
            if budget < 1 or not tactics.shrinking:
                return None
        elif self._stalls > self._patience():
            return None
        else:
            need += tactics.push * self._stalls * self._unit
            stride += tactics.urge * self._stalls
            budget = max(1, min(trial.max_distance, int(anchor.plan.cost + stride)))
        return Brief(need, budget, anchor.plan.moves, stride * (1 + tactics.exchange * self._brevity))

    def _stride(self) -> float:
        tactics = self._tactics
        return float(tactics.stride * self._brevity**-tactics.stride_power + tactics.growth * self._anchor.plan.cost)

    def _patience(self) -> float:
        """How many queries may bring no progress: more, the nearer the goal."""
        distance = 0 if self._anchor.censored else max(self._anchor.margin, 0) / self._unit
        return float(
            self._tactics.patience
            * self._brevity**-self._tactics.patience_power
            / (1 + self._tactics.despair * distance)
        )

    def _toll(self) -> float:
        """The margin that a character of change must earn: a share of what the anchor's earn on average."""
        anchor, tactics = self._anchor, self._tactics
        rate = max(self._survey.start.margin - anchor.margin, 0) / max(anchor.plan.cost, 1)
        return rate * (tactics.toll if self._trial.flips else tactics.early_toll / (1 + 0.1 * self._stalls))

    def _prospects(self) -> tuple[Prospects, Floats, Floats]:
        tactics = self._tactics
        gain, variance = self._survey.gains()
        mean, spread = self._moves.total(gain), np.sqrt(abs(self._moves.total(variance)))
        optimism = tactics.optimism * self._brevity**tactics.optimism_power + tactics.restlessness * self._stalls
        value = mean + optimism * spread + self._taste
        if known := list(self._anchor.plan.moves):
            members = np.array(known)
            value[members] = mean[members] + (tactics.caution * spread[members] + tactics.loyalty * self._small)
        if (reach := self._trial.gauge.reach) < len(self._trial.text) and self._stalls < _STALLS_TO_REREAD:
            value[self._moves.position > reach] *= _UNREAD
        return Prospects(value, mean + tactics.hope * spread, gain), spread, mean

    def _pruning(self, brief: Brief, mean: Floats) -> Brief | None:
        """If many of the anchor's edits seem idle, a brief to try it without half of them."""
        anchor, least = self._anchor, self._tactics.clutter * self._stride()
        if anchor.censored or not least <= anchor.plan.cost <= brief.budget or self._vain_prunings >= _PRUNINGS_IN_VAIN:
            return None
        toll, costs = self._toll(), self._moves.cost
        edits = np.array([move for move in anchor.plan.moves if move not in self._moves.completes])
        idle = int(costs[edits].dot(mean[edits] < toll * costs[edits]))
        return Brief(math.inf, anchor.plan.cost - idle // 2, anchor.plan.moves, 0) if idle >= least else None

    def _drafts(self, prospects: Prospects, spread: Floats, brief: Brief) -> Iterator[tuple[Plan, Outlook]]:
        """Untried plans that are worth a query. A long search takes several at a time, to fill the victim's batches."""
        wanted, found = 1 + len(self._tried) // self._tactics.queries_a_lane, 0
        flips = self._trial.flips
        for attempt in range(wanted + _SPARE_DRAFTS):
            plan = self._planner.plan(self._shaken(prospects, spread, min(attempt, 2 + attempt - found)), brief)
            if plan.moves in self._tried:
                if not brief.novelty:
                    return
                brief = brief._replace(need=brief.need + (0 if flips else 0.3 * self._unit))
                continue
            outlook = self._survey.outlook(plan)
            if flips and brief.novelty and not self._worth_a_query(plan, outlook):
                if attempt:
                    return
                brief = brief._replace(budget=(brief.budget + flips[-1].distance) // 2)
                continue
            self._tried.add(plan.moves)
            yield plan, outlook
            if (found := found + 1) == wanted:
                return

    def _shaken(self, prospects: Prospects, spread: Floats, strength: int) -> Prospects:
        if not strength:
            return prospects
        self._draw = (self._draw * 31 + 7919) % (len(self._jitter) - len(spread))
        jitter = self._jitter[self._draw : self._draw + len(spread)] * (self._tactics.heat * strength)
        return prospects._replace(value=prospects.value + jitter * (spread + 0.05 * self._small))

    def _worth_a_query(self, plan: Plan, outlook: Outlook) -> bool:
        """Whether the perturbation that a plan can be expected to save pays for its query."""
        trial, tactics = self._trial, self._tactics
        chance = outlook.chance_below(-trial.gauge.clearance) + tactics.long_shot
        saving = (trial.flips[-1].distance - plan.cost) / len(trial.text)
        return chance * saving >= self._price() * (1 + tactics.tiring * self._stalls)

    def _price(self) -> float:
        return float(self._tactics.price * self._brevity**self._tactics.price_power)

    def _consider(self, point: Point, pruned: bool) -> None:
        flips = self._trial.flips
        self._stalls += 1
        self._vain_prunings = (self._vain_prunings + 1) * pruned
        if flips and flips[-1].rows is point.plan.rows:
            self._stalls = 0
        elif not self._improves(point, pruned):
            return
        elif not flips and point.margin < self._lowest_margin - _PROGRESS * self._unit:
            self._stalls, self._lowest_margin = self._stalls // 2, point.margin
        self._anchor, self._vain_prunings = point, 0
        self._survey.move_to(point)

    def _improves(self, point: Point, pruned: bool) -> bool:
        anchor, flipped = self._anchor, bool(self._trial.flips)
        if point.censored and anchor.censored and not flipped:
            return True
        saved = anchor.plan.cost - point.plan.cost
        return point.margin - anchor.margin < (self._toll() * saved if pruned or flipped else 0) - 1e-6
