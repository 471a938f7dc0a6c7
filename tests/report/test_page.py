import os
import re
import subprocess

import pytest

from tests.commands import run
from tests.report.records import HOSTILE, as_run, flipped, held, hostile_run, marked, save, varied
from tests.report.scans import NEW, OLD, scan
from tools.report.browser import MISSING, chromium, find_chromium

pytestmark = pytest.mark.skipif(not find_chromium() and os.environ.get("CI") != "true", reason=MISSING)

RECORDS = as_run(
    [
        flipped("服务太差，不会再来", [(3, 4, "查", "pinyin")], id="A-1", queries=9),
        flipped("非常失望，服务也慢", [(3, 4, "忘", "pinyin"), (5, 7, "务服", "shuffle")], queries=3),
        flipped("位置很好，服务周到", [(3, 4, "女子", "split")], "positive", "negative"),
        held(),
    ]
)


@pytest.fixture(scope="module")
def browser():
    with chromium() as opened:
        yield opened


@pytest.fixture
def open_page(browser, tmp_path):
    """Opens a report offline, and fails the test on any request, dialog, error or breach of the page's policy."""
    surprises = []
    path = tmp_path / "report.html"

    def open_report(records, *options, status=0, width=1280):
        run("argot-eval", "--html", path, *options, stdin=records, status=status)
        page = context.new_page()
        page.set_viewport_size({"width": width, "height": 800})
        page.on("request", lambda request: request.url.startswith(path.as_uri()) or surprises.append(request.url))
        for event in ("console", "pageerror", "dialog"):
            page.on(event, lambda surprise: surprises.append(surprise))
        page.goto(path.as_uri())
        return page

    with browser.new_context(offline=True, permissions=["clipboard-read"]) as context:
        yield open_report
    assert surprises == []


def marks(page):
    return [card.locator("mark").all_text_contents() for card in page.locator("#list li").all()]


def test_the_verdict_comes_first_and_the_charts_follow(open_page):
    page = open_page(RECORDS, "--max-success-rate", "0.2", "--within-queries", "5", status=3)
    assert page.text_content("#verdict") == "Failed"
    assert (
        page.text_content("h1")
        == "With a few characters disguised, 2 of 4 texts fooled the classifier within 5 queries."
    )
    assert "past the maximum of 20%" in page.locator(".checks li").first.text_content()
    tops = [page.locator(part).bounding_box()["y"] for part in ("#verdict", "#charts", "#weak-spots", "#examples")]
    assert tops == sorted(tops)

    chart = page.locator("figure").last
    assert chart.locator("output").text_content() == "50.0% within 5 queries"
    chart.locator(".plot").hover(position={"x": chart.locator(".plot").bounding_box()["width"] - 1, "y": 50})
    assert chart.locator("output").text_content() == "75.0% within 200 queries"


def test_the_clearest_flip_opens_the_page(open_page):
    sure = flipped("早餐太差了", [(3, 4, "茶", "pinyin")])
    sure["attack"] |= {"scores": {"positive": 0.99}, "readability": 1}
    sure["attack"]["original"]["scores"] = {"negative": 0.98}
    records = [*RECORDS, *as_run([sure])]
    page = open_page(records)
    shown = "A clear example negative 98.0% 早餐太差了 The same, disguised positive 99.0% 早餐太茶了"
    assert page.text_content("#featured").split() == shown.split()
    assert "negative 98.0% → positive 99.0%" in page.text_content("#list")
    assert "早餐太" not in open_page(records, "--page-examples", "0").content()


def test_examples_are_searched_filtered_and_sorted(open_page):
    page = open_page(RECORDS)
    colours = page.locator("#list mark").evaluate_all("marks => marks.map(mark => getComputedStyle(mark).borderColor)")
    assert (len(colours), len(set(colours))) == (4, 3)
    page.select_option("#order", "queries")
    assert marks(page) == [["忘", "务服"], ["女子"], ["查"]]
    for search in ("太差", "太查", "a-1", "服务 再来"):
        page.fill("#search", search)
        assert marks(page) == [["查"]]
    page.fill("#search", "")
    page.select_option("#kind", "shuffle")
    assert marks(page) == [["忘", "务服"]]
    page.select_option("#class", "positive")
    assert page.text_content("#count") == "0 of 3 examples match; showing 0"


def test_a_weak_word_leads_to_the_flips_that_edit_it(open_page):
    page = open_page(RECORDS)
    page.fill("#search", "位置")
    page.click("button[data-from='服务']:not([data-to])")
    assert marks(page) == [["忘", "务服"]]
    page.click("button[data-to='女子']")
    assert marks(page) == [["女子"]]
    page.click("#spot")
    assert len(marks(page)) == 3


