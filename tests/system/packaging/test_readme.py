"""Runs the commands of the README and of getting-started.md as they are printed."""
import re
import select
import signal
import subprocess
import urllib.request
from pathlib import Path

import pytest

import sketches
from avr_builds import BOOTLOADERS, compile_avr, lateness_us
from lab import BIN, FIRMWARE, ROOT, SIM, has_system_lab, wait_for

README = (ROOT / "README.md").read_text()
BLOCKS = re.findall(r"```sh\n(.*?)```", README, re.S)
PORT = "/dev/ttyACM0"


def follow(lines, folder):
    """Runs the lines in a shell, as a user who has just built tare."""
    if has_system_lab():
        pytest.skip("this machine has a lab of its own")
    (folder / "build").mkdir()
    (folder / "build/bin").symlink_to(BIN)
    (folder / "build/firmware").symlink_to(FIRMWARE)
    assert "/dev/" not in lines
    done = subprocess.run(
        ["bash", "-c", "set -e; trap 'tare stop >&2' EXIT\n" + lines], cwd=folder,
        capture_output=True, text=True, timeout=400,
        env={"PATH": "/usr/bin:/bin", "HOME": str(folder)})
    assert done.returncode == 0, done.stdout + done.stderr
    return done.stdout


@pytest.mark.parametrize("mcu", BOOTLOADERS)
def test_the_lines_for_an_arduino_work_from_a_blank_board(scratch, spawn, mcu):
    port = scratch / "tty"
    spawn(SIM, "--mcu", mcu, "--bootloader", BOOTLOADERS[mcu], "--pty", port, "--realtime")
    wait_for(port.exists, "the simulator")
    lines = BLOCKS[1].replace(PORT, str(port))
    if mcu == "atmega328p":
        lines = lines.replace("tare calibrate", "tare calibrate --quick")
        advice = re.search("For an Uno.*", README)[0]
        for uno, mega in re.findall(r"`([^`]+)` for `([^`]+)`", advice):
            lines = lines.replace(mega, uno)
    follow(lines, scratch)

    image = compile_avr(scratch / "example.elf", ROOT / "firmware/example/example.c", mcu=mcu)
    for late in lateness_us(SIM, image, mcu).values():
        assert len(late) == 1200 and 0 <= late[0] <= 12


def test_the_lines_for_other_targets_work(scratch):
    start = BLOCKS[1].split("avrdude")[0]
    boards = follow(start + "".join(BLOCKS[2:]), scratch).split("BOARD")[-1]
    for board in ("microbit", "riscv32-virt", "posix"):
        assert board in boards


def test_getting_started(scratch):
    guide = (ROOT / "docs/getting-started.md").read_text()
    path, vendor, on_a_board, simulated = re.findall(r"```sh\n(.*?)```", guide, re.S)
    assert path + on_a_board == BLOCKS[1]  # Which is run above.
    follow(path + vendor + simulated, scratch)
    assert (scratch / "third_party/tare/tare_precise.h").exists()
    assert "TARE_USEC_LEAD_SLEEP" in (scratch / "tare_constants.h").read_text()

    sketch = scratch / "Pulse/Pulse.ino"
    sketch.parent.mkdir()
    sketch.write_text(re.search(r"```cpp\n(.*?)```", guide, re.S)[1])
    assert sketches.build(sketch, scratch / "out", "atmega2560").exists()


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
        assert re.search(rf"{kind} +adjust +1200 +0 .*\n{kind} +precise +1200 +0 +[012]\.", said)
    assert re.search(r"1 kHz +precise +2400 +0 +[012]\..* \d\.\d % +\d+\n", said)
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
