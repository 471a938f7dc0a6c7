"""Check argot-eval on the arena: `python -m tools.report.arena ARENA`. Exits 1 if a check fails."""

import itertools
import json
import shlex
import subprocess
import sys
import tempfile
from pathlib import Path
from typing import Any

_TEXTS = 200
_SEEDS = range(5)
_VICTIMS = ("reviews-char-cnn", "reviews-word-cnn")
_BUDGET = ("--within-perturbation", "0.1", "--within-queries", "50")


def _json_of(*command: object) -> dict[str, Any]:
    done = subprocess.run(list(map(str, command)), stdout=subprocess.PIPE, check=False)
    if done.returncode not in (0, 3):
        sys.exit(f"{command[0]} ended with status {done.returncode}")
    return dict(json.loads(done.stdout))


def agrees_with_referee(arena: Path, scratch: Path, victim: str, *options: str) -> bool:
    kept = scratch / "refereed.jsonl"
    theirs = _json_of(sys.executable, arena / "referee", victim, "-n", _TEXTS, "--keep", kept, *options)
    result = _json_of("argot-eval", "--json", "--within-perturbation", "0.15", kept)
    ours = {
        "texts": result["attacked"],
        "success": round(result["success_rate"], 4),
        "success_within_15": round(result["success_within_budget"]["rate"], 4),
        "perturbation": round(result["perturbation"], 4),
        "queries": round(result["queries"], 1),
        "kinds": {share["kind"]: share["edits"] for share in result["kinds"]},
    }
    differences = {name: (figure, theirs[name]) for name, figure in ours.items() if figure != theirs[name]}
    print(victim, *options, f"differs: {differences}" if differences else f"agrees: {ours}")
    return not differences


def scan(arena: Path, corpus: Path, victim: str, *options: str) -> Path:
    """Attack, and leave the result beside the records, as a baseline."""
    records = corpus.with_name("-".join((victim, *options)) + ".jsonl")
    serve = "cmd:" + shlex.join([sys.executable, str(arena / "serve"), victim])
    attack = ["argot-attack", "--victim", serve, "--max-queries", "200", "--output", str(records), *options]
    subprocess.run([*attack, str(corpus)], check=True)
    result = _json_of("argot-eval", "--json", *_BUDGET, records)
    records.with_suffix(".json").write_text(json.dumps(result), encoding="utf-8")
    print(records.stem, f"{result['success_within_budget']['rate']:.3f}", result["median_cost"])
    return records


def alarms(title: str, pairs: list[tuple[Path, Path]], *options: str) -> int:
    verdicts = [
        _json_of("argot-eval", "--json", *_BUDGET, "--baseline", before.with_suffix(".json"), after, *options)[
            "verdict"
        ]
        for before, after in pairs
    ]
    print(f"{title}: the gate fired in {verdicts.count('failed')} of {len(pairs)}")
    return verdicts.count("failed")


def gate_tells_models_from_seeds(arena: Path, scratch: Path) -> bool:
    corpus = scratch / "corpus"
    corpus.write_bytes(b"".join((arena / "data" / "reviews.bench.jsonl").read_bytes().splitlines(True)[:_TEXTS]))
    runs = [[scan(arena, corpus, victim, f"--seed={seed}") for seed in _SEEDS] for victim in _VICTIMS]
    defended = [scan(arena, corpus, victim, "--restore") for victim in _VICTIMS]
    reruns = [pair for seeds in runs for pair in itertools.permutations(seeds, 2)]
    weakened = [(hardier, weaker) for hardier, seeds in zip(defended, runs, strict=True) for weaker in seeds]
    false_alarms = alarms("one victim, another seed", reruns)
    false_alarms += alarms("argot-restore added", [(weaker, hardier) for hardier, weaker in weakened])
    return alarms("argot-restore taken away", weakened) == len(weakened) and not false_alarms


def main(arena: Path) -> bool:
    with tempfile.TemporaryDirectory() as folder:
        scratch = Path(folder)
        return all(
            [
                agrees_with_referee(arena, scratch, "reviews-char-cnn"),
                agrees_with_referee(arena, scratch, "titles-char-cnn", "--targeted"),
                gate_tells_models_from_seeds(arena, scratch),
            ]
        )


if __name__ == "__main__":
    sys.exit(not main(Path(sys.argv[1])))
