"""The walk for a victim that shows only labels."""

from argot_cli.search.hunt import Hunt
from argot_cli.search.survey import Point


class LabelHunt(Hunt):
    """No answer shows progress short of a flip, so there is no slope to follow.

    It disguises more and more of what the profile suspects until the label turns. Then it stays on the far side of
    the boundary and tries smaller plans, each answer ruling out the effects that would have given the other label.
    """

    def _stride(self) -> float:
        return super()._stride() + self._tactics.label_growth * self._anchor.plan.cost

    def _improves(self, point: Point) -> bool:
        return not self._trial.flips

    def _price(self) -> float:
        return super()._price() * self._tactics.label_discount
