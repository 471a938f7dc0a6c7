"""Checking during a run that the victim still works. docs/victims.md has what users see; start at monitor.py.

There are two checks:

- The same text gets the same answer. 20 earlier texts are sent again, shuffled, in a later batch. That finds a
  victim that turns constant, fails open, is replaced, answers at random, or returns a batch in the wrong order.
  Scores that move by under 0.5 in log-odds need no follow-up. One odd answer costs only the record that rests
  on it.
- Different texts get different answers. While every answer has had one label, a check includes plain control
  texts. argot-rank leaves this out, since importances of 0 are the truth about a constant victim. So does a run
  that attacks nothing and has fewer than 20 texts, which passes no gate.

A window under 20 gives smaller and more frequent checks, so results are written sooner. A broken victim leaves
the profile as it was. A resumed run does not compare the victim's answers with the earlier run's.
"""
