"""What each defence is worth against fresh attacks on the defended whole."""

from argot_cli.defence.restore import Restorer
from argot_cli.victims.onnx import Model
from argot_cli.victims.onnx_folder import read_folder
from tools.paper.lab import Lab, read_records
from tools.paper.markdown import percent, success, table

DEFENCES = {
    "none": ("char-cnn", ""),
    "training": ("char-cnn-hardened", ""),
    "restoring": ("char-cnn", "--restore"),
    "both": ("char-cnn-hardened", "--restore"),
}
LIMITED = "--max-perturbation 0.15 --max-queries 200"
THOROUGH = "--max-perturbation 0.15 --max-queries 2000 --effort thorough"


def hardening(lab: Lab) -> str:
    rows = []
    for corpus in ("moderation", "reviews"):
        for defence, (network, restore) in DEFENCES.items():
            model = f"{corpus}-{network}"
            scans = [
                lab.scan(model, f"{LIMITED} --sample {lab.texts} {restore}"),
                lab.scan(model, f"{THOROUGH} --sample {lab.thorough_texts} {restore}"),
            ]
            informed = success(lab.scan(model, f"{THOROUGH} {restore}", lab.survivors(model))) if restore else ""
            rows.append((corpus, defence, percent(lab.accuracy(model, restore)), *map(success, scans), informed))
    return table(("corpus", "defence", "accuracy", "200 queries", "thorough, 2,000", "informed, 2,000"), rows)


def other_disguises(lab: Lab) -> str:
    """Against edits that the defences were not built around, on the moderation corpus."""
    records = read_records(lab.arena / "data" / "disguises.jsonl")
    written = [[record[field] for record in records] for field in ("original", "text")]
    restored = list(map(Restorer().restored_texts, written))
    rows = []
    for defence, (network, restore) in DEFENCES.items():
        name = f"moderation-{network}"
        model = Model(*read_folder(lab.model(name)))
        pairs = zip(*(restored if restore else written), strict=True)
        changed = sum(model(original).label != model(disguised).label for original, disguised in pairs)
        options = f"{LIMITED} --sample {lab.thorough_texts} {restore}"
        scans = (lab.scan(name, f"{options} {wider}") for wider in ("--kinds all", "--min-readability 0.3"))
        rows.append((defence, percent(changed / len(records)), *map(success, scans)))
    return table(("defence", "others' disguises", "`--kinds all`", "`--min-readability 0.3`"), rows)
