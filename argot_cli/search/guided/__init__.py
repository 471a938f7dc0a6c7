"""The guided search: Bayesian optimisation over sets of edits, which are called plans.

The model. A victim's logits are the sum of the effects of a text's features, which are its characters, pairs and words,
plus some interaction between them. The effects are unknown and Gaussian, so the logits are a Gaussian process.

The rule. Send the plan with the most expected improvement. Stop when that is worth less than a query.

| file           | job                                                                       |
| -------------- | ------------------------------------------------------------------------- |
| `search.py`    | the loop; start here                                                      |
| `planner.py`   | the rule, over the plans that `knapsack.py` lists                         |
| `surrogate.py` | the model of one text, which each answer updates                          |
| `prior.py`     | what it believes at first, from `../profile/` and `salience.py`           |
| `changes.py`   | the features (`features.py`) that each edit (`spans.py`) removes and adds |
| `margins.py`   | what an answer shows, if the victim's scores are poor or missing          |

`parameters.py` holds the numbers that can be tuned.
"""
