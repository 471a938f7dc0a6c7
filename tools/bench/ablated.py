"""argot-attack without one part of the guided search: `python -m tools.bench.ablated PART OPTIONS…`."""

import math
import sys
from dataclasses import replace
from typing import Any

from argot_cli.cli.attack import main
from argot_cli.search.guided.parameters import EFFORTS

_NO_ADDED_PRIOR = {"added_slope": 0, "added_word_slope": 0}
WITHOUT: dict[str, tuple[str, dict[str, Any]]] = {
    "nothing": ("the whole search", {}),
    "originals": ("without the prior from the originals' scores", {"removed_slope": 0, **_NO_ADDED_PRIOR}),
    "learning": ("without learning from other texts' queries", {"update_profile": False}),
    "additions": ("without the originals' prior for what edits add", _NO_ADDED_PRIOR),
    "exploration": (
        "without the upper confidence bound",
        {"new_move_ucb_weight": 0, "total_ucb_weight": 0, "unexplored_bonus": 0},
    ),
    "shrinking": ("without improving a flip", {"shrink": False}),
    "segmenting": ("without segmenting each edit", {"segment_from_queries": math.inf}),
    "groups": ("without group moves", {"all_occurrences_weight": 0}),
    "sparsity": ("without the corrections for sparse effects", {"inactive_below": 0, "outlier_inflation": 0}),
}

if __name__ == "__main__":
    EFFORTS["normal"] = replace(EFFORTS["normal"], **WITHOUT[sys.argv.pop(1)][1])
    main()
