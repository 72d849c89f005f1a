import re
from pathlib import Path

from gateway import reference

ROOT = Path(__file__).parent.parent
PAGES = (ROOT / "README.md", ROOT / "training/README.md", *(ROOT / "docs").rglob("*.md"))
FOLDERS = "actors|adapters|cli|client|config|deploy|gateway|memory|scripts|sim|supervisors|tests|training"


def test_the_table_of_operations_is_current():
    page = reference.PAGE.read_text()
    assert page == reference.rewritten(page), "run python -m gateway.reference"


def test_every_link_leads_to_a_file_and_a_heading_that_exist():
    broken = []
    for page in PAGES:
        for path, anchor in re.findall(r"\]\((?!https?:)([^)#\s]*)(?:#([^)\s]+))?\)", page.read_text()):
            target = page.parent / path if path else page
            headings = re.findall(r"^#+ (.*)$", target.read_text(), re.MULTILINE) if anchor and target.exists() else []
            anchors = [re.sub(r"[^\w -]", "", heading.lower()).replace(" ", "-") for heading in headings]
            if not target.exists() or (anchor and anchor not in anchors):
                broken.append((page.name, path, anchor))
    assert broken == []


def test_every_file_and_folder_that_is_named_exists():
    named = {path for page in PAGES for path in re.findall(rf"`((?:{FOLDERS})/[\w./-]+)[ `]", page.read_text())}
    assert named
    assert [path for path in sorted(named) if not (ROOT / path).exists()] == []
