"""The guided search: Bayesian optimisation over sets of edits, which are called plans.

The model. A victim's logits are about the sum of the effects of a text's features, which are its characters, pairs and
words (`../features/`). The effects are unknown and Gaussian, so the logits are a Gaussian process.

The rule. Send the plan with the most expected improvement. Stop when that is worth less than a query.

| file             | job                                                             |
| ---------------- | --------------------------------------------------------------- |
| `search.py`      | the loop; start here                                            |
| `planner.py`     | the rule, over the plans that `knapsack.py` lists               |
| `progress.py`    | the best plan so far                                            |
| `surrogate.py`   | the model of one text, which each answer updates                |
| `prior.py`       | what it believes at first, from hints and from `../profile/`    |
| `calibration.py` | how far each hint is trusted, for this victim                   |
| `margins.py`     | what an answer shows, if the victim's scores are poor or absent |
| `parameters.py`  | the numbers that can be tuned                                   |
"""
