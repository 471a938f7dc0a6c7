"""Noisy-channel decoding over a lattice of whole words, as an input method decodes pinyin.

A text t may be an original o that has passed through a noisy channel. By Bayes' rule, the likeliest original has the
greatest

    log P(o) + log P(t | o),

where the first term comes from a word bigram model (`word_model.py`), and the second from how alike the spellings are
(`channel.py`).

1. `arcs.py` lists the characters that each stretch of the text may stand for.
2. `edges.py` finds the words that those spell, in the lexicon and among the user's terms (`lexicon.py`).
3. `viterbi.py` finds the best sequence of words, and by how much it beats the others (`path.py`).
4. Bigrams cannot tell a disguise from a name or a line of verse. So `reranker.py` turns the `features.py` of each
   correction on that path into the probability that it is right.

Every step works on a whole batch of texts at once (`batch.py`), in numpy.
"""
