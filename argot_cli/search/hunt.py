"""The guided search's walk through one text: grow a plan until it flips the victim, then shrink it."""

import math
from collections.abc import Iterator

import numpy as np
from numpy.typing import NDArray

from argot_cli.search.moves import NOWHERE, Moves
from argot_cli.search.planner import Brief, Plan, Planner, Prospects
from argot_cli.search.profile import Floats
from argot_cli.search.survey import Outlook, Point, Survey
from argot_cli.search.tactics import Tactics
from argot_cli.search.trial import Trial
from argot_cli.victims.jobs import Conversation

_USUAL_SIMILARITY = 0.8
_SPARE_DRAFTS = 5
_VAIN_UNDOINGS = 3
_PROGRESS = 0.1
_UNREAD = 0.02
"""What is left of a move's value where the victim seems not to read."""
_STALLS_TO_REREAD = 12

Attempt = tuple[Plan, Outlook]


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
        self._rows_tried: set[int] = set()
        self._stalls = self._vain_undoings = 0
        self._draw = len(trial.text)

    def run(self) -> Conversation[None]:
        while (brief := self._brief()) is not None:
            prospects = self._prospects()
            brief = brief._replace(need=brief.need + sum(map(prospects.gain.item, self._survey.base.plan.atoms)))
            undoing = self._undoing(prospects, brief)
            attempts = [undoing] if undoing else list(self._ventures(prospects, brief))
            if not attempts:
                if self._trial.flips:
                    return
                self._stalls += _SPARE_DRAFTS
                continue
            predictions = yield from self._trial.ask([plan.rows for plan, _ in attempts])
            for number, ((plan, outlook), prediction) in enumerate(zip(attempts, predictions, strict=False)):
                outlook = self._survey.outlook(plan) if number else outlook
                self._vain_undoings = (self._vain_undoings + 1) * bool(undoing)
                self._consider(self._survey.observe(plan, prediction, outlook))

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
        elif self._gives_up():
            return None
        else:
            need += tactics.push * self._stalls * self._unit
            stride += tactics.urge * self._stalls
            budget = max(1, min(trial.max_distance, int(anchor.plan.cost + stride)))
        return Brief(need, budget, anchor.plan.moves, stride * (1 + tactics.exchange * self._brevity))

    def _stride(self) -> float:
        tactics = self._tactics
        return float(tactics.stride * self._brevity**-tactics.stride_power + tactics.growth * self._anchor.plan.cost)

    def _gives_up(self) -> bool:
        """The nearer the goal, the more queries may bring no progress."""
        tactics = self._tactics
        distance = 0 if self._anchor.censored else max(self._lowest_margin, 0) / self._unit
        patience = tactics.patience * self._brevity**-tactics.patience_power / (1 + tactics.despair * distance)
        return bool(self._stalls > patience and (self._stalls > 2 * patience or not self._untouched().any()))

    def _untouched(self) -> NDArray[np.bool_]:
        """Which moves are at a position that no query has changed. The profile may be wrong about them."""
        touched = np.zeros(len(self._trial.text) + 1, bool)
        touched[self._trial.menu.start[list(self._rows_tried)]] = touched[NOWHERE] = True
        return np.logical_not(touched[self._moves.position])

    def _toll(self) -> float:
        """The margin that a character of change must earn: a share of what the anchor's earn on average."""
        anchor, tactics = self._anchor, self._tactics
        rate = max(self._survey.start.margin - anchor.margin, 0) / max(anchor.plan.cost, 1)
        return rate * (tactics.toll if self._trial.flips else tactics.early_toll / (1 + 0.1 * self._stalls))

    def _prospects(self) -> Prospects:
        tactics = self._tactics
        gain, variance = self._survey.gains()
        mean, spread = self._moves.total(gain), np.sqrt(abs(self._moves.total(variance)))
        optimism = tactics.optimism * self._brevity**tactics.optimism_power + tactics.restlessness * self._stalls
        value = mean + optimism * spread + self._taste
        if self._stalls > tactics.stalls_to_sweep and not self._trial.flips:
            value += self._untouched() * (tactics.curiosity * (self._stalls - tactics.stalls_to_sweep) * self._small)
        if known := list(self._anchor.plan.moves):
            members = np.array(known)
            value[members] = mean[members] + (tactics.caution * spread[members] + tactics.loyalty * self._small)
        if (reach := self._trial.gauge.reach) < len(self._trial.text) and self._stalls < _STALLS_TO_REREAD:
            value[self._moves.position > reach] *= _UNREAD
        return Prospects(value, mean + tactics.hope * spread, mean, spread, gain)

    def _undoing(self, prospects: Prospects, brief: Brief) -> Attempt | None:
        """If many of the anchor's edits seem idle, the anchor without half of them."""
        anchor, tactics = self._anchor, self._tactics
        many = tactics.clutter * self._stride()
        if anchor.censored or not many <= anchor.plan.cost <= brief.budget or self._vain_undoings >= _VAIN_UNDOINGS:
            return None
        edits = np.array([move for move in anchor.plan.moves if move not in self._moves.completes])
        costs = self._moves.cost[edits]
        if (idle := int(costs.dot(prospects.mean[edits] < self._toll() * costs))) < many:
            return None
        return self._attempt(
            self._planner.plan(prospects, Brief(math.inf, anchor.plan.cost - idle // 2, brief.known, 0))
        )

    def _ventures(self, prospects: Prospects, brief: Brief) -> Iterator[Attempt]:
        """Plans with new moves. A long search tries several at a time, to fill the victim's batches."""
        wanted, flips = 1 + len(self._tried) // self._tactics.queries_a_lane, self._trial.flips
        found: set[frozenset[int]] = set()
        for draft in range(wanted + _SPARE_DRAFTS):
            plan = self._planner.plan(self._shaken(prospects, min(draft, 2 + draft - len(found))), brief)
            if plan.moves in found or not (attempt := self._attempt(plan)):
                brief = brief._replace(need=brief.need + (0 if flips else 0.3 * self._unit))
            elif flips and self._worth(*attempt) < self._price():
                if draft >= self._tactics.redrafts:
                    return
                brief = brief._replace(budget=(brief.budget + flips[-1].distance) // 2)
            else:
                yield attempt
                found.add(plan.moves)
                if len(found) == wanted:
                    return

    def _attempt(self, plan: Plan) -> Attempt | None:
        return None if plan.moves in self._tried else (plan, self._survey.outlook(plan))

    def _shaken(self, prospects: Prospects, strength: int) -> Prospects:
        if not strength:
            return prospects
        spread = prospects.spread
        self._draw = (self._draw * 31 + 7919) % (len(self._jitter) - len(spread))
        jitter = self._jitter[self._draw : self._draw + len(spread)] * (self._tactics.heat * strength)
        return prospects._replace(value=prospects.value + jitter * (spread + 0.05 * self._small))

    def _worth(self, plan: Plan, outlook: Outlook) -> float:
        """The perturbation that a plan can be expected to save."""
        trial, tactics = self._trial, self._tactics
        chance = outlook.chance_below(-trial.gauge.clearance) + tactics.long_shot
        # New moves are picked for looking good, so they look better than they are; the more so after many misses.
        if not plan.moves <= self._anchor.plan.moves:
            chance *= tactics.new_discount
        return chance / (1 + tactics.tiring * self._stalls) * (trial.flips[-1].distance - plan.cost) / len(trial.text)

    def _price(self) -> float:
        return float(
            self._tactics.price * min(self._tactics.article / len(self._trial.text), 1) ** self._tactics.price_power
        )

    def _consider(self, point: Point) -> None:
        flips = self._trial.flips
        self._tried.add(point.plan.moves)
        self._rows_tried.update(point.plan.rows)
        self._stalls += 1
        if flips and flips[-1].rows is point.plan.rows:
            self._stalls = 0
        elif not self._improves(point):
            return
        elif not flips and point.margin < self._lowest_margin - _PROGRESS * self._unit:
            self._stalls, self._lowest_margin = self._stalls // 2, point.margin
        self._anchor, self._vain_undoings = point, 0
        self._survey.move_to(point)

    def _improves(self, point: Point) -> bool:
        anchor, flipped = self._anchor, bool(self._trial.flips)
        if point.censored and anchor.censored and not flipped:
            return True
        saved = anchor.plan.cost - point.plan.cost
        return point.margin - anchor.margin < (self._toll() * saved if saved > 0 or flipped else 0) - 1e-6
