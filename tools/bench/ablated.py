"""argot-attack without one part of the guided search: `python -m tools.bench.ablated PART OPTIONS…`."""

import sys
from contextlib import AbstractContextManager, nullcontext
from dataclasses import replace
from unittest.mock import patch

from argot_cli.cli.attack import main
from argot_cli.search.guided.parameters import EFFORTS


def _with(**parameters: float) -> AbstractContextManager[object]:
    return patch.dict(EFFORTS, normal=replace(EFFORTS["normal"], **parameters))  # type: ignore[arg-type]


def _replacing(name: str, stand_in: object) -> AbstractContextManager[object]:
    return patch(f"argot_cli.search.guided.{name}", stand_in)


WITHOUT: dict[str, tuple[str, AbstractContextManager[object]]] = {
    "nothing": ("the whole search", nullcontext()),
    "originals": ("without the prior from the originals' scores", _with(slope=0)),
    "salience": ("without the shipped salience", _replacing("salience._weights", dict)),
    "learning": ("without learning from other texts", _replacing("surrogate.Surrogate.update_profile", lambda _: None)),
    "interaction": ("without interactions", _with(interaction=0)),
    "optimism": ("without optimism", _with(optimism=0)),
    "reach": ("without plans past the limits", _with(reach=1)),
    "words": ("without segmenting each edit", _replacing("search.with_real_words", lambda changes, *_: changes)),
}

if __name__ == "__main__":
    with WITHOUT[sys.argv.pop(1)][1]:
        main()
