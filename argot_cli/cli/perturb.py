"""argot-perturb."""

from collections.abc import Iterator
from dataclasses import replace
from typing import TYPE_CHECKING

import click

from argot_cli.cli.app import command
from argot_cli.cli.options.filter import terms_option
from argot_cli.cli.options.perturb import perturb_options
from argot_cli.cli.options.records import input_options, jobs_option, segmenter_options
from argot_cli.constraints.spec import PerturbSpec
from argot_cli.errors import RecordError, UsageError
from argot_cli.language.segmentation import SegmenterSpec, words_of
from argot_cli.records.entry import Entry
from argot_cli.records.fields import set_derived
from argot_cli.records.specs import InputSpec
from argot_cli.search.settings import DEFAULT_RATE, MOST_SPELLINGS, MOST_VARIANTS

if TYPE_CHECKING:
    from argot_cli.search.spellings import Spelling


@command(
    "argot-perturb",
    ("See how one text could be disguised", "echo 酒店的服务太差了 | argot-perturb --format lines"),
    (
        "Veto a candidate before the attack",
        "argot-perturb reviews.jsonl | jq -c 'del(.words[].candidates[] | select(.text == \"福务\"))' \\\n"
        "  | argot-attack --victim demo",
    ),
    ("Write three variants of each text to train on", "argot-perturb --variants 3 --rate 0.15 --kinds all train.jsonl"),
    (
        "List spellings to add to a blocklist, less those that hit your clean text",
        "argot-perturb --terms terms.txt --spellings 50 --plain clean.jsonl > spellings.txt",
    ),
)
@input_options
@perturb_options
@click.option(
    "--variants",
    metavar="N",
    type=click.IntRange(1, MOST_VARIANTS),
    help="Write N disguised records for each input, with its label, instead of listing candidates.",
)
@click.option(
    "--rate",
    metavar="SHARE",
    type=click.FloatRange(0, 1, min_open=True),
    help="The share of its characters that a variant changes, as far as it stays readable; at least one edit. "
    f"[default: {DEFAULT_RATE}]",
)
@click.option(
    "--seed", metavar="N", default=0, show_default=True, help="The same seed and text give the same variants."
)
@click.option(
    "--spellings",
    metavar="N",
    type=click.IntRange(1, MOST_SPELLINGS),
    help="Write up to N spellings of each of the --terms, the likeliest first. The input is then your clean text.",
)
@terms_option("With --spellings, your blocklist")
@click.option("--plain", is_flag=True, help="With --spellings, write one a line, as a blocklist takes them.")
@segmenter_options
@jobs_option
def main(
    source: InputSpec,
    perturbing: PerturbSpec,
    variants: int | None,
    rate: float | None,
    seed: int,
    spellings: int | None,
    terms: tuple[str, ...],
    plain: bool,
    segmenting: SegmenterSpec,
    jobs: int,
) -> None:
    """List the readable disguises of each word.

    Reads records from FILES or standard input, and adds `candidates` to each of their `words`: a list of
    {text, kind, similarity}, most similar first. Those that a reader would take for something else are left out.
    Edits that span several words go in the record's own `candidates`, with `start` and `end`. It needs no victim.

    With --variants it writes disguised records instead. Each has the new `text`, and `variant`: {index, original,
    edits}.

    With --spellings it writes {text, term, rank, probability, edits} for each spelling of a term that is worth listing.
    Ordinary words are left out, and so is whatever occurs in the input.
    """
    if rate is not None and (variants is None or not rate > 0):
        raise UsageError("--rate takes a share above 0, and goes with --variants N")
    if spellings or terms or plain:
        if not (spellings and terms) or variants:
            raise UsageError(
                "--spellings N and --terms FILE go together, with or without --plain, and not with --variants"
            )
        from argot_cli.api.blocklists import spelling_maker
        from argot_cli.records.input.reader import read_entries

        clean = read_entries(replace(source, allow_surrogates=True))
        _write_spellings(spelling_maker(spellings, clean, perturbing, segmenting).spellings(terms, jobs), plain)
        return

    from argot_cli.constraints.candidate_fields import add_candidates
    from argot_cli.records.output.pipeline import run_batch_filter
    from argot_cli.search.variants import VariantMaker

    perturber, segmenter = perturbing.load(), segmenting.load()

    def list_candidates(entries: list[Entry]) -> Iterator[Entry]:
        texts = []
        for entry in (entry for entry in entries if entry.error is None):
            try:
                words = words_of(entry.fields, entry.text, segmenter)
                texts.append(perturber.prepare(entry.text, words, entry.fields.get("candidates")))
                set_derived(entry.fields, "words", words)
            except RecordError as error:
                entry.error = str(error)
        candidates = perturber.candidate_sets(texts)
        for entry in entries:
            if entry.error is None:
                spans = add_candidates(entry.fields["words"], next(candidates))
                if spans or "candidates" in entry.fields:
                    set_derived(entry.fields, "candidates", spans)
            yield entry
            # It has been written now, and the candidates of a whole batch would take 100 MB.
            entry.fields.clear()

    if variants:
        maker = VariantMaker(perturber, segmenter, variants, rate or DEFAULT_RATE, seed)
        run_batch_filter(source, maker.records, jobs, maker.batch_characters)
    else:
        run_batch_filter(source, list_candidates, jobs)


def _write_spellings(found: Iterator[Spelling], plain: bool) -> None:
    from argot_cli.records import codec
    from argot_cli.records.output.delivery import standard_output

    with standard_output() as out:
        if plain:
            written: set[str] = set()
            for spelling in found:
                # Terms that sound alike share spellings.
                if spelling.text not in written:
                    written.add(spelling.text)
                    out.write(f"{spelling.text}\n".encode())
        else:
            out.writelines(codec.dumps(spelling.to_record()) for spelling in found)
