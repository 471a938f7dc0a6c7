"""What argot-learn keeps of a user's records, and how a language is counted."""

from argot_cli.language.learned.counting import WordCounts, count_words
from argot_cli.language.learned.folder import Disguise, Learned

__all__ = ["Disguise", "Learned", "WordCounts", "count_words"]
