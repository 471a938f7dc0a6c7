"""The guided search."""

import math
from heapq import heappop, heappush

import numpy as np

from argot_cli.search.belief import Belief, cdf
from argot_cli.search.features import text_features
from argot_cli.search.moves import Moves
from argot_cli.victims.jobs import OutOfQueriesError

NEAR = 4


class GuidedSearch:
    def __init__(self, profile, gauge, tactics, seed):
        self.profile, self.gauge, self.T, self.seed = profile, gauge, tactics, seed

    def note(self, text, words, original):
        self.profile.note_original(text_features(text, words).hashes, self.profile.logits(original, self.gauge.floor))

    def run(self, trial):
        moves = Moves(trial, text_features(trial.text, trial.words), self.T)
        belief = Belief(trial, moves, self.profile, self.T)
        try:
            yield from _search(trial, moves, belief, self.T, [self.seed % 2**32, len(trial.text)])
        except OutOfQueriesError:
            belief.teach()
            raise
        belief.teach()


def _search(trial, moves, belief, T, seed):
    n = len(trial.text)
    rng = None
    anchor = belief.start
    tried = {frozenset()}
    stalls = 0
    menu = trial.menu
    cache = {}
    legible = {}
    unit = belief.unit
    scored = trial.original.logits is not None
    rho = 0.0

    def detail(move):
        edits = [menu.edit(row) for row in moves.rows(move)]
        cache[move] = found = (edits, set(moves.atoms[:, move].tolist()) - {moves.none}, int(moves.cost[move]))
        return found

    def fits(edits, taken, rows):
        near = []
        for e in edits:
            for o in taken:
                if o.start < e.end + NEAR and e.start < o.end + NEAR:
                    if o.start < e.end and e.start < o.end:
                        return False
                    near.append(o)
        if not near and len(edits) == 1:
            return True
        key = frozenset(rows)
        if key not in legible:
            legible[key] = trial.readable(rows)
        return legible[key]

    def propose(budget, heat):
        gain = -(belief.c @ belief.mean)
        mean = gain[moves.atoms].sum(0)
        sd = np.sqrt(np.maximum(belief.movevar, 0))
        beta = T.optimism2 if trial.flips else T.optimism
        value = mean + beta * sd
        if heat:
            value += heat * (sd + 0.05 * unit) * rng.standard_normal(len(sd))
        members = list(anchor.moves)
        value[members] += T.loyalty * unit + T.sticky * np.maximum(mean[members], 0)
        ratio = value / moves.cost
        order = (-ratio).argsort(kind="stable")[: 40 + 25 * budget]
        ref = belief.nearest(anchor.atoms)
        need = ref.margin + gain[list(ref.atoms)].sum()
        if belief.hidden and ref is belief.start:
            need -= gain[moves.base]
        need += (T.aim + (0 if trial.flips else T.push * stalls)) * unit + trial.gauge.clearance
        rows, chosen, taken, covered, cost, got = [], [], [], set(), 0, 0.0
        heap = list(zip((-ratio[order]).tolist(), order.tolist()))
        used = bytearray(n)
        position = moves.position
        while heap and cost < budget and (got < need or not chosen):
            r, move = heappop(heap)
            if r >= 0 and chosen:
                break
            if used[position[move]]:
                continue
            edits, atoms, c = cache.get(move) or detail(move)
            if cost + c > budget and (chosen or trial.flips or len(edits) > 1 or budget < trial.max_distance):
                continue
            lost = sum(gain[a] for a in atoms & covered)
            if lost:
                now = -(value[move] - lost) / c
                if heap and now > heap[0][0] + 1e-9 and now > r + 1e-9:
                    heappush(heap, (now, move))
                    continue
            if not fits(edits, taken, rows + moves.rows(move)):
                continue
            rows += moves.rows(move)
            chosen.append(move)
            taken += edits
            for e in edits:
                used[e.start] = 1
            covered |= atoms
            cost += c
            got += mean[move] - lost + T.hope * sd[move]
        return frozenset(chosen), frozenset(covered), cost, rows

    while True:
        if trial.flips:
            best = trial.flips[-1].distance
            budget = min(best - 1, trial.max_distance)
            if budget < 1:
                return
        else:
            if stalls > T.patience:
                return
            budget = max(1, min(trial.max_distance, int(anchor.cost + T.stride + T.stridef * anchor.cost + stalls)))
        plans = []
        width = 1 + len(tried) // 24
        for attempt in range(width + 5):
            if attempt and rng is None:
                rng = np.random.default_rng(seed)
            plan = propose(budget, 0.25 * min(attempt, 2 + attempt - len(plans)))
            if plan[0] in tried:
                continue
            if trial.flips:
                *_, variance, expected = belief.contrast(plan[1])
                chance = cdf(-(expected + trial.gauge.clearance) / math.sqrt(variance))
                if (chance + T.lift) * (best - plan[2]) / n < T.price * (1 + stalls * 0.05):
                    if plans or attempt >= 1:
                        break
                    continue
            tried.add(plan[0])
            plans.append(plan)
            if len(plans) == width:
                break
        if not plans:
            return
        before = len(trial.flips)
        predictions = yield from trial.ask([plan[3] for plan in plans])
        for plan, prediction in zip(plans, predictions):
            point = belief.observe(*plan[:3], prediction)
            stalls += 1
            if len(trial.flips) > before and trial.flips[-1].rows is plan[3]:
                anchor, stalls = point, 0
                rho = T.rho * (belief.start.margin - point.margin) / point.cost
            elif scored and point.margin + rho * point.cost < anchor.margin + rho * anchor.cost:
                if not trial.flips and point.margin < anchor.margin - 0.1 * unit:
                    stalls = stalls // 2
                anchor = point
            elif not trial.flips and belief.censored(prediction) and (not scored or anchor.margin == point.margin):
                anchor = point
        if belief.K > 2 and scored:
            belief.aim(anchor.logits)
