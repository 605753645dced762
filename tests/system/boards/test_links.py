"""Each kind of link, through the real daemon."""
import fcntl
import grp
import os
import shlex
import subprocess
import termios

import pytest

import rig
from lab import BIN, Daemon, free_port, wait_for
from rig import Gate, add_unit, riot, submit

pytest_plugins = ["rig_fixtures"]

TIOCGEXCL = 0x80045440


@pytest.fixture
def sysfs(scratch):
    return rig.Sysfs(scratch / "root")


@pytest.fixture
def usb_daemon(start_daemon, sysfs):
    return start_daemon(env=sysfs.env)


@pytest.fixture
def plug_usb(plug, sysfs):
    return lambda name, firmware, **ids: sysfs.announce(plug(firmware, f"root/dev/{name}"), **ids)


@pytest.fixture
def start_ser2net(spawn, scratch):
    """ser2net looks for Avahi on the system bus, so it is given a bus that is not there."""
    def start(port, number, protocol):
        settings = scratch / "ser2net.yaml"
        settings.write_text(f"connection: &board\n  accepter: {protocol},ipv4,127.0.0.1,{number}\n"
                            f"  connector: serialdev,{port.device},2400n81,local\n")
        return spawn("/usr/sbin/ser2net", "-n", "-u", "-c", settings,
                     env={"DBUS_SYSTEM_BUS_ADDRESS": f"unix:path={scratch}/no-bus"})
    return start


def saying(words):
    def firmware(cable):
        cable.write(words)
        rig.silent(cable)
    return firmware


def is_locked(port):
    try:
        fcntl.flock(port.slave, fcntl.LOCK_EX | fcntl.LOCK_NB)
    except BlockingIOError:
        return True
    fcntl.flock(port.slave, fcntl.LOCK_UN)
    return False


def test_a_port_is_locked_for_a_run_and_only_then(daemon, plug):
    gate = Gate()
    port = plug(riot(midway=gate))
    add_unit(daemon, port.link, baud=57600)
    assert not is_locked(port)
    run = submit(daemon)
    gate.reached()
    assert is_locked(port) and port.speed == termios.B57600
    gate.open()
    assert daemon.finished(run)["status"] == "done"
    assert not is_locked(port)


def test_libserialport_calibrates_the_probe_over_a_raw_line(usb_daemon, plug_usb):
    port = plug_usb("ttyACM0", rig.probe())
    modes = termios.tcgetattr(port.slave)
    modes[0] |= termios.IXON | termios.ICRNL
    modes[2] |= termios.CSTOPB | termios.CRTSCTS
    termios.tcsetattr(port.slave, termios.TCSANOW, modes)
    add_unit(usb_daemon, "serial:/dev/ttyACM0", dialect="tare", baud=38400)
    run = usb_daemon.run("unit", quick=True)
    assert run["status"] == "done" and run["results"][0]["status"] == "verified", run
    assert f"sp: Opening port {port.device}" in usb_daemon.log.read_text()
    inputs, _, control, _, speed = termios.tcgetattr(port.slave)[:5]
    assert speed == termios.B38400
    assert not inputs & (termios.IXON | termios.ICRNL)
    assert not control & (termios.CSTOPB | termios.CRTSCTS)


@pytest.mark.parametrize("is_usb", [True, False])
def test_a_port_drops_dtr_when_closed_and_others_can_open_it(usb_daemon, plug, plug_usb, is_usb):
    gate = Gate()
    port = plug_usb("ttyACM0", riot(midway=gate)) if is_usb else plug(riot(midway=gate))
    assert not termios.tcgetattr(port.slave)[2] & termios.HUPCL
    submit(usb_daemon, add_unit(usb_daemon, port.link))
    gate.reached()
    assert ("sp: Opening port" in usb_daemon.log.read_text()) == is_usb
    assert termios.tcgetattr(port.slave)[2] & termios.HUPCL
    assert fcntl.ioctl(port.slave, TIOCGEXCL, bytes(4)) == bytes(4)


