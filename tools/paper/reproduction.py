"""The paper's tables, beside its own numbers."""

from tools.paper.lab import BERT, Lab, Measures
from tools.paper.markdown import costs, percent, success, table

NEWS_MODELS = {"news-char-cnn": "98.0 / 19.8 / – / 462", "news-word-cnn": "99.4 / 4.8 / – / 167"}
"""With the means of the twenty cells that the paper's Table 1 gives each."""
TABLE_2 = {
    "reviews-char-cnn": ("89", "93.7 / 14 / – / 280"),
    "reviews-word-cnn": ("90", "98.3 / 9 / – / 210"),
    "reviews-char-lstm": ("90", "99.7 / 13 / – / 390"),
    "reviews-word-lstm": ("90", "99.1 / 9 / – / 580"),
}
DEFENCES = {"pinyin": "70.1 → 65.4", "glyph": "80.1 → 77.7"}
LOOSEST = "--max-perturbation 0.45"


def untargeted(lab: Lab, model: str, search: str, options: str = "") -> Measures:
    return lab.scan(model, f"--search {search} {LOOSEST} --sample {lab.texts} {options}")


def targeted(lab: Lab, model: str) -> Measures:
    return lab.scan(model, LOOSEST, lab.news_with_targets())


def table_1(lab: Lab) -> str:
    scans = {model: targeted(lab, model) for model in NEWS_MODELS}
    overall = [
        (model, theirs, percent(lab.accuracy(model)), str(scans[model]["attacked"]), costs(scans[model]))
        for model, theirs in NEWS_MODELS.items()
    ]
    labels = sorted({label for scan in scans.values() for label in scan["by_target"]})

    def cell(model: str, source: str, target: str) -> str:
        measures = scans[model]["by_target"].get(source, {}).get(target)
        if not measures or not measures["attacked"]:
            return ""
        return f"{measures['successes']} of {measures['attacked']} / {percent(measures['perturbation'])}"

    matrix = [
        (source, model.split("-")[1], *(cell(model, source, target) for target in labels))
        for source in labels
        for model in scans
    ]
    first = table(("victim", "the paper", "accuracy", "attacks", "guided search"), overall)
    return f"{first}\n{table(('from', 'CNN', *(f'to {label}' for label in labels)), matrix)}"


def table_2(lab: Lab) -> str:
    rows = [
        (model, *theirs, percent(lab.accuracy(model)), *(costs(untargeted(lab, model, s)) for s in ("paper", "guided")))
        for model, theirs in TABLE_2.items()
    ]
    return table(("victim", "the paper's accuracy", "the paper", "accuracy", "`--search paper`", "guided search"), rows)


def paper_defences(lab: Lab) -> str:
    rows = []
    for kind, theirs in DEFENCES.items():
        models = ("reviews-char-cnn", f"reviews-char-cnn-{kind}")
        accuracies = " → ".join(percent(lab.accuracy(model)) for model in models)
        successes = (
            " → ".join(success(untargeted(lab, model, search, f"--kinds {kind}")) for model in models)
            for search in ("paper", "guided")
        )
        rows.append((f"`--{kind}`", theirs, accuracies, *successes))
    return table(("defence", "the paper", "accuracy", "`--search paper`", "guided search"), rows)


def modern_victim(lab: Lab) -> str:
    names = {"moderation-char-cnn": "character CNN", BERT: f"BERT, {lab.bert_layers} layers"}
    rows = [
        (name, percent(lab.accuracy(model)), costs(untargeted(lab, model, "guided"))) for model, name in names.items()
    ]
    return table(("victim", "accuracy", "guided search"), rows)
