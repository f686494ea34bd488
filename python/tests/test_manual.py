import re
from pathlib import Path

import pytest

ROOT = Path(__file__).parents[2]


@pytest.mark.parametrize(
    ("page", "picture"),
    [
        ("README.md", "torus.png"),
        ("docs/python.md", "first.png"),
        ("docs/guides/data-set.md", "15.png"),
        ("docs/guides/design-review.md", "exploded.png"),
        ("docs/guides/figure.md", "orbital.jpg"),
    ],
)
def test_its_examples_run(tmp_path, python, page, picture):
    """Each page's blocks are one script. One that is marked `no-test` needs a window, a card or a cluster."""
    blocks = re.findall(r"^```python\n(.*?)^```", (ROOT / page).read_text(encoding="utf-8"), re.DOTALL | re.MULTILINE)
    python("\n".join(blocks), PYTHONWARNINGS="error::UserWarning")
    assert (tmp_path / picture).stat().st_size > 2000


def prose(page):
    return re.sub(r"```.*?```", "", page.read_text(encoding="utf-8"), flags=re.DOTALL)


def anchors(page):
    titles = re.findall(r"^#+ (.*)", prose(page), re.MULTILINE)
    return {re.sub(r"[^\w\- ]", "", title.lower()).replace(" ", "-") for title in titles}


def test_its_links_lead_somewhere():
    for page in [*ROOT.glob("*.md"), *ROOT.glob("docs/**/*.md")]:
        for path, anchor in re.findall(r"\]\((?!http)([^)#\s]*)#?([^)\s]*)\)", prose(page)):
            target = page.parent / path if path else page
            assert target.exists() and (not anchor or anchor in anchors(target)), f"{page.name}: {path}#{anchor}"
