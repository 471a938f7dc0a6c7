"""The manual's links lead somewhere, its options exist, and the two READMEs say the same."""

import re

import pytest

from argot_cli.cli.app import COMMANDS
from tests.commands import ROOT, run
from tools.man.pages import load
from tools.markdown import block
from tools.readme.headline import headlines

READMES = [ROOT / "README.md", ROOT / "README.zh.md"]
MANUAL = sorted([*READMES, *ROOT.glob("docs/*.md")])
PAGES = sorted({*MANUAL, *ROOT.glob("*.md"), *ROOT.glob("share/*.md")})
FENCED = re.compile(r"```\w*\n(.*?)```", re.DOTALL)


def read(page):
    return page.read_text(encoding="utf-8")


def prose(page):
    return FENCED.sub("", read(page))


def links(page):
    return re.findall(r"\]\(([^)\s]+)\)", prose(page))


def anchors(page):
    headings = re.findall(r"^#+ (.+)", prose(page), re.MULTILINE)
    return {re.sub(r"[^\w -]", "", heading.lower()).replace(" ", "-") for heading in headings}


def resolves(link, page):
    name, _, anchor = link.partition("#")
    target = page.parent / name if name else page
    return target.exists() and (not anchor or anchor in anchors(target))


@pytest.mark.parametrize("page", PAGES, ids=lambda page: str(page.relative_to(ROOT)))
def test_links_lead_somewhere(page):
    assert [link for link in links(page) if not re.match(r"\w+:", link) and not resolves(link, page)] == []


def test_pages_that_the_source_cites_exist():
    sources = [
        path
        for folder in ("argot_cli", "man", "share", "tests", "tools")
        for path in (ROOT / folder).rglob("*")
        if path.suffix in (".py", ".mk", ".po", ".toml", ".html", ".js", ".1")
    ]
    cited = {link for path in sources for link in re.findall(r"docs/[\w-]+\.md(?:#[\w-]+)?", read(path))}
    assert cited
    assert [link for link in cited if not resolves(link, READMES[0])] == []


def test_the_readme_lists_every_page_and_command():
    assert {f"docs/{page.name}" for page in ROOT.glob("docs/*.md")} <= {*links(READMES[0])}
    assert [name for name in COMMANDS if f"| `{name}` |" not in read(READMES[0])] == []


def test_the_options_in_the_manual_exist():
    known = {flag for name in COMMANDS for option in load(name).params for flag in option.opts}
    of_other_programs = {"--help", "--no-deps", "--env", "--password"}
    named = {flag for page in MANUAL for flag in re.findall(r"(?<![\w!-])--[a-z][a-z-]+", prose(page))}
    assert named - known - of_other_programs == set()


@pytest.mark.parametrize(
    "parts",
    [
        pytest.param(lambda page: FENCED.findall(read(page)), id="commands"),
        pytest.param(lambda page: sorted(re.findall(r"`[^`]+`", prose(page))), id="code"),
        pytest.param(lambda page: re.findall(r"\d+(?:\.\d+)?", prose(page)), id="numbers"),
        pytest.param(lambda page: [link for link in links(page) if not link.startswith("README")], id="links"),
        pytest.param(lambda page: re.findall(r"^(?:#+|-|\|)", prose(page), re.MULTILINE), id="outline"),
    ],
)
def test_the_readmes_keep_in_step(parts):
    english, chinese = map(parts, READMES)
    assert english
    assert english == chinese


def test_the_readmes_have_the_benchmarks_figures():
    for page, headline in headlines().items():
        assert block(page, "headline") == headline, "run `make readme`"


def test_the_first_scan_of_the_readme(tmp_path):
    scan = FENCED.findall(read(READMES[0]))[0].splitlines()[-1]
    assert "1 flipped" in run("bash", "-o", "pipefail", "-c", scan, cwd=tmp_path).stdout
    assert (tmp_path / "report.html").exists()