def test_replayed_examples_are_filtered_by_their_fate(open_page):
    page = open_page(RECORDS, "--victim", "demo")
    assert "saved attacks still work" in page.text_content("h1")
    shown = 0
    for state in ("still_works", "fixed", "original_wrong"):
        page.select_option("#replay-state", state)
        shown += len(marks(page))
    assert shown == 3


def test_users_text_stays_text_and_fits_a_phone(open_page):
    page = open_page(hostile_run(), "--by", "shop", status=1, width=360)
    assert (page.locator("script").count(), page.locator("img, a[href^=http]").count()) == (2, 0)
    assert len(marks(page)) == 6
    for text in (HOSTILE[0], HOSTILE[2], "‹U+202E›"):
        assert text in page.text_content("#list")
        assert text in page.text_content("header")
    assert page.evaluate("document.documentElement.scrollWidth") == 360


def test_a_large_run_makes_a_small_page(open_page):
    page = open_page(as_run(list(varied(4000, labels="甲乙丙"))), width=360)
    assert "A random sample of 2,000 of" in page.text_content("#examples .lead")
    assert page.locator("*").count() < 2000
    assert page.locator(".heat").count() == 6
    assert page.evaluate("document.documentElement.scrollWidth") == 360
    page.click("#more")
    assert page.locator("#list li").count() == 24


@pytest.mark.parametrize(
    ("records", "status", "verdict"), [("", 1, "Not to be trusted"), (as_run([held()]), 0, "No gate set")]
)
def test_a_page_with_no_flips(open_page, records, status, verdict):
    page = open_page(records, status=status)
    assert page.text_content("#verdict") == verdict
    assert page.locator("#examples, #weak-spots").count() == 0


def clipboard(page):
    return page.evaluate("navigator.clipboard.readText()")


@pytest.mark.parametrize(
    "text",
    [
        "服务太差，不会再来，太差了",
        "服务太差 \n\t不会\u200b再来\u202e<b>太差了",
        "服务太差" + "，房间很小😀" * 150 + "太差了",
    ],
    ids=["plain", "invisible", "long"],
)
def test_an_example_is_copied_exactly(open_page, text):
    record = flipped(text, [(3, 4, "查", "pinyin"), (len(text) - 2, len(text) - 1, "羊工", "split")])
    page = open_page(as_run([record]))
    page.click("#list .copy")
    assert (clipboard(page), page.text_content("#list .copy")) == (record["attack"]["text"], "Copied")

    page.click("h1", click_count=3)
    page.keyboard.press("ControlOrMeta+C")
    assert clipboard(page).strip() == page.text_content("h1")
    page.click("#list .text", click_count=3, position={"x": 5, "y": 25})
    page.keyboard.press("ControlOrMeta+C")
    assert clipboard(page) == record["attack"]["text"]


def test_a_long_example_is_folded_until_asked_for(open_page):
    record = flipped("服务太差" + "，房间很小" * 150, [(3, 4, "查", "pinyin")])
    page = open_page(as_run([record]))
    assert page.text_content("#list .gap") == "670 characters folded"
    page.click("#list .unfold")
    assert page.text_content("#list .text") == record["attack"]["text"]


def ten_classes():
    labels = [f"class{number}" for number in range(10)]
    return labels, as_run([flipped(label=one, to=other) for one in labels for other in labels if one != other] * 12)


def test_a_print_holds_what_it_says_and_every_column(open_page, tmp_path):
    labels, records = ten_classes()
    open_page(records).pdf(path=tmp_path / "report.pdf", format="A4")
    text = subprocess.run(["pdftotext", "-layout", tmp_path / "report.pdf", "-"], capture_output=True, text=True).stdout
    assert "Showing 12 of 90 examples" in text
    assert len(re.findall(r"class\d → class\d", text)) == 12
    assert re.search(r"from / to\s+" + r"\s+".join(labels), text)
    assert text.count("12 of 108") == 90
    assert not re.search("Copy|Show more|Scroll sideways", text)


def test_a_wide_table_says_so_and_keeps_its_row_names(open_page):
    page = open_page(ten_classes()[1], width=360)
    panel = page.locator(".panel:has(.matrix)")
    panel.locator(".cue").wait_for()
    name, last = panel.locator("tbody td").first, panel.locator("th").last
    before = name.bounding_box()["x"]
    panel.locator(".scroll").evaluate("frame => frame.scrollTo(9999, 0)")
    assert abs(name.bounding_box()["x"] - before) < 4
    assert last.bounding_box()["x"] < 360
    page.set_viewport_size({"width": 1280, "height": 800})
    panel.locator(".cue").wait_for(state="hidden")


