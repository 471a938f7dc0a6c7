"""argot-train."""

import atexit
import gc
from pathlib import Path
from typing import TYPE_CHECKING, Any

import click
from click.core import ParameterSource

from argot_cli.cli.app import Decorator, NumberRange, command, option_group
from argot_cli.cli.options.perturb import perturb_options
from argot_cli.cli.options.records import input_options
from argot_cli.cli.options.victim import label_map_option
from argot_cli.constraints.spec import PerturbSpec
from argot_cli.records.specs import InputSpec
from argot_cli.train.recipe import (
    ADVERSARIES,
    BASE_ONLY,
    FEWEST_STEPS,
    FINE_TUNING,
    FROM_NOTHING,
    MOST_DIMENSIONS,
    NETWORKS,
    SMALL_ONLY,
    UNITS,
    Recipe,
)

if TYPE_CHECKING:
    from argot_cli.victims.labels import LabelMap

_COUNT = click.IntRange(1, 1_000_000)


def _setting(flag: str, kind: Any, help: str, metavar: str | None = None) -> Decorator:
    default = getattr(Recipe, flag.removeprefix("--").replace("-", "_"))
    return click.option(flag, type=kind, metavar=metavar, default=default, show_default=True, help=help)


def _parse_base(_context: click.Context, _option: click.Parameter, address: str | None) -> str | None:
    from argot_cli.victims.process.commands import hub_name_or_folder

    if address is None:
        return None
    scheme, _, name = address.partition(":")
    if scheme != "hf" or not name:
        raise click.BadParameter("write it as hf:MODEL, with a name on the Hugging Face hub or a folder")
    return hub_name_or_folder(name)


def _refuse_unused(recipe: Recipe, perturbing: PerturbSpec) -> None:
    if perturbing != PerturbSpec() and not recipe.adversarial:
        raise click.UsageError("the options that choose disguises need --adversarial")
    names, reason = (SMALL_ONLY, "is for the small networks, not for") if recipe.base else (BASE_ONLY, "needs")
    for name in names:
        if click.get_current_context().get_parameter_source(name) is not ParameterSource.DEFAULT:
            raise click.UsageError(f"--{name} {reason} --base hf:MODEL")


recipe_options = option_group(
    "recipe",
    Recipe,
    click.option(
        "--base",
        metavar="hf:MODEL",
        callback=_parse_base,
        help="Fine-tune this transformer, a hub name or a folder, in place of training a small network. A classifier "
        "keeps its head and labels.",
    ),
    _setting("--layers", _COUNT, "Keep only the first N layers of --base: quicker to train and to run.", "N"),
    _setting("--unit", click.Choice(UNITS), "What the model reads: characters, or words."),
    _setting("--network", click.Choice(NETWORKS), "Convolutions over 1, 3 and 5 tokens, or an LSTM."),
    _setting(
        "--dimensions", click.IntRange(1, MOST_DIMENSIONS), "The size of an embedding. --vectors brings its own.", "N"
    ),
    _setting(
        "--width", click.IntRange(1, MOST_DIMENSIONS), "The filters of each convolution, or the LSTM's units.", "N"
    ),
    click.option(
        "--vectors",
        type=click.Path(exists=True, dir_okay=False, path_type=Path),
        help="Start from these word2vec vectors: text, or binary if named .bin; either may be .gz or .bz2.",
    ),
    click.option("--pinyin", is_flag=True, help="Add an embedding of each character's sound."),
    click.option("--glyph", is_flag=True, help="Add an embedding of each character's shape."),
    _setting(
        "--adversarial",
        click.Choice(ADVERSARIES),
        "Learn each text disguised as well, afresh in every pass: with random edits, or with those that hurt most.",
    ),
    _setting("--adversarial-rate", NumberRange(0, 1), "How much of a text those edits change.", "SHARE"),
    _setting(
        "--adversarial-weight",
        NumberRange(0, 100),
        "How much it counts that a disguised text scores as its original. More is more robust, and less accurate.",
        "W",
    ),
    _setting(
        "--epochs",
        _COUNT,
        f"The passes over the texts: {FROM_NOTHING.epochs}, or as many as give a small corpus {FEWEST_STEPS} steps.",
        "N",
    ),
    _setting(
        "--batch-size",
        _COUNT,
        f"The texts in one step: {FROM_NOTHING.batch_size}, or {FINE_TUNING.batch_size} with --base.",
        "N",
    ),
    _setting(
        "--learning-rate",
        NumberRange(0, 1, min_open=True),
        f"The peak learning rate: {FROM_NOTHING.learning_rate}, or {FINE_TUNING.learning_rate:.5f} with --base.",
        "RATE",
    ),
    _setting("--max-length", _COUNT, "Learn from a text's first N characters. The model still reads more.", "N"),
    _setting("--validation", NumberRange(0, 0.5), "The share of texts held out to measure accuracy.", "SHARE"),
    _setting(
        "--seed", click.IntRange(0, 2**32 - 1), "On a CPU, the same seed, data and machine give the same model.", "N"
    ),
    _setting(
        "--device",
        click.STRING,
        "Where PyTorch trains: cpu, cuda, cuda:1, mps. By default the CPU; with --base, any accelerator.",
        "NAME",
    ),
)


@command(
    "argot-train",
    ("Train a character CNN", "argot-train --output model reviews.jsonl"),
    ("Train a hardened one", "argot-train --output hardened --pinyin --glyph --adversarial attacks reviews.jsonl"),
    (
        "Harden your own transformer",
        "argot-train -o hardened --base hf:./my-bert --pinyin --glyph --adversarial attacks comments.jsonl",
    ),
    (
        "Train a word LSTM from pretrained vectors",
        "argot-train -o model --unit word --network lstm --vectors zh.vec reviews.jsonl",
    ),
)
@input_options
@click.option(
    "--output",
    "-o",
    metavar="FOLDER",
    required=True,
    type=click.Path(file_okay=False, path_type=Path),
    help="The model folder to write, for --victim onnx:FOLDER, or with --base for --victim hf:FOLDER.",
)
@click.option("--force", is_flag=True, help="Replace the model in that folder. Its other files stay.")
@label_map_option
@recipe_options
@perturb_options
def main(
    source: InputSpec, output: Path, force: bool, label_map: LabelMap, recipe: Recipe, perturbing: PerturbSpec
) -> None:
    """Train a classifier, plain or hardened.

    Reads labelled records from FILES or standard input, and writes a model folder: a small network that runs without
    PyTorch, or with --base a fine-tuned transformer. Prints one JSON object with the accuracy on held-out texts. Needs
    Argot's extra `train`, or with --base `huggingface`.
    """
    from argot_cli.records.codec import dumps
    from argot_cli.train import require_extra
    from argot_cli.train.corpus import read_examples
    from argot_cli.train.folder import check_destination, write_folder

    # PyTorch's compiler prints a page about leaks if its objects are not collected at exit.
    atexit.unregister(gc.freeze)
    _refuse_unused(recipe, perturbing)
    require_extra(bool(recipe.base))
    check_destination(output, bool(recipe.base), force)
    examples = read_examples(source, label_map.translate)

    from argot_cli.train.trainer import train

    summary, files = train(examples, recipe, perturbing)
    write_folder(output, files)
    click.echo(dumps(summary), nl=False)