def test_a_forbidden_port_names_its_own_group(plug, spawn, scratch):
    unprivileged = [] if os.getuid() else ["setpriv", "--bounding-set=-dac_override"]
    if subprocess.run([*unprivileged, "true"]).returncode:
        pytest.skip("root cannot give up its rights here")
    daemon = Daemon(scratch / "state")
    daemon.process = spawn(*unprivileged, BIN / "tared", "--state", daemon.state)
    wait_for(daemon.answers, "the daemon")
    runs = []
    for mode in 0o060, 0o040:
        port = plug(riot(), f"tty{mode}")
        os.chmod(port.device, mode)
        runs.append(submit(daemon, add_unit(daemon, port.link, f"u{mode}")))
    group = grp.getgrgid(os.stat(port.device).st_gid).gr_name
    by_group, by_mode = (daemon.finished(run)["error"] for run in runs)
    assert f"in the group {group}?" in by_group and "its mode is 0040" in by_mode


def test_ports_are_listed_by_their_steadiest_name_and_left_alone(usb_daemon, plug_usb):
    ports = [plug_usb("ttyACM10", rig.silent, serial="F4:12"),
             plug_usb("ttyACM2", rig.silent, serial="A1"),
             plug_usb("ttyUSB0", rig.silent, serial="DUAL", interface=0),
             plug_usb("ttyUSB1", rig.silent, serial="DUAL", interface=1),
             plug_usb("ttyUSB2", rig.silent, serial="TWIN"),
             plug_usb("ttyUSB3", rig.silent, serial="TWIN")]
    fcntl.flock(ports[1].slave, fcntl.LOCK_EX)
    items = usb_daemon.get("/v1/ports")["items"]
    assert [item["link"] for item in items] == [
        "usb:2341:0042:A1", "usb:2341:0042:F4:12:", "usb:2341:0042:DUAL:0", "usb:2341:0042:DUAL:1",
        "serial:/dev/ttyUSB2", "serial:/dev/ttyUSB3"]
    assert f"(pid {os.getpid()})" in items[0]["busy_by"] and not items[1].get("busy_by")
    assert "Mega" in items[0]["description"]
    assert "Opening port" not in usb_daemon.log.read_text()
    assert not any(port.heard for port in ports)


def test_a_usb_link_follows_its_device_when_it_is_replugged(usb_daemon, plug_usb, sysfs):
    gate = Gate()
    first = plug_usb("ttyACM0", riot(midway=gate), serial="MINE")
    other = plug_usb("ttyACM1", riot(), serial="OTHER")
    run = submit(usb_daemon, add_unit(usb_daemon, "usb:2341:0042:MINE"))
    gate.reached()
    sysfs.withdraw(first)
    wait_for(lambda: usb_daemon.get(f"/v1/runs/{run}")["attempts"] == 2, "a second attempt")
    plug_usb("ttyACM2", riot(), serial="MINE")
    run = usb_daemon.finished(run)
    assert (run["status"], run["attempts"]) == ("done", 2)
    assert "unplugged" in run["log"] and "unplugged" in " ".join(run["warnings"])
    assert not other.heard

    run = usb_daemon.run(add_unit(usb_daemon, "usb:2341:0042", "vague"))
    assert run["status"] == "failed" and "matches 2 ports" in run["error"]


