"""Boards that reset into a bootloader when their port opens, and what is flashed through it."""
import subprocess

import pytest

import rig
from avr_builds import BOOTLOADERS, compile_avr
from lab import ROOT, SIM, probe_image, sim_link
from rig import add_unit, submit

pytest_plugins = ["rig_fixtures"]

MEGA = ("--bootloader", BOOTLOADERS["atmega2560"])


def test_one_byte_keeps_the_mega_in_its_bootloader():
    def console(typed):
        command = [SIM, "--mcu", "atmega2560", probe_image(), *MEGA, "--seconds", "1.5"]
        return subprocess.check_output(command, input=typed, timeout=60)
    assert (console(b""), console(b"\n")) == (rig.wire_line("@tare 1 0 0 boot"), b"")


def test_nothing_is_sent_to_a_board_that_is_still_starting(daemon, serve):
    early = []

    def starting(then):
        def firmware(cable):
            for _ in range(30):
                cable.write(b"starting a driver\n")
                early.extend(cable.wait(cable.fd, seconds=0.1))
            then(cable)
        return firmware
    runs = [submit(daemon, add_unit(daemon, serve(starting(then)).link, name, name), quick=True)
            for name, then in [("tare", rig.probe()), ("riot", rig.riot())]]
    assert [daemon.finished(run)["status"] for run in runs] == ["done", "done"]
    assert not early


def test_bytes_that_waited_in_a_pipe_are_outlasted(daemon, serve):
    def opens_late(then):
        """As the Mega's bootloader does, it stays until no byte has come for 9 s."""
        def firmware(cable):
            while cable.wait(cable.fd, seconds=9):
                cable.read()
            then(cable)
        return firmware
    runs = [submit(daemon, add_unit(daemon, serve(opens_late(then)).link, name, name), quick=True)
            for name, then in [("tare", rig.probe()), ("riot", rig.riot())]]
    assert [daemon.finished(run)["status"] for run in runs] == ["done", "done"]


def test_a_flash_hook_writes_through_the_bootloader(daemon, start_sim):
    hook = 'avrdude -q -p m2560 -c wiring -P "$TARE_PORT" -D -U "flash:w:$TARE_IMAGE:e"'
    assert hook in (ROOT / "docs/lab.md").read_text()
    add_unit(daemon, f"serial:{start_sim(*MEGA)}", dialect="tare", hooks={"flash": hook})
    run = daemon.run("unit", quick=True, flash=str(probe_image()))
    assert run["status"] == "done" and not run.get("warnings"), run
    assert "verified" in run["log"]


@pytest.mark.parametrize("suffix", [".elf", ".hex"])
def test_a_flash_that_leaves_the_old_probe_fails(daemon, suffix):
    add_unit(daemon, sim_link(), dialect="tare", hooks={"flash": ":"})
    run = daemon.run("unit", quick=True, flash=str(probe_image("atmega328p").with_suffix(suffix)))
    assert run["status"] == "failed" and not run.get("results")
    assert 'its mcu is "atmega2560", and the image\'s "atmega328p"' in run["error"]
    run = daemon.run("unit", quick=True, flash=str(probe_image().with_suffix(suffix)))
    assert run["status"] == "done" and not run.get("warnings"), run


def test_an_image_that_states_no_facts_gets_a_warning(daemon, scratch):
    add_unit(daemon, sim_link(), dialect="tare", hooks={"flash": ":"})
    run = daemon.run("unit", quick=True, flash=str(compile_avr(scratch / "bare.elf", probe=True)))
    assert run["status"] == "done" and "no build facts" in run["warnings"][0]
