"""The options that say how records are read, written and cut into words."""

import codecs
import io
from pathlib import Path
from typing import Any

import click

from argot_cli.cli.app import option_group
from argot_cli.language.segmentation import ENGINES, SegmenterSpec
from argot_cli.records.specs import FORMATS, MAX_TEXT, STDIN, InputSpec, OutputSpec


def _checked_encoding(ctx: click.Context, parameter: click.Parameter, name: str) -> str:
    try:
        io.TextIOWrapper(io.BytesIO(), name)
    except LookupError:
        raise click.BadParameter(f"{name!r} is not a text encoding; try utf-8, gb18030, big5 or utf-16") from None
    return codecs.lookup(name).name


def _input_spec(**options: Any) -> InputSpec:
    import csv

    # The limit holds for the whole process, so the commands raise it and the library does not.
    csv.field_size_limit(10 * MAX_TEXT)
    return InputSpec(**options)


def _output_spec(path: Path | None, resume: bool, force: bool, sample: int | None) -> OutputSpec:
    from argot_cli.records.files import is_stream

    if str(path) == STDIN:
        path = None
    if path is None and (resume or force):
        raise click.UsageError(f"{'--resume' if resume else '--force'} needs --output FILE")
    if resume and path is not None and is_stream(path):
        raise click.UsageError(f"--resume needs a file, and {path} is a pipe or a device")
    if resume and force:
        raise click.UsageError("--resume keeps the output and --force discards it: give one of them")
    if path is not None and path.suffix == ".gz":
        raise click.UsageError("--output is plain JSON Lines, so that it can be resumed: gzip it afterwards")
    return OutputSpec(path, resume, force, sample)


files_argument = click.argument("files", nargs=-1, type=click.Path(exists=True, dir_okay=False, allow_dash=True))

input_options = option_group(
    "source",
    _input_spec,
    files_argument,
    click.option(
        "--format",
        type=click.Choice(FORMATS),
        help="The input's format. By default .csv, .tsv, .xlsx and .txt (a text a line) go by their extension, and"
        " anything else is JSON Lines. All but .xlsx may be gzipped.",
    ),
    click.option(
        "--sheet",
        "sheets",
        metavar="NAME",
        multiple=True,
        help="The workbook's sheet to read. By default, the one that has the text's column. Repeatable.",
    ),
    click.option(
        "--encoding",
        metavar="NAME",
        default="utf-8",
        show_default=True,
        callback=_checked_encoding,
        help="The input's encoding: gb18030 reads what Chinese Excel saves. Output is always UTF-8.",
    ),
    click.option(
        "--text-field",
        metavar="NAME",
        default="text",
        show_default=True,
        help="The field or column that holds the text, or a dotted path such as attack.text. It is copied to `text`.",
    ),
    click.option(
        "--label-field",
        metavar="NAME",
        help="The field, column or dotted path that holds the true label. It is copied to `label`.",
    ),
)

output_options = option_group(
    "output",
    _output_spec,
    click.option(
        "--output",
        "-o",
        "path",
        type=click.Path(dir_okay=False, writable=True, path_type=Path),
        help="Write to this file, which --resume can continue, and not to standard output.",
    ),
    click.option(
        "--resume",
        is_flag=True,
        help="Continue the --output file: keep its finished records, and retry those that ended in an error.",
    ),
    click.option("--force", is_flag=True, help="Overwrite an existing --output file, once the first result is in."),
    click.option(
        "--sample",
        metavar="N",
        type=click.IntRange(min=1),
        help="Take N records from across the whole input, drawn by --seed, in their order. They are held in memory.",
    ),
)

segmenter_options = option_group(
    "segmenting",
    SegmenterSpec,
    click.option(
        "--segmenter",
        "engine",
        type=click.Choice(ENGINES),
        default=ENGINES[0],
        show_default=True,
        help="What cuts texts into words: rjieba is jieba's much faster port, and jieba gives its exact tokens.",
    ),
    click.option(
        "--user-dict",
        type=click.Path(exists=True, dir_okay=False, path_type=Path),
        help="Extra words, one a line in UTF-8, each with an optional frequency and tag, as jieba takes them.",
    ),
)

jobs_option = click.option(
    "--jobs",
    "-j",
    metavar="N",
    type=click.IntRange(0, 256),
    default=0,
    help="How many processes share the work; the output is the same for any number. 0, the default, takes up to four"
    " cores for large files, and one for a pipe.",
)
