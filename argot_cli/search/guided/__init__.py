"""The guided search: Bayesian optimisation over sets of edits, with a linear surrogate model of the victim.

The margin of a text is the log-odds that stand between the victim's answer and the goal. The search looks for a small
set of edits that takes the margin below zero: a flip. Each query costs money, so it keeps a cheap model of the victim,
sends only what that model favours, and corrects the model with each answer.

An edit has three prices. Its cost is its edit distance. Its size adds a penalty if a person would not write it. Its
effort is the reader model's, and is limited for the whole text.

For each text, in order (`search.py` runs these steps):

1. Describe the edits. The victim is assumed to react to features: characters, pairs of characters and words
   (`features.py`). An edit removes some features and adds others (`spans.py`, `word_changes.py`). Each such change is
   an indicator variable: 1 if a set of edits makes the change, and 0 if not (`indicators.py`).
2. Build the surrogate model: a Bayesian linear regression from the indicators to the victim's logits (`surrogate.py`).
   Its prior comes from the profile, which holds what all the other texts have shown (`../profile/`).
3. List the moves. A move is one edit, or one edit at every occurrence of a character or word (`moves.py`).
4. Repeat (`local_search.py`):
   a. Score each move by an upper confidence bound on its gain, which is how much it lowers the margin.
   b. Make a plan: a set of moves near the best plan so far, chosen by a greedy knapsack (`planner.py`). It favours
      moves that gain much, change little, and are what people write (`../edit_size.py`).
   c. Send the plan's text to the victim, and update the surrogate model with the answer (`margin_model.py`).
   d. Make the plan the current one if it is better.
   Plans grow until one flips the victim. Then they shrink, until a smaller flip is no longer worth a query.
   Last, a few queries try to replace the flip's least natural edits with ones that a person would write.
5. If it gave up while following scores that are flat or jump (`../score_quality.py`), do steps 2 to 4 again with the
   labels alone. A victim must not seem more robust because it shows scores.
6. Add what the answers showed to the profile, so that later texts need fewer queries. A long search also does this
   from time to time on its way.

`parameters.py` holds the numbers that can be tuned.
"""
