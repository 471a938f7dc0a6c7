"""--language zh: the catalogue is whole, and leaves no English in what people read."""

import json
import re
import string
from concurrent.futures import ThreadPoolExecutor
from threading import Barrier

import pytest
from wcwidth import wcswidth

from argot_cli import UsageError, evaluate
from argot_cli.transformations.kinds import CLASSES
from tests.commands import run
from tests.report.records import SETTINGS, TEXT, as_run, flipped, marked, save, varied
from tests.report.scans import NEW, OLD, scan
from tools.report import messages

# Commands, options, file names, keys, the names of settings, and what these tests' records hold.
NOT_PROSE = re.compile(
    r"`[^`]*`|--[a-z-]+|argot-[a-z]+|\S+\.md|hf:MODEL|\w+_\w+|[0-9a-f]{8,}|\b(?:p|Argot|JavaScript|"
    r"demo|old|new|spam|safe|negative|positive|victim|shop|hotel|out of queries|no disguise was sent)\b",
    re.ASCII,
)


def placeholders(text):
    fields = {field[1:3] for field in string.Formatter().parse(text) if field[1] is not None}
    return fields, set(re.findall(r"--[a-z-]+|`[^`]+`", text))


@pytest.mark.parametrize("language", messages.TRANSLATED)
def test_the_catalogue_matches_the_code(language):
    wanted, catalogue = messages.marked(), messages.catalogue(language)
    keys = [{(entry.context, entry.id) for entry in entries if entry.id} for entries in (wanted, catalogue)]
    assert keys[0] == keys[1], "run make messages"
    assert not catalogue.obsolete
    for entry in catalogue:
        if entry.id:
            english, translation = (entry.id[1], entry.string[0]) if entry.pluralizable else (entry.id, entry.string)
            assert (english, bool(translation), entry.fuzzy) == (english, True, False)
            assert placeholders(translation) == placeholders(english), english


def reports(tmp_path):
    baseline = tmp_path / "baseline.json"
    baseline.write_text(json.dumps(evaluate(NEW).to_dict()), encoding="utf-8")
    kinds = [marked(flipped(f"{TEXT}{at}", [(9, 10, "查", kind)]), kind=kind) for at, kind in enumerate(CLASSES)]
    nights = [*scan("ffhs", date="2027-01-01"), *scan("fhhp", date="2027-01-02")]
    yield as_run(list(varied(60, labels="甲乙丙"))), {"by": "shop", "max_success_rate": 0.2, "within_queries": 9}
    yield scan("ffhmusp"), {"min_recall": 0.5, "max_false_positive_rate": 0.1}
    yield NEW, {"compare": OLD}
    yield OLD, {"baseline": baseline}
    yield nights, {"trend": True}
    yield as_run(kinds, per_kind=True, kinds=list(CLASSES)), {}
    yield as_run([flipped(), flipped(queries=50)]), {"victim": "demo", "within_queries": 9}
    yield as_run([flipped(label="flagged", to="unflagged")]), {}
    yield OLD[:-1], {}
    yield [], {}


def test_no_english_is_left(tmp_path):
    left = set()
    for records, options in reports(tmp_path):
        evaluate(records, language="zh", html=tmp_path / "page.html", markdown=tmp_path / "report.md", **options)
        page, markdown = ((tmp_path / name).read_text(encoding="utf-8") for name in ("page.html", "report.md"))
        assert '<html lang="zh-Hans">' in page
        data = json.loads(re.search(r'type="application/json">(.*)</script>', page)[1])
        scripted = [*data["messages"].values(), *(example["facts"] for example in data["examples"])]
        labels = re.findall(r'(?:aria-label|placeholder|data-text)="([^"]*)"', page)
        page = re.sub(r'<(style|script)\b.*?</\1>|<dl class="settings">.*?</dl>', "", page, flags=re.DOTALL)
        text = re.sub(r"<[^<>]*>|&\w+;|\{\w+\}", " ", " ".join([page, markdown, *scripted, *labels]))
        left |= set(re.findall("[A-Za-z]+", NOT_PROSE.sub(" ", text)))
    assert " ".join(sorted(left)) == ""


def test_the_summary_is_chinese_and_its_columns_align(tmp_path):
    summary = run("argot-eval", "--language", "zh", "--compare", save(tmp_path / "old", OLD), stdin=NEW).stdout
    *sections, signature = summary.split("\n\n")
    assert SETTINGS["tables"] in signature
    assert re.findall("[A-Za-z]+", NOT_PROSE.sub(" ", " ".join(sections))) == []
    _, *lines = next(section for section in sections if section.startswith("按类别")).splitlines()
    assert len(lines) == 2
    assert len(set(map(wcswidth, lines))) == 1


def test_machines_get_the_same_keys_and_figures(tmp_path):
    results, gauges = {}, {}
    for language in ("en", "zh"):
        results[language] = evaluate(OLD, language=language, prometheus=tmp_path / "a.prom", min_recall=1).to_dict()
        gauges[language] = [
            line for line in (tmp_path / "a.prom").read_bytes().splitlines() if b"timestamp" not in line
        ]
        for check in results[language]["checks"]:
            assert check.pop("message").isascii() == (language == "en")
    assert (results["en"], gauges["en"]) == (results["zh"], gauges["zh"])


def test_threads_keep_their_own_language():
    together = Barrier(2, timeout=60)

    def records():
        together.wait()
        yield from OLD
        together.wait()

    with ThreadPoolExecutor() as pool:
        english, chinese = pool.map(lambda language: evaluate(records(), language=language, min_recall=1), ["en", "zh"])
    assert "under the minimum" in english.problems[0]
    assert "低于下限" in chinese.problems[0]
    assert "未通过" in chinese._repr_markdown_()
    with pytest.raises(UsageError, match="language must be one of en, zh"):
        evaluate(OLD, language="fr")
