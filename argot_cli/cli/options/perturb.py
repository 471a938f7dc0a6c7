"""The options of every command that disguises text."""

from pathlib import Path

import click

from argot_cli.cli.app import option_group
from argot_cli.cli.options.filter import learned_option
from argot_cli.constraints.spec import DEFAULT_MIN_READABILITY, PerturbSpec
from argot_cli.transformations.kinds import DEFAULT_KINDS, PAPER_KINDS, SYNONYM_SOURCES

perturb_options = option_group(
    "perturbing",
    PerturbSpec,
    click.option(
        "--kinds",
        "named_kinds",
        metavar="KIND,...",
        multiple=True,
        help=f"The kinds of disguise. The default set, `default`, is {', '.join(DEFAULT_KINDS)}; "
        f"`paper`, the default of --search paper, is {', '.join(PAPER_KINDS)}.",
    ),
    click.option(
        "--protect",
        metavar="FILE|WORDS|PATTERN",
        multiple=True,
        help="Never edit these: a UTF-8 file with one term a line, terms parted by commas, or a regular expression, "
        "which may take 2 seconds a text. Terms match in either script. Repeatable. Numbers, amounts, dates, "
        "recognised names of people, URLs, e-mail addresses, file names, @names and Latin text are always left alone.",
    ),
    click.option(
        "--min-readability",
        metavar="P",
        type=click.FloatRange(0, 1),
        default=DEFAULT_MIN_READABILITY,
        show_default=True,
        help="How surely a reader must take the original meaning from every edit. Lower values let meanings change.",
    ),
    click.option(
        "--table",
        "tables",
        metavar="FILE",
        multiple=True,
        type=click.Path(exists=True, dir_okay=False, path_type=Path),
        help="Add your own substitutions, as the kind `custom`: on each line an original and then its substitutes, "
        "parted by tabs or commas. An original may be any span, and # starts a comment. Repeatable.",
    ),
    learned_option(
        "A folder from argot-learn. Readability is judged in your texts' language, and what your users write is "
        "preferred, as the kind `learned`."
    ),
    click.option(
        "--synonym-source",
        type=click.Choice(list(SYNONYM_SOURCES)),
        default=PerturbSpec.synonym_source,
        show_default=True,
        help="Where synonyms come from: the shipped thesaurus, or the word vectors of the `synonyms` package, from "
        "the binary word2vec file that SYNONYMS_WORD2VEC_BIN_MODEL_ZH_CN names. Those choose from a longer list, most "
        "of which is unchecked: read the results.",
    ),
)
