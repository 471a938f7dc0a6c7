"""The reader model: how surely a person takes the original meaning from an edited text.

Each proposal has a likeness: how plainly it points at the original with no context, such as 0.95 for the same
sound and tone. Its `similarity` is that times its readability in the sentence. An attack's `readability` is the
lowest of its edits', its clusters' and the whole text's.

A person who hides words lets the reader look twice, so the limit on a whole text is loose: about eight usual
homophones in a comment. A harmless text matters only if honest typing errors get it flagged, so it must read at
a glance and look typed by a person.
"""
