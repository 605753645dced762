"""The manual as it is installed, away from the source tree."""
import os
import re
import subprocess

from lab import FIRMWARE, ROOT


def prose(page):
    return re.sub(r"(?ms)^ *```.*?^ *```", "", page.read_text())


def anchors(page):
    return {re.sub(r"[^\w -]", "", title.lower()).replace(" ", "-")
            for title in re.findall(r"(?m)^#+ (.*)", prose(page))}


def test_every_link_leads_somewhere(scratch):
    subprocess.run(["cmake", "--install", FIRMWARE.parent / "docs", "--prefix", "/usr"], check=True,
                   env={**os.environ, "DESTDIR": str(scratch)}, stdout=subprocess.DEVNULL)
    manual = scratch / "usr/share/doc/tare"
    pages = {page.name: page for page in manual.glob("*.md")}
    assert set(pages) == {"README.md", *(page.name for page in ROOT.glob("docs/*.md"))}

    links = [(page, target) for page in pages.values()
             for target in re.findall(r"]\(([^)]+)\)", prose(page)) if "://" not in target]
    assert any(target.endswith(".h") for _, target in links)
    dead = []
    for page, target in links:
        path, _, anchor = target.partition("#")
        file = (manual / path).resolve() if path else page
        if not (file.exists() and manual in file.parents and anchor in
                {"", *(anchors(file) if file.suffix == ".md" else ())}):
            dead.append(f"{page.name}: {target}")
    assert dead == []


def test_every_label_of_a_sample_is_explained():
    labels = re.findall(r'] = "([\w-]+)"', (ROOT / "schema/model/labels.c").read_text())
    manual = (ROOT / "docs/dashboard.md").read_text()
    assert labels and [label for label in labels if f"`{label}`" not in manual] == []
