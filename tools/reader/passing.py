"""The share of real posts whose disguises pass the whole-text limit: `python -m tools.reader.passing ARENA`.

It reads the even lines of posted.jsonl. A substitution that Argot cannot propose counts as the post's mean one.
"""

import json
import sys
from pathlib import Path
from statistics import fmean

from argot_cli.constraints.readability.combined import AS_A_DISGUISE, text_readability
from argot_cli.constraints.spec import DEFAULT_MIN_READABILITY, PerturbSpec
from argot_cli.language.segmentation import cut_words, load_segmenter
from tools.reader.described import posted_edits


def main(arena: Path) -> None:
    perturber, segmenter = PerturbSpec(("all",), min_readability=0).load(), load_segmenter()
    efforts = []
    for record in map(json.loads, (arena / "data" / "posted.jsonl").read_bytes().splitlines()[::2]):
        text = record["original"]
        candidates = perturber.candidates(text, cut_words(text, segmenter))
        rows = {candidates.edit(row)[:3]: row for row in range(len(candidates))}
        if edits := list(posted_edits(record, rows)):
            matched = sum(edit.end - edit.start for edit in edits) / sum(len(plain) for *_, plain in record["spans"])
            effort = perturber.selector(text, candidates).total_effort(rows[edit[:3]] for edit in edits)
            efforts.append((effort, effort / matched, len(text)))
    print(f"{len(efforts)} posts; weight, share by the matched substitutions alone, share by all")
    for weight in sorted({1, 0.04, 0.02, 0.01, 0.005, 0.002, AS_A_DISGUISE}):
        shares = (
            fmean(text_readability(each[column], each[2], weight) >= DEFAULT_MIN_READABILITY for each in efforts)
            for column in (0, 1)
        )
        print(weight, *(f"{share:.0%}" for share in shares))


if __name__ == "__main__":
    main(Path(sys.argv[1]))
