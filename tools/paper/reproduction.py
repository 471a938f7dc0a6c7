"""The paper's tables, beside its own numbers."""

from tools.markdown import percent, table
from tools.paper.cells import costs, success
from tools.paper.experiments import Experiments, Measures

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


def untargeted(experiments: Experiments, model: str, search: str, kinds: str = "paper") -> Measures:
    return experiments.scan(model, f"--search {search} {LOOSEST} --sample {experiments.texts} --kinds {kinds}")


def targeted(experiments: Experiments, model: str) -> Measures:
    return experiments.scan(model, f"{LOOSEST} --kinds paper", experiments.news_with_targets())


def table_1(experiments: Experiments) -> str:
    scans = {model: targeted(experiments, model) for model in NEWS_MODELS}
    overall = [
        (model, theirs, percent(experiments.accuracy(model)), str(scans[model]["attacked"]), costs(scans[model]))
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


def table_2(experiments: Experiments) -> str:
    rows = [
        (
            model,
            *theirs,
            percent(experiments.accuracy(model)),
            *(costs(untargeted(experiments, model, s)) for s in ("paper", "guided")),
        )
        for model, theirs in TABLE_2.items()
    ]
    return table(("victim", "the paper's accuracy", "the paper", "accuracy", "`--search paper`", "guided search"), rows)


def paper_defences(experiments: Experiments) -> str:
    rows = []
    for kind, theirs in DEFENCES.items():
        models = ("reviews-char-cnn", f"reviews-char-cnn-{kind}")
        accuracies = " → ".join(percent(experiments.accuracy(model)) for model in models)
        successes = (
            " → ".join(success(untargeted(experiments, model, search, kind)) for model in models)
            for search in ("paper", "guided")
        )
        rows.append((f"`--{kind}`", theirs, accuracies, *successes))
    return table(("defence", "the paper", "accuracy", "`--search paper`", "guided search"), rows)
