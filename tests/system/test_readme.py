"""Runs the README's commands as they are printed."""
import re
import select
import signal
import subprocess
import urllib.request
from pathlib import Path

from lab import BIN, FIRMWARE, ROOT, SIM

BLOCKS = re.findall(r"```sh\n(.*?)```", (ROOT / "README.md").read_text(), re.S)
PORT = "/dev/ttyACM0"

# In place of a real Arduino: "flashing" starts the simulator on that image.
STAND_INS = f"""
set -e
trap 'kill $(jobs -p); wait' EXIT
avrdude() {{
    local hex=${{!#}}
    hex=${{hex#flash:w:}}
    test -s "$hex"
    {SIM} --mcu atmega2560 "${{hex%.hex}}.elf" --pty tty &
    until [ -e tty ] && tare status >/dev/null 2>&1; do sleep 0.05; done
}}
"""


def test_the_lines_for_real_boards_work(scratch):
    (scratch / "build").mkdir()
    (scratch / "build/bin").symlink_to(BIN)
    (scratch / "build/firmware").symlink_to(FIRMWARE)
    script = "".join(BLOCKS[1:]).replace(PORT, f"{scratch}/tty")
    assert "/dev/" not in script
    done = subprocess.run(
        ["bash", "-c", STAND_INS + script], cwd=scratch, capture_output=True, text=True,
        timeout=400, env={"PATH": "/usr/bin:/bin", "HOME": str(scratch),
                          "TARE_URL": f"unix:{scratch}/.local/state/tare/tared.sock"})
    assert done.returncode == 0, done.stdout + done.stderr
    header = (scratch / "tare_constants.h").read_text()
    assert re.search(r"#define TARE_USEC_ADJUST_SET [1-9]", header)
    for board in ("atmega2560", "microbit", "riscv32-virt", "posix"):
        assert board in done.stdout.split("BOARD")[-1]


def test_the_demo_shows_its_table_and_serves_a_lab():
    assert [line.split("#")[0].strip() for line in BLOCKS[0].splitlines()] == [
        "./run demo", "./run test"]  # The second is what runs this test.
    # Past the install and the build, which other tests are using by now.
    with subprocess.Popen(["/usr/bin/python3", ROOT / "firmware/example/demo.py", "--serve"],
                          stdout=subprocess.PIPE, stderr=subprocess.STDOUT, bufsize=0) as demo:
        try:
            said = ""
            while "From a shell" not in said:
                assert select.select([demo.stdout], [], [], 300)[0], said
                line = demo.stdout.readline().decode()
                assert line, said
                said += line
            direct = urllib.request.build_opener(urllib.request.ProxyHandler({}))
            with direct.open(re.search(r"http://\S+", said)[0] + "v1/boards", timeout=60) as reply:
                assert b"atmega328p" in reply.read()
        finally:
            demo.send_signal(signal.SIGINT)
    assert demo.returncode == 0
    for kind in ("set", "sleep"):
        assert re.search(rf"{kind} +after +1200 +0 ", said)
    assert (ROOT / "build/demo/example.elf").exists()
    assert not Path(re.search(r"unix:(\S+)/tared", said)[1]).exists(), "its state is left"


def test_every_link_in_the_manual_leads_somewhere():
    pages = [ROOT / "README.md", *ROOT.glob("docs/*.md")]
    for page in pages:
        for target, anchor in re.findall(r"\]\((?!https?:)([^)#]*)#?([^)]*)\)", page.read_text()):
            path = page.parent / target if target else page
            assert path.exists(), f"{page.name} links to {target}"
            if anchor:
                headings = re.findall(r"^#+ (.*)", path.read_text(), re.M)
                slugs = [re.sub(r"[^\w -]", "", h.lower()).replace(" ", "-") for h in headings]
                assert anchor in slugs, f"{page.name} links to {target}#{anchor}"
    assert all(f"docs/{page.name}" in pages[0].read_text() for page in pages[1:])