def test_a_word_opens_as_many_flips_as_it_counts(open_page):
    alone, inside = flipped("我不去了", [(1, 2, "步", "pinyin")]), flipped("房间不错", [(2, 3, "步", "pinyin")])
    other_kind = flipped("环境不错", [(2, 3, "步", "dialect")])
    page = open_page(as_run([alone, inside, other_kind]))
    assert page.locator(".spots button").count() == 4
    for spot in page.locator(".spots button").all():
        spot.click()
        assert len(marks(page)) == int(spot.locator(".number").text_content())

    page = open_page(as_run([inside, other_kind]), "--page-examples", "1")
    page.click("button[data-from='不错']")
    assert page.text_content("#sampled") == "It is in 2 flips, and the page's sample holds 1 of them."


def test_filters_follow_the_history_and_can_be_cleared(open_page):
    page = open_page(RECORDS)
    assert page.is_hidden("#clear")
    page.fill("#search", "位置")
    page.focus("button[data-to='查']")
    page.keyboard.press("Enter")
    assert (marks(page), page.evaluate("document.activeElement.id")) == ([["查"]], "examples-title")
    page.keyboard.press("Tab")
    assert page.evaluate("document.activeElement.id") == "search"

    page.go_back()
    page.wait_for_selector("#spot", state="hidden")
    page.click("nav a[href='#method']")
    page.reload()
    assert (page.input_value("#search"), marks(page)) == ("位置", [["女子"]])
    page.goto("about:blank")
    page.go_back()
    assert (page.input_value("#search"), marks(page)) == ("位置", [["女子"]])
    page.click("#clear")
    assert (page.input_value("#search"), len(marks(page)), page.is_hidden("#clear")) == ("", 3, True)


def test_a_replay_shows_the_new_scores_and_what_the_budget_left_out(open_page):
    page = open_page(RECORDS, "--victim", "demo", "--within-queries", "5")
    assert "Not replayed: 1 flip" in page.text_content("header")
    assert len(re.findall(r"Now: \w+ [>\d.]+% → \w+ [>\d.]+%", page.text_content("#list"))) == 2
    page.select_option("#replay-state", "not_replayed")
    assert marks(page) == [["查"]]
    assert "cost more than the budget" in page.text_content("#list")


@pytest.mark.parametrize(
    ("options", "status", "verdict"), [((), 0, "Unfinished run"), (("--min-attacked", "1"), 1, "Not to be trusted")]
)
def test_a_dead_run_is_to_be_run_again(open_page, options, status, verdict):
    page = open_page(RECORDS[:-1], *options, status=status)
    assert page.title().startswith(verdict)
    assert "Run it again" in page.text_content("#next")
    assert "argot-restore" not in page.text_content("#next")


def test_the_first_screen_of_a_phone_leads_to_the_advice(open_page):
    page = open_page(RECORDS, width=360)
    assert page.locator("#to-next").bounding_box()["y"] < 500
    page.click("#to-next")
    assert abs(page.locator("#next").bounding_box()["y"]) < 1


@pytest.mark.parametrize("width", [1280, 375])
def test_a_comparison_overlays_its_curves_and_lists_the_changed_texts(open_page, tmp_path, width):
    page = open_page(NEW, "--compare", save(tmp_path / "old.jsonl", OLD), width=width)
    assert page.inner_text("h1").startswith("The new model is better")
    for plot in page.locator("#comparison .plot").all():
        earlier, later = (line.bounding_box() for line in plot.locator("polyline").all())
        assert earlier["y"] < later["y"] - 100
    assert page.locator("#comparison .plot").count() == 2
    assert page.get_by_role("region", name="Texts that were fixed").locator("tbody tr").count() == 36
    assert page.evaluate("document.documentElement.scrollWidth") <= width


def test_a_trend_draws_only_the_runs_that_can_be_compared(open_page):
    nights = [scan("fh" * day, date=f"2027-01-0{day}", max_queries=50 if day == 2 else 200) for day in (1, 2, 3)]
    page = open_page([record for night in nights for record in night], "--trend")
    dots = page.locator("#runs .plot").last.locator(".dot").all()
    assert [dot.get_attribute("data-text") for dot in dots] == ["2027-01-01: 50.0%", "2027-01-03: 50.0%"]
    assert page.locator("#runs tbody tr").count() == 3


def test_hostile_text_stays_text_in_a_comparison(open_page, tmp_path):
    old = as_run([marked(held(item["text"], item["label"]), kind=HOSTILE[0]) for item in hostile_run()[::3]])
    new = as_run([marked(record, run_name=HOSTILE[0], kind=HOSTILE[0]) for record in hostile_run()[::3]])
    page = open_page(new, "--compare", save(tmp_path / "old.jsonl", old))
    assert HOSTILE[0] in page.inner_text("#comparison")
    assert page.locator("img").count() == 0
