"""Stand-ins for boards and their cables, which a test can pull, garble or reset."""
import binascii
import contextlib
import os
import select
import socket
import subprocess
import termios
import threading
import tty
from pathlib import Path

from lab import BUILD, SIM, probe_image, wait_for

BOARD = "bench-board"
REPORT = """START
main(): This is RIOT! (Version: 2024.01)
ZTIMER_USEC auto_adjust params:
    ZTIMER_USEC->adjust_set = 0
    ZTIMER_USEC->adjust_sleep = 0
ZTIMER_USEC auto_adjust params cleared
ztimer_overhead_set...
min={set} max={most} avg_diff={set}
ztimer_overhead_sleep...
min=60 max=64 avg_diff=61
ZTIMER_USEC adjust params for {board}:
    CONFIG_ZTIMER_USEC_ADJUST_SET    {set}
    CONFIG_ZTIMER_USEC_ADJUST_SLEEP  60
"""
PRELOAD = BUILD / "tests" / "fake_sysfs.so"


class Unplugged(Exception):
    pass


class Cable:
    """Runs firmware(cable) in a thread, at the far end of a descriptor that it then closes."""

    def __init__(self, fd, firmware):
        self.fd, self.heard = fd, b""
        self._pulled, self._pull = os.pipe()
        os.set_blocking(fd, False)
        self._thread = threading.Thread(target=self._run, args=(firmware,), daemon=True)
        self._thread.start()

    def _run(self, firmware):
        with contextlib.suppress(Unplugged, OSError):
            firmware(self)
        os.close(self.fd)

    def wait(self, *fds, event=select.POLLIN, seconds=None):
        poll = select.poll()
        poll.register(self._pulled, select.POLLIN)
        for fd in fds:
            poll.register(fd, event)
        ready = [fd for fd, _ in poll.poll(seconds and seconds * 1000)]
        if self._pulled in ready:
            raise Unplugged
        return ready

    def read(self):
        self.wait(self.fd)
        if not (data := os.read(self.fd, 4096)):
            raise Unplugged
        self.heard = (self.heard + data)[-4096:]
        return data

    def write(self, data):
        while data:
            self.wait(self.fd, event=select.POLLOUT)
            data = data[os.write(self.fd, data):]

    def unplug(self):
        if self._thread:
            os.close(self._pull)
            self._thread.join()
            os.close(self._pulled)
        self._thread = None


class Port(Cable):
    """A board on a pty that `path` points to."""

    def __init__(self, path, firmware):
        self.path, self.link = Path(path), f"serial:{path}"
        master, self.slave = os.openpty()
        tty.setraw(self.slave)
        self.device = os.ttyname(self.slave)
        self.path.symlink_to(self.device)
        super().__init__(master, firmware)

    @property
    def speed(self):
        return termios.tcgetattr(self.slave)[4]

    def _run(self, firmware):
        """The name goes before the pty does, since another test's pty may get its number."""
        def until_unplugged(cable):
            try:
                firmware(cable)
            finally:
                self.path.unlink(missing_ok=True)
        super()._run(until_unplugged)
        os.close(self.slave)


class Server(Cable):
    """A board behind a TCP port on loopback. Each connection finds it freshly started."""

    def __init__(self, firmware, port=0):
        listener = socket.create_server(("127.0.0.1", port))
        self.port, self.clients = listener.getsockname()[1], []
        self.link = f"tcp:127.0.0.1:{self.port}"

        def serve(cable):
            with listener:
                while cable.wait(listener.fileno()):
                    self.clients.append(Cable(listener.accept()[0].detach(), firmware))
        super().__init__(os.dup(listener.fileno()), serve)

    def unplug(self):
        super().unplug()
        for client in self.clients:
            client.unplug()


def wire_line(text):
    return f"{text} *{binascii.crc_hqx(text.encode(), 0xFFFF):04X}\n".encode()


def silent(cable):
    while True:
        cable.read()


def riot(board=BOARD, set_us=40, midway=None, line_s=0):
    """RIOT's overhead test, ready again after each report.

    Halfway through it calls midway(cable), and drops the report if that gives True.
    """
    lines = REPORT.format(board=board, set=set_us, most=set_us + 4).encode().splitlines(True)

    def firmware(cable):
        while True:
            keys = cable.read()
            if b"s" not in keys:
                cable.write(b"READY\n" * (b"r" in keys))
                continue
            for number, line in enumerate(lines):
                if midway and number == 8 and midway(cable):
                    break
                if line_s:
                    cable.wait(seconds=line_s)
                cable.write(line)
    return firmware


