"""The search through one text: a local search that grows a plan until it flips the victim, and then improves it.

The current plan is the last accepted one. Each query differs from it in a few moves, so the answer shows which matter.

Scores. A move is scored by an upper confidence bound (UCB) on its gain, under the surrogate model:

    score = mean + weight * standard deviation

So a move is tried either because it seems good, or because little is known of it. If the best plan has been sent
already, random noise on the scores gives another, much as in Thompson sampling.

Acceptance. A plan becomes the current one if it is the best flip so far, or if it has a lower
margin + penalty * cost. Before the first flip, added cost is free.

Without a slope. While the answers are censored, as labels alone always are, nothing shows progress short of a flip. So
the search takes larger steps and accepts every answer that is no worse: it disguises more and more of what the profile
suspects, until the label changes. After that, only a smaller flip is accepted. Most of those edits have no effect, so
the plan may go past the effort that a reader will make. If it changes the label, it is cut back until it is readable.

Stopping. The search counts stalls: queries and tries at planning that bring no progress. Progress halves the count, and
a better flip resets it. Before a flip, the search stops when the stalls exceed its patience.
If every position has been tried, it stops sooner the further it is from the goal. After a flip, it stops when
it finds no plan whose expected improvement pays for a query:

    P(the plan flips) * (the best flip's cost - the plan's cost) / the text's length  <  query_price

That probability is wrong if the scores are flat or jump. Then the search also does backward elimination: it tries the
flip without each of its edits in turn.

Natural edits. Last, it tries to replace each edit of the flip with one that a person would rather write. The same rule
decides whether that is worth a query, with the size that it saves (`../edit_size.py`) in place of the cost.
"""

import math
from collections.abc import Iterator
from itertools import islice

import numpy as np
from numpy.typing import NDArray

from argot_cli.runner.jobs import Conversation
from argot_cli.search.guided.margin_model import MarginEstimate, MarginModel, Observation
from argot_cli.search.guided.moves import NO_POSITION, MoveSet
from argot_cli.search.guided.parameters import USUAL_LENGTH, Parameters
from argot_cli.search.guided.planner import MoveScores, Plan, Planner, PlanRequest
from argot_cli.search.profile.table import Floats
from argot_cli.search.state import AttackState

_PROGRESS = 0.1
"""The fall in the margin that counts as progress."""
_FAR_MARGIN = 1.5
"""A margin above this lowers patience no further."""
_EXTRA_TRIES = 5
"""How many more times to plan, when the planner gives plans that were sent already."""
_UNPROFITABLE_TRIES = 3
_MOST_FAILED_PRUNINGS = 3
_TRIES_TO_REPLACE = 2
_STALLS_BEFORE_EXPLORING = 6
_STALLS_FOR_MORE_NOISE = 100
_STALLS_PER_CYCLE = 12
"""A short text's plans get fewer new moves with each stall, and start again after this many. Until then, the search
also avoids the end of a text that the victim seems to cut off."""
_UNREAD_FACTOR = 0.02
"""On the score of a move in a part of the text that the victim seems not to read."""
_LONG_TEXT = 200
"""The length past which a query's price falls, since no query could save a large share of so long a text."""

EstimatedPlan = tuple[Plan, MarginEstimate]


