"""The help and the manuals keep up with the programs."""
import json
import re
import shlex
import subprocess

import pytest

from lab import BIN, ROOT, tare

pytest_plugins = ["client_fixtures"]
pytestmark = pytest.mark.usefixtures("own_home")

MAN = ROOT / "docs" / "man"
TARE_1 = BIN.parent / "docs" / "tare.1"  # Made by the build.


@pytest.fixture
def described():
    return json.loads(tare("help", "--json").stdout)


def flags(owner):
    return {f"--{option['name']}" for option in owner["options"]}


def flags_listed(roff):
    return {match.replace("\\-", "-")
            for match in re.findall(r"^\.TP\n.*?((?:\\-){2}(?:[a-z]|\\-)+)", roff, re.M)}


def test_every_command_has_help_with_examples_that_parse(described):
    for command in described["commands"]:
        assert command["examples"], command["name"]
        for example in command["examples"]:
            line = re.search(r"tare ([^|>]*)", example["line"])[1].replace("--json", "")
            shown = tare(*shlex.split(line), "--help").stdout
            assert shown.startswith(f"tare {command['name']}:") and example["line"] in shown
            assert all(flag in shown for flag in flags(command))


def test_the_man_page_lists_exactly_the_commands_and_their_flags(described):
    page = TARE_1.read_text()
    common = re.search(r"^\.SH OPTIONS(.*?)^\.SH", page, re.M | re.S)[1]
    assert flags_listed(common) == flags(described)
    sections = re.findall(r'^\.SS "tare ([a-z ]*[a-z])(.*?)(?=^\.S[SH])', page, re.M | re.S)
    assert {name: flags_listed(text) for name, text in sections} == {
        command["name"]: flags(command) for command in described["commands"]}


def test_the_guide_names_every_command(described):
    guide = (ROOT / "docs" / "cli.md").read_text()
    assert [command["name"] for command in described["commands"]
            if not re.search(rf"`(tare )?{command['name']}\b", guide)] == []


@pytest.mark.parametrize("page", [TARE_1, MAN / "libtare.3", MAN / "tare_precise.3"])
def test_the_man_pages_typeset_cleanly(page):
    done = subprocess.run(["man", "--warnings", "-l", page], capture_output=True, text=True)
    assert done.stderr == "" and "SEE ALSO" in done.stdout
