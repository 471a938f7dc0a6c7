"""Take the README's picture of the page: `python -m tools.report.picture PAGE PNG`."""

import io
import sys
from pathlib import Path

from PIL import Image

from tools.report.browser import chromium

# The real page, less the parts that would push the examples out of the picture.
_CROP = """
#charts .panel:not(figure), #weak-spots, #list li:nth-child(n + 4), #more, #next, #method, footer { display: none }
main.column { padding-bottom: 32px }
"""


def main(page_path: Path, picture_path: Path) -> None:
    with chromium() as browser:
        page = browser.new_page(viewport={"width": 1160, "height": 600}, device_scale_factor=1.5)
        page.goto(page_path.resolve().as_uri())
        page.add_style_tag(content=_CROP)
        shot = Image.open(io.BytesIO(page.screenshot(full_page=True)))
    shot.save(picture_path, optimize=True)


if __name__ == "__main__":
    main(*map(Path, sys.argv[1:]))