class LocalSearch:
    """`noise` holds standard normal samples, which all texts share."""

    def __init__(
        self, state: AttackState, moves: MoveSet, model: MarginModel, parameters: Parameters, noise: Floats
    ) -> None:
        self._state, self._moves, self._model, self._parameters = state, moves, model, parameters
        self._noise, self._noise_offset = noise, len(state.text)
        self._planner = Planner(state, moves)
        self._margin_scale = model.surrogate.logit_scale
        self._gain_scale = self._margin_scale * parameters.length_factors(len(state.text))[0]
        self._shortness = min(USUAL_LENGTH / len(state.text), 1)
        self._costliest_edit = int(moves.cost[: len(moves.rows)].max())
        self._current, self._lowest_margin = model.original, model.original.margin
        self._best_flip = model.original.plan
        self._sent_plans: set[frozenset[int]] = {frozenset()}
        self._by_limits = False
        self._sent_rows: set[int] = set()
        self._stalls = self._failed_prunings = 0

    def run(self) -> Conversation[None]:
        while (request := self._request_smaller() if self._state.flips else self._request_larger()) is not None:
            scores = self._score_moves()
            # The required gain counts from the last exact margin, but a plan is built up from the original.
            gained = sum(map(scores.indicator_gain.item, self._model.last_exact.plan.indicators))
            request = request._replace(required_gain=request.required_gain + gained)
            pruned = self._prune(scores, request)
            proposals = [pruned] if pruned else list(self._propose(scores, request))
            if not proposals:
                if self._state.flips:
                    break
                self._stalls += _EXTRA_TRIES
                continue
            self._failed_prunings = self._failed_prunings + 1 if pruned else 0
            yield from self._send(proposals)
            if self._flipped_past_the_limit():
                yield from self._make_readable()
        if self._state.flips and self._parameters.shrink:
            if self._model.scores_may_mislead:
                yield from self._eliminate_backwards()
            yield from self._replace_edits()

    @property
    def misled_by_scores(self) -> bool:
        """After `run`: whether it gave up while following scores that may not show how near a flip is."""
        return not self._state.flips and not self._current.censored and self._model.scores_may_mislead

    def _send(self, proposals: list[EstimatedPlan]) -> Conversation[None]:
        predictions = yield from self._state.ask([plan.rows for plan, _ in proposals])
        for number, ((plan, estimate), prediction) in enumerate(zip(proposals, predictions, strict=False)):
            estimate = self._model.estimate(plan) if number else estimate
            self._accept_or_reject(self._model.observe(plan, prediction, estimate))

    def _request_larger(self) -> PlanRequest | None:
        """Before a flip: ask for a plan that is one step larger. None when patience has run out."""
        parameters = self._parameters
        distance = 0 if self._current.censored else min(max(self._lowest_margin, 0) / self._margin_scale, _FAR_MARGIN)
        patience = parameters.patience * self._shortness**-0.7
        hopeless = self._stalls * (1 + parameters.patience_decay * distance) > patience and not self._unexplored().any()
        if hopeless or self._stalls > patience:
            return None
        step = self._step_size() + 0.1 * self._stalls * (1 - self._shortness)
        # An edit that costs more than a step could otherwise never join a plan.
        growth = max(step, self._costliest_edit) if self._stalls > _STALLS_BEFORE_EXPLORING else step
        budget = max(1, min(self._state.max_distance, int(self._current.plan.cost + growth)))
        request = self._request(parameters.overshoot + parameters.overshoot_per_stall * self._stalls, budget, step)
        # Natural edits may use up a limit too soon, so a stalled search ranks by the limits in every second plan.
        self._by_limits = self._stalls > _STALLS_PER_CYCLE and not self._by_limits
        return request._replace(by_limits=self._by_limits, any_effort=self._current.censored)

    def _request_smaller(self) -> PlanRequest | None:
        """After a flip: ask for a plan that costs less. None when there can be none."""
        parameters, best = self._parameters, self._state.flips[-1].distance
        budget = min(best - max(1, int(parameters.shrink_share * best / (1 + self._stalls))), self._state.max_distance)
        return self._request(parameters.overshoot, budget, self._step_size()) if budget and parameters.shrink else None

    def _request(self, overshoot: float, budget: int, step: float) -> PlanRequest:
        required_gain = self._model.last_exact.margin + overshoot * self._margin_scale + self._state.quality.clearance
        slowdown = 1 + 0.3 * self._shortness * (self._stalls % _STALLS_PER_CYCLE)
        new_budget = step * (1 + self._parameters.swap_share * self._shortness) / slowdown
        return PlanRequest(required_gain, budget, self._current.plan.moves, new_budget)

    def _step_size(self) -> float:
        parameters = self._parameters
        growth = parameters.step_growth + parameters.censored_step_growth * self._current.censored
        return float(parameters.step_size * self._shortness**-0.3 + growth * self._current.plan.cost)

    def _score_moves(self) -> MoveScores:
        parameters, (gain, variance) = self._parameters, self._model.gains()
        mean, std = self._moves.total(gain), np.sqrt(abs(self._moves.total(variance)))
        score = mean + parameters.new_move_ucb_weight * self._shortness**0.4 * std
        if self._stalls > _STALLS_BEFORE_EXPLORING and not self._state.flips:
            bonus = parameters.unexplored_bonus * (self._stalls - _STALLS_BEFORE_EXPLORING) * self._gain_scale
            score += self._unexplored() * np.float32(bonus)
        if self._current.plan.moves:
            current, bonus = np.array([*self._current.plan.moves]), parameters.current_move_bonus * self._gain_scale
            score[current] = mean[current] + (parameters.current_move_ucb_weight * std[current] + bonus)
        if (limit := self._state.quality.read_limit) < len(self._state.text) and self._stalls < _STALLS_PER_CYCLE:
            score[self._moves.position > limit] *= _UNREAD_FACTOR
        return MoveScores(score, mean, std, parameters.total_ucb_weight, gain)

    def _unexplored(self) -> NDArray[np.bool_]:
        """Which moves are at a position that no query has changed. The profile may be wrong about them."""
        explored = np.zeros(len(self._state.text) + 1, bool)
        explored[self._state.candidates.start[[*self._sent_rows]]] = explored[NO_POSITION] = True
        return np.logical_not(explored[self._moves.position])

    def _prune(self, scores: MoveScores, request: PlanRequest) -> EstimatedPlan | None:
        """If the current plan spends a step or more on edits that gain too little, propose it without half of them."""
        plan, step = self._current.plan, self._step_size()
        if self._current.censored or self._failed_prunings >= _MOST_FAILED_PRUNINGS:
            return None
        if not step <= plan.cost <= request.budget:
            return None
        edits = np.array(self._moves.edits_among(plan.moves))
        costs = self._moves.cost[edits]
        if (wasted := int(costs.dot(scores.mean[edits] < self._cost_penalty() * costs))) < step:
            return None
        return self._if_new(self._planner.plan(scores, PlanRequest(math.inf, plan.cost - wasted // 2, plan.moves, 0)))

    def _propose(self, scores: MoveScores, request: PlanRequest) -> Iterator[EstimatedPlan]:
        """Plans that may have new moves. A long search sends several at a time, to fill the victim's batches."""
        wanted, flips = 1 + len(self._sent_plans) // self._parameters.queries_per_parallel_plan, self._state.flips
        found: set[frozenset[int]] = set()
        for tries in range(wanted + _EXTRA_TRIES):
            strength = min(tries, 2 + tries - len(found)) * (1 if flips else 1 + self._stalls // _STALLS_FOR_MORE_NOISE)
            plan = self._planner.plan(self._with_noise(scores, strength), request)
            if plan.moves in found or not (proposal := self._if_new(plan)):
                more = 0 if flips else 3 * _PROGRESS * self._margin_scale
                request = request._replace(required_gain=request.required_gain + more)
            elif flips and self._expected_improvement(proposal, flips[-1].distance - plan.cost) < self._query_price():
                if tries >= _UNPROFITABLE_TRIES:
                    return
                request = request._replace(budget=(request.budget + flips[-1].distance) // 2)
            else:
                yield proposal
                found.add(plan.moves)
                if len(found) == wanted:
                    return

    def _flipped_past_the_limit(self) -> bool:
        state, current = self._state, self._current
        if state.flips or current.margin >= 0:
            return False
        return state.selector.readability(current.plan.rows) < state.selector.min_readability

    def _make_readable(self) -> Conversation[None]:
        """Drop the edits that the flip does not need, and then ease the rest. If that fails, start again."""
        moves, planner = self._moves, self._planner
        gain_per_effort = moves.per_effort(moves.total(self._model.gains()[0]))
        for edit in sorted(moves.edits_among(self._current.plan.moves), key=gain_per_effort.item):
            if not self._state.flips:
                yield from self._send_without(self._current.plan, edit)
        for edit in sorted(moves.edits_among(self._current.plan.moves), key=moves.effort.item, reverse=True):
            gain = moves.total(self._model.gains()[0])
            for plan in islice(planner.easier(self._current.plan, edit, gain), _TRIES_TO_REPLACE):
                if not self._state.flips and edit in self._current.plan.moves and (proposal := self._if_new(plan)):
                    yield from self._send([proposal])
        if not self._state.flips:
            self._current = self._model.original
            self._model.set_current(self._current)

    def _eliminate_backwards(self) -> Conversation[None]:
        """Try the best flip without each of its edits in turn, the lowest gain / size first."""
        gain_per_size = self._moves.total(self._model.gains()[0]) / self._moves.size
        for edit in sorted(self._moves.edits_among(self._best_flip.moves), key=gain_per_size.item):
            yield from self._send_without(self._best_flip, edit)

    def _send_without(self, plan: Plan, edit: int) -> Conversation[None]:
        if proposal := self._if_new(self._planner.plan_of(self._moves.edits_among(plan.moves - {edit}))):
            yield from self._send([proposal])

    def _replace_edits(self) -> Conversation[None]:
        """Try the best flip with a more natural edit in place of each of its edits, from the largest downwards."""
        moves, self._stalls = self._moves, 0
        for edit in sorted(moves.edits_among(self._best_flip.moves), key=moves.size.item, reverse=True):
            for _ in range(_TRIES_TO_REPLACE):
                if edit not in self._best_flip.moves or not (proposal := self._best_replacement(edit)):
                    break
                yield from self._send([proposal])

    def _best_replacement(self, edit: int) -> EstimatedPlan | None:
        """The one with the most expected improvement, if that pays for a query."""
        best, most = None, self._query_price()
        for plan, saved in self._planner.replacements(self._best_flip, edit, self._moves.total(self._model.gains()[0])):
            if (proposal := self._if_new(plan)) and (expected := self._expected_improvement(proposal, saved)) > most:
                best, most = proposal, expected
        return best

    def _if_new(self, plan: Plan) -> EstimatedPlan | None:
        return None if plan.moves in self._sent_plans else (plan, self._model.estimate(plan))

    def _with_noise(self, scores: MoveScores, strength: int) -> MoveScores:
        if not strength:
            return scores
        count = len(scores.score)
        offset = self._noise_offset = (self._noise_offset * 31 + 7919) % (len(self._noise) - count)
        noise = self._noise[offset : offset + count] * (self._parameters.sampling_std * strength)
        return scores._replace(score=scores.score + noise * (scores.std + 0.05 * self._gain_scale))

    def _expected_improvement(self, proposal: EstimatedPlan, saved: float) -> float:
        """The perturbation that a plan should save, if its cost or size is lower than the flip's by `saved`."""
        state, parameters, (plan, estimate) = self._state, self._parameters, proposal
        probability = estimate.probability_below(-state.quality.clearance) + parameters.base_probability
        probability /= 1 + parameters.stall_discount * self._stalls
        if not plan.moves <= self._current.plan.moves:
            probability *= parameters.new_move_discount
        return probability * saved / len(state.text)

    def _query_price(self) -> float:
        price: float = self._parameters.query_price * min(_LONG_TEXT / len(self._state.text), 1) ** 1.5
        return price if self._model.uses_scores else price * self._parameters.label_price_factor

    def _cost_penalty(self) -> float:
        """The gain that one character of change must bring."""
        current, parameters = self._current, self._parameters
        gain_per_cost = max(self._model.original.margin - current.margin, 0) / max(current.plan.cost, 1)
        if self._state.flips:
            return gain_per_cost * parameters.cost_penalty
        return gain_per_cost * (parameters.cost_penalty_before_flip / (1 + 0.1 * self._stalls))

    def _accept_or_reject(self, observation: Observation) -> None:
        """Make a plan the current one if it is the best flip or an improvement, and count the stalls."""
        flips = self._state.flips
        self._sent_plans.add(observation.plan.moves)
        self._sent_rows.update(observation.plan.rows)
        self._stalls += 1
        if flips and flips[-1].rows is observation.plan.rows:
            self._stalls, self._best_flip = 0, observation.plan
        elif not self._improves(observation):
            return
        elif not flips and observation.margin < self._lowest_margin - _PROGRESS * self._margin_scale:
            self._stalls, self._lowest_margin = self._stalls // 2, observation.margin
        self._current, self._failed_prunings = observation, 0
        self._model.set_current(observation)

    def _improves(self, observation: Observation) -> bool:
        current, flipped = self._current, bool(self._state.flips)
        if observation.censored and current.censored:
            # Equal answers show no slope. A sideways move is accepted, so that the plan goes on growing.
            return not flipped and observation.margin <= current.margin
        saved = current.plan.cost - observation.plan.cost
        allowed_rise = self._cost_penalty() * saved if saved > 0 or flipped else 0
        return observation.margin - current.margin < allowed_rise - 1e-6