class Gate:
    """A midway() that holds boards until the test lets them through."""

    def __init__(self):
        self.arrivals, self.is_open, self._reset = [], False, False

    def __call__(self, cable):
        self.arrivals.append(cable)
        held = not self.is_open
        while not self.is_open:
            cable.wait(seconds=0.05)
        return held and self._reset

    def reached(self, count=1):
        wait_for(lambda: len(self.arrivals) >= count, "boards to be in mid-run")

    def open(self, reset=False):
        self._reset, self.is_open = reset, True


def probe(inward=bytes, outward=bytes, image=None, flags=()):
    """The probe in the simulator, through two filters. One that gives None resets the board."""
    def power_up(cable, sim):
        while True:
            if cable.fd in cable.wait(cable.fd, sim.stdout.fileno()):
                sim.stdin.write(inward(cable.read()))
            elif (data := outward(sim.stdout.read(4096) or cable.wait())) is None:
                return
            else:
                cable.write(data)

    def firmware(cable):
        command = [SIM, "--mcu", "atmega2560", image or probe_image(), *flags]
        while True:
            with subprocess.Popen(command, bufsize=0, stdin=-1, stdout=-1) as sim:
                try:
                    power_up(cable, sim)
                finally:
                    sim.kill()
    return firmware


class Sysfs:
    """USB serial ports, as the daemon sees them when it is started with `env`."""

    def __init__(self, root):
        self.root, self.ttys = root, root / "sys/class/tty"
        for folder in (self.ttys / "pts", root / "dev", root / "run/lock"):
            folder.mkdir(parents=True)
        options = os.environ.get("ASAN_OPTIONS", "") + ":verify_asan_link_order=0"
        self.env = {"LD_PRELOAD": str(PRELOAD), "FAKE_SYSFS": str(root), "ASAN_OPTIONS": options,
                    "LIBSERIALPORT_DEBUG": "1"}

    def announce(self, port, serial="A1", interface=0):
        """Takes a Port whose path is in root/dev."""
        name = port.path.name
        usb = self.root / "sys/devices/usb1" / name
        owner = usb / "interface" / name if "USB" in name else usb / "interface"
        node = owner / "tty" / name
        node.mkdir(parents=True)
        (node / "device").symlink_to(owner)
        for file, text in {"busnum": 1, "devnum": 7, "idVendor": "2341", "idProduct": "0042",
                           "manufacturer": "Acme", "product": "Mega", "serial": serial,
                           "interface/bInterfaceNumber": f"{interface:02x}"}.items():
            (usb / file).write_text(f"{text}\n")
        for entry in (self.ttys / port.device.removeprefix("/dev/"), self.ttys / name):
            entry.unlink(missing_ok=True)
            entry.symlink_to(node)
        return port

    def withdraw(self, port):
        (self.ttys / port.path.name).unlink()
        port.unplug()


def add_unit(daemon, link, name="unit", dialect="riot", **settings):
    daemon.post("/v1/units", {"name": name, "link": link, "dialect": dialect,
                              "origin": "simulator", **settings})
    return name


def submit(daemon, unit="unit", **job):
    return daemon.post(f"/v1/units/{unit}/runs", job)["id"]


def stage_of(daemon, run):
    return daemon.get(f"/v1/runs/{run}").get("progress", {}).get("stage")


def process_table():
    """(state, parent, group) by pid."""
    table = {}
    for stat in Path("/proc").glob("[0-9]*/stat"):
        with contextlib.suppress(OSError, IndexError):
            state, parent, group = stat.read_text().rpartition(")")[2].split()[:3]
            table[int(stat.parent.name)] = state, int(parent), int(group)
    return table


def children_of(daemon):
    """Zombies too."""
    return [pid for pid, row in process_table().items() if row[1] == daemon.process.pid]


def living_in(group):
    return [pid for pid, row in process_table().items() if row[2] == group and row[0] != "Z"]


def descriptors_of(daemon):
    return len(os.listdir(f"/proc/{daemon.process.pid}/fd"))


def lines_of(path):
    return path.read_text().splitlines() if path.exists() else []
