"""Copy the headline figures from docs/benchmarks.md into both READMEs."""

from pathlib import Path

from tools.markdown import block, fill, table

ROOT = Path(__file__).parents[2]
HEADERS = {"README.md": "victim", "README.zh.md": "被测模型"}
VICTIMS = {
    "reviews-char-cnn": ("reviews, a small CNN", "商品评论，小型 CNN"),
    "reviews-bert": ("reviews, BERT", "商品评论，BERT"),
    "moderation-bert, offensive": ("offensive comments, BERT", "冒犯性言论，BERT"),
    "spam-keywords": ("spam, a keyword filter", "垃圾广告，关键词过滤"),
}
"""Rows of the comparison with TextAttack, and their names in each README."""


def headlines() -> dict[Path, str]:
    rows = (line.strip("| ").split(" | ") for line in block(ROOT / "docs/benchmarks.md", "peers").splitlines())
    figures = {victim: cells for victim, *cells in rows}
    return {
        ROOT / page: table(
            (header, "Argot", "TextAttack"), [(names[column], *figures[victim]) for victim, names in VICTIMS.items()]
        )
        for column, (page, header) in enumerate(HEADERS.items())
    }


if __name__ == "__main__":
    for readme, headline in headlines().items():
        fill(readme, "headline", headline)