def test_a_link_that_will_not_open_says_why(usb_daemon, plug, sysfs, scratch, serve, refusing_port):
    locked, claimed = plug(riot()), plug(riot(), "claimed")
    fcntl.flock(locked.slave, fcntl.LOCK_EX)
    lock_file = sysfs.root / "run/lock" / f"LCK..{os.path.basename(claimed.device)}"
    lock_file.write_text(f"{os.getpid():10}\n")
    speed = locked.speed
    (scratch / "file").write_text("precious")
    full = serve(saying(b"Port already in use\r\n"))
    stuck = serve(saying(bytes.fromhex("fffd2c fffa2c65 00002580 fff0")))  # DO COM-PORT; 9600.
    causes = {
        locked.link: f"(pid {os.getpid()}) holds it",
        claimed.link: f"(pid {os.getpid()}) holds it",
        f"serial:{scratch}/absent": "is it plugged in?",
        f"serial:{scratch}/file": "not a serial port",
        "usb:2341:0042:GONE": "no device usb:2341:0042:GONE",
        f"tcp:127.0.0.1:{refusing_port}": "connection refused",
        f"rfc2217:127.0.0.1:{serve(rig.silent).port}": "use tcp:",
        f"rfc2217:127.0.0.1:{full.port}": "Port already in use",
        f"rfc2217:127.0.0.1:{stuck.port}": "to 9600 baud, not to 1200",
        "exec:echo no such image >&2; exit 3": "exited with status 3: no such image",
        f"exec:{scratch}/no-such-program": "not found",
        "exec:bin/app.elf": f"not found (it ran in the daemon's working folder, {os.getcwd()})",
        "exec:kill -SEGV $$": "signal 11",
    }
    runs = {link: submit(usb_daemon, add_unit(usb_daemon, link, f"u{number}", baud=1200))
            for number, link in enumerate(causes)}
    for link, cause in causes.items():
        run = usb_daemon.finished(runs[link])
        assert (run["status"], run["attempts"]) == ("failed", 1), link
        assert cause in run["error"], link
    assert (locked.heard, claimed.heard, locked.speed) == (b"", b"", speed)
    assert (scratch / "file").read_text() == "precious"


def test_a_port_that_comes_late_or_is_busy_at_first_is_waited_for(daemon, plug, serve, scratch):
    number, busy = free_port(), plug(riot(), "busy")
    fcntl.flock(busy.slave, fcntl.LOCK_EX)
    links = [f"serial:{scratch}/late", f"tcp:localhost:{number}", busy.link]
    runs = [submit(daemon, add_unit(daemon, link, f"u{n}")) for n, link in enumerate(links)]
    wait_for(lambda: all(rig.stage_of(daemon, run) == "connect" for run in runs),
             "the daemon to connect")
    plug(riot(), "late")
    serve(riot(), number)
    fcntl.flock(busy.slave, fcntl.LOCK_UN)
    assert [(run["status"], run["attempts"]) for run in map(daemon.finished, runs)] == [
        ("done", 1)] * 3


@pytest.mark.parametrize("scheme, protocol, speed", [
    ("tcp", "tcp", termios.B2400), ("rfc2217", "telnet(rfc2217),tcp", termios.B57600)])
def test_a_run_outlives_a_restart_of_ser2net(daemon, plug, start_ser2net, scheme, protocol, speed):
    gate, number = Gate(), free_port()
    port = plug(riot(midway=gate))
    ser2net = start_ser2net(port, number, protocol)
    run = submit(daemon, add_unit(daemon, f"{scheme}:127.0.0.1:{number}", baud=57600))
    gate.reached()
    assert port.speed == speed
    ser2net.kill()
    ser2net.wait()
    gate.open(reset=True)
    wait_for(lambda: daemon.get(f"/v1/runs/{run}")["attempts"] == 2, "a second attempt")
    start_ser2net(port, number, protocol)
    run = daemon.finished(run)
    assert (run["status"], run["attempts"]) == ("done", 2), run
    assert f"127.0.0.1:{number}" in run["log"]
    assert b"\xff" not in port.heard


def stubborn(scratch):
    """A command with a child, both deaf to SIGTERM. Writes the child's pid."""
    return f"trap '' TERM; sleep 600 & echo $! >{shlex.quote(str(scratch / 'pid'))}; wait"


@pytest.mark.parametrize("ending", ["cancel", "stop", "kill"])
def test_a_command_and_its_children_never_outlive_their_run(daemon, scratch, ending):
    run = submit(daemon, add_unit(daemon, f"exec:{stubborn(scratch)}"))
    group = os.getpgid(int(wait_for(lambda: rig.lines_of(scratch / "pid"), "the command")[0]))
    assert group != os.getpgid(daemon.process.pid) and rig.living_in(group)
    if ending == "cancel":
        daemon.post(f"/v1/runs/{run}/cancel", {})
        wait_for(lambda: not rig.children_of(daemon), "the daemon to reap")
    else:
        getattr(daemon, ending)()
    wait_for(lambda: not rig.living_in(group), "the group to end")
