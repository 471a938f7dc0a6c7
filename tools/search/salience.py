"""Fit share/tables/salience.json: a Poisson regression of what hiding a character is worth on its traits."""

import json
from pathlib import Path

import numpy as np
from sklearn.feature_extraction import DictVectorizer  # type: ignore[import-untyped]
from sklearn.linear_model import PoissonRegressor  # type: ignore[import-untyped]

from argot_cli.language.segmentation import load_segmenter
from argot_cli.search.goal import Goal
from argot_cli.search.guided.salience import TABLE, traits_of
from tools.search.victims import HELD_OUT, NETWORKS, corpus, load_victim

_CHARACTERS_A_VICTIM = 6000
_LONGEST_TEXT = 80
_MASK = "■"


def fit_salience(arena: Path, build: Path) -> None:
    cut, traits, effects = load_segmenter(), list[dict[str, float]](), list[float]()
    for name in (*NETWORKS, "reviews-ngrams"):
        predict, own = load_victim(arena, build, name), list[float]()
        for record in corpus(arena, name)[HELD_OUT:]:
            if len(own) > _CHARACTERS_A_VICTIM:
                break
            text = record["text"][:_LONGEST_TEXT]
            goal = Goal(predict(text).label)
            margins = [goal.margin(predict(f"{text[:at]}{_MASK}{text[at + 1 :]}")) for at in range(len(text))]
            gains = np.maximum(goal.margin(predict(text)) - np.array(margins), 0)
            if gains.any():
                own += (gains / gains.mean()).tolist()
                traits += [each for word in cut(text) for each in traits_of(word)]
        effects += own
    vectorizer = DictVectorizer(sparse=False)
    model = PoissonRegressor(alpha=0.003, fit_intercept=False, max_iter=500)
    model.fit(vectorizer.fit_transform(traits), effects)
    weights = dict(zip(vectorizer.feature_names_, model.coef_.round(2).tolist(), strict=True))
    TABLE.write_text(json.dumps(weights, indent=1) + "\n", encoding="utf-8")
