"""Build three tables: parts of speech, the dictionary's words, and how surnames are said.

All three are of CC-CEDICT's words. The parts of speech are jieba's tags, and serve polyphones, names and
@names. The words of two to four characters tell when an edit makes another word.
"""

from argot_cli.language.meaning.polyphones import RULES
from argot_cli.language.meaning.word_classes import HEADWORDS, TABLE
from argot_cli.language.ngrams import LONGEST_WORD
from argot_cli.language.readings import readings_of
from argot_cli.language.tables import read_table
from tools.tables.meaning.dictionaries import cedict, write_word_table
from tools.tables.sources import jieba_dictionary, write_table

LEAST_USES = 30
"""A rarer word is listed only if it holds a polyphone, whose reading it settles."""


def surname_readings() -> dict[str, str]:
    """The readings of the surnames that are not said as the ordinary character is."""
    table = {}
    for surname in (word for word in cedict() if len(word) == 1):
        sounds = {entry.sounds[0] for entry in cedict()[surname] if entry.senses[0].startswith("surname ")}
        if sounds and surname in read_table("surnames") and readings_of(surname)[0] not in sounds:
            table[surname] = min(sounds)
    return table


def main() -> None:
    classes, units = {}, read_table("amounts")["units"].split()
    for word in cedict():
        uses, tag = jieba_dictionary().get(word, (0, "x"))
        if uses >= LEAST_USES or not RULES.keys().isdisjoint(word):
            # jieba gives the tag zg to characters of every kind.
            classes[word] = ord("q" if tag == "zg" and word in units else tag[0])
    write_word_table(TABLE, classes)
    write_word_table(HEADWORDS, {word: 1 for word in cedict() if 2 <= len(word) <= LONGEST_WORD})
    write_table("surname_readings", surname_readings())


if __name__ == "__main__":
    main()
