"""Whole files give their right values, however they are wrapped or cut."""
import os
import re
import shutil
import subprocess

import pytest

from importing import FIXTURES, daemon_for_module, figures, read, shared, upload, us, warned
from lab import SHARED
from wrappers import LINE_BREAKING, LINE_KEEPING

reader = daemon_for_module()


def threads(*rows):
    return [us("sleep", *row) for row in rows]


def gravities(**totals_ns):
    return [(context, 1, ns, ns) for context, ns in totals_ns.items()]


def ztimer(set_us, sleep_us):
    return [us("set", 1024, *set_us), us("sleep", 1024, *sleep_us)]


OWN = {
    "ztimer/form1.log": [us("set", 1024, 17, 19)],
    "ztimer/form2_and_3.log": [us("set", 1024, 10, 17), us("set", 1024, 30)],
    "ztimer/form5.log": ztimer((31, 34), (76, 78)),
    "ztimer/two_boards.log": ztimer((80, 84), (170, 179)) + ztimer((6, 7), (6, 7)),
    "usleep/with_offset.log": [us("sleep", 4, 51, 75)],
    "usleep/without_offset.log": [us("sleep", 2, -3, 14)],
    "ondemand/megahertz.log": [us("clock_start", 1, 23)],
    "ondemand/other_rate.log": [us("clock_start", 1, 12.5)],
    "cyclictest/dense_all_threads.txt": threads((1000, 2, 77), (1000, 3, 4)),
    "cyclictest/redrawn.txt": threads((5000, 6, 143), (3333, 7, 61)),
    "cyclictest/sparse_wide.txt": threads(*[(104 + i, 2 + i % 3, 20 + i) for i in range(14)]),
    "cyclictest/two_modes_ns.txt": threads((4000, 1.31, 9.4), (4000, 3.05, 12.8)),
    "cyclictest/verbose.txt": threads((4, 9, 105), (3, 13, 230)),
    "cyclictest_json/idle_thread.json": threads((1000, 1.2, 8.1)),
    "gravity/autotune.txt": gravities(irq=750, kernel=2250),
    "gravity/latmus.txt": gravities(irq=0, kernel=1500, user=2500),
    "timerlat/top_redrawn.txt": [us("irq", 2000, 0, 14), us("kernel", 2000, 4, 33),
                                 us("irq", 1999, 0, 12), us("kernel", 1999, 3, 18)],
    "timerlat/top_user_ns.txt": [
        ("irq", 5000, 340, 8120), ("kernel", 5000, 1980, 15400), ("user", 5000, 2750, 17250),
        ("irq", 5000, 355, 7010), ("kernel", 5000, 2010, 12900)],
    "timerlat/hist.txt": [us("irq", 1000, 0, 11), us("kernel", 1000, 3, 26),
                          us("irq", 1000, 1, 3), us("kernel", 1000, 4, 310)],
    "latency/xenomai_histogram.txt": [("kernel", 2000, -250, 12125)],
    "latency/xenomai_plot.txt": [("user", 2000, 2125, 4250)],
    "latency/latmus_two_runs.txt": [("irq", None, 375, 4500), ("user", None, 1625, 18250)],
    "latency/latmus_plot.txt": [("user", 3000, 1250, 41500)],
    "table/plain.csv": [us("sleep", 3, 11.5, 14.25)],
    "table/spreadsheet.csv": [us("sleep", 3, 19.5, 30)],
    "table/boards.txt": [us("set", 2, 20, 22), us("sleep", 1, 55), us("set", 1, 7)],
    "table/columns.txt": [us("sleep", 2, 0.42, 0.45)],
    "saleae/logic1.csv": [("Channel 0", 0, 0), ("marker", 2, 3)],
    "saleae/logic2_dates.csv": [("Channel 0", 2, 2)],
    "vcd/analyser.vcd": [("D0", 2, 2), ("D1", 0, 1), ("D2", 1, 0)],
    "vcd/simulator.vcd": [("pin", 2, 2)],
}

PUBLIC = {
    "samples/riot-ztimer-overhead/airfy-adjust-pyterm.log": [us("set", 1024, 39)] * 2,
    "samples/riot-ztimer-overhead/z1-mega2560-two-boards.log":
        ztimer((99, 100), (199, 200)) + ztimer((132, 136), (252, 256)),
    "samples/riot-ztimer-overhead/lrwan1-2026-current.log": ztimer((20, 21), (49, 49)),
    "samples/riot-usleep/samr21-ztimer-cut-footer.log": [us("sleep", 11, 81, 87)],
    "samples/riot-usleep/readme-negative-offset.log": [us("sleep", 1, -21)],
    "samples/cyclictest-summary/nsecs-quoted-printable.txt":
        threads((1680, 0.333, 8), (10000, 6, 20), (1667, 6, 15.333)),
    "samples/cyclictest-summary/zero-cycles-reflowed.txt": [],
    "samples/cyclictest-summary/lava-pipe-prefix.txt": threads((540000, 4, 217), (360000, 4, 340)),
    "samples/cyclictest-hist/four-threads-dense.txt":
        threads((11055136, 4, 27), (11055141, 4, 28), (11055141, 4, 21), (11055131, 4, 25)),
    "samples/cyclictest-hist/nuc-histofall-overflow.log":
        threads((18000000, 3, 762), (17999981, 4, 229), (17999947, 3, 119), (17999947, 3, 130)),
    "samples/cyclictest-hist/summary-plus-sparse.txt": threads((60000, 10, 27), (60000, 10, 31)),
    "samples/cyclictest-hist/footer-only-quoted.txt":
        threads((312028761, 10, 62), (312028761, 11, 66), (304735655, 13, 86), (304735657, 13, 83)),
    "samples/cyclictest-json/six-threads-v280.json":
        threads((300000, 2, 20), (300000, 2, 20), (299999, 2, 340), (299998, 2, 279),
                (299999, 2, 128), (299999, 2, 22)),
    "samples/cyclictest-verbose/i7-spikes.txt": threads((10, 2, 5422)),
    "samples/xenomai-autotune/qemu-failed-runs.txt":
        gravities(irq=0) + gravities(irq=1984, kernel=10912),
    "samples/xenomai-autotune/imx6-console-interleaved.txt":
        gravities(irq=1333, kernel=4666, user=6666),
    "samples/evl-latmus/docs-two-runs.txt":
        gravities(irq=2000, kernel=5000, user=6500) + gravities(irq=1000, user=6000),
    "samples/evl-latmus/failed-joined-lines.txt": [],
    "samples/sigrok-sr/v2-sixteen-chunks.sr": [("MDC", 127708, 127708), ("MDIO", 1177, 1177)],
    "samples/sigrok-vcd/jtag-8mhz.vcd":
        [("RESET", 1, 0), ("TDI", 80, 80), ("TMS", 392, 392), ("ASEBRK", 1, 0), ("TDO", 443, 443),
         ("TRST", 1, 0), ("TCK", 4771, 4772)],
    "samples/saleae-csv/v1-four-channels.csv":
        [("Channel 0", 7, 6), ("Channel 1", 3, 3), ("Channel 2", 0, 0), ("Channel 3", 0, 0)],
    "samples/saleae-csv/v2-crlf.csv": [("Channel 2", 10, 10)],
    "transcripts/mega2560-ondemand-2MHz.raw": [us("clock_start", 1, 34)],
    "transcripts/mega2560-ondemand-too-coarse.raw": [],
    "transcripts/mega2560-xtimer_usleep.raw": [us("sleep", 35, 26, 28)],
    "transcripts/mega2560-ztimer_overhead-2022.raw": ztimer((132, 136), (252, 256)),
    "transcripts/mega2560-ztimer_overhead.raw": ztimer((144, 152), (268, 272)),
    "transcripts/microbit-ztimer_overhead-noisy.raw": ztimer((43, 1669594), (57, 11303)),
}
EXPECTED = {**OWN, **PUBLIC}
TEXTS = [name for name in EXPECTED if not name.endswith(".sr")]


def path_of(name):
    return FIXTURES / name if name in OWN else shared(name)


def test_the_client_shows_the_right_values(reader):
    for name, expected in OWN.items():
        assert figures(reader.tare_json("import", "--dry-run", FIXTURES / name)) == expected, name
    assert reader.get("/v1/runs")["items"] == []


def test_public_files_give_the_right_values(reader):
    for name, expected in PUBLIC.items():
        report = reader.tare_json("import", "--dry-run", shared(name), status=0 if expected else 1)
        assert figures(report) == expected, name
    prompt = shared("transcripts/mega2560-shell-prompt.raw")
    assert "Known are" in reader.tare("import", "--dry-run", prompt, status=None).stderr
    present = [*SHARED.glob("samples/*/*"), *SHARED.glob("transcripts/*.raw")]
    assert set(present) >= {SHARED / name for name in PUBLIC}


def wrappers_for(name, data):
    wrappers = dict(LINE_KEEPING)
    if not re.match(r"(samples/)?(table|saleae|vcd|sigrok)", name):
        wrappers.update(LINE_BREAKING)
    # A soft break, a kernel message and a plot's rows are known by where their lines end.
    unfit = ["blank lines", "bold", "coloured", "encoded, then padded",
             "quoted, then encoded", "encoded, then quoted"] if b"=\n" in data else []
    if b"=\n" in data or name in ("gravity/autotune.txt", "latency/xenomai_plot.txt"):
        unfit += ["reflowed", "wrapped", "wrapped narrowly, quoted"]
    return {how: wrap for how, wrap in wrappers.items() if how not in unfit}


@pytest.mark.parametrize("name", TEXTS)
def test_wrappers_change_nothing(reader, name):
    data = path_of(name).read_bytes()
    if len(data) > 100_000:
        data = data[:data.index(b"\n", 4000) + 1]
    expected = figures(read(reader, data))
    wrong = {}
    for how, wrap in wrappers_for(name, data).items():
        reply = upload(reader, wrap(data), dry_run=1)
        found = figures(reply.json) if reply.status == 200 else reply.body
        if found != expected:
            wrong[how] = found
    assert not wrong


@pytest.mark.parametrize("name", [name for name in OWN if not re.match("saleae|vcd|.*json", name)])
def test_a_cut_number_is_never_taken_for_a_figure(reader, name):
    """Cut inside any number, a file gives what it gives cut just before or just after that."""
    data = (FIXTURES / name).read_bytes()

    def outcome(length, tail=b""):
        reply = upload(reader, data[:length] + tail, dry_run=1)
        return reply.json if reply.status == 200 else {"series": [], "channels": [], "warnings": []}

    for number in list(re.finditer(rb"(?<![.\d])\d\d+(?=[^\d\n]*\n)", data))[-12:]:
        line_start = data.rfind(b"\n", 0, number.start()) + 1
        before, after = outcome(line_start), outcome(data.index(b"\n", number.end()) + 1)
        cut = outcome(number.end() - 1)
        if warned(cut, "taken to be whole"):  # A table's rows are free in form.
            continue
        assert figures(cut) in (figures(before), figures(after)), data[line_start:number.end() - 1]
        if cut["series"] and figures(cut) != figures(after):
            assert warned(cut, "dropped"), data[line_start:number.end() - 1]


def cyclictest(*options):
    if not shutil.which("cyclictest") or os.geteuid():
        pytest.skip("cyclictest needs to be installed, and root")
    done = subprocess.run(["cyclictest", "--default-system", "-t2", "-d0", "-i500", "-l40",
                           *options], capture_output=True, timeout=60)
    if done.returncode:
        pytest.skip(f"cyclictest cannot run here: {done.stderr}")
    return done.stdout


@pytest.mark.parametrize("options", ["-q", "-qN", "-qvN", "-qH 100", "-h 60", ""])
def test_live_cyclictest_agrees_with_its_own_json(reader, scratch, options):
    text = cyclictest(*options.split(), f"--json={scratch}/out.json")
    by_json = figures(read(reader, (scratch / "out.json").read_bytes()))
    by_text = figures(read(reader, text))
    assert len(by_json) == 2 and max(series[1] for series in by_json) == 40
    if options:
        assert by_text == by_json
    else:  # The last redraw may lag, or come before a thread's first cycle.
        assert 1 <= len(by_text) <= 2 and all(series[1] <= 40 for series in by_text)


def test_live_sigrok_gives_the_same_pulses_in_each_format(reader, scratch):
    if not shutil.which("sigrok-cli"):
        pytest.skip("sigrok-cli is not installed")

    def sigrok(*arguments):
        return subprocess.run(["sigrok-cli", *map(str, arguments)], check=True, timeout=60,
                              capture_output=True).stdout
    sigrok("-d", "demo", "-c", "samplerate=2m", "--samples", 20000, "-C", "D0,D1", "-o",
           scratch / "a.sr")
    rows = re.findall(rb"^([01]),([01])$", sigrok("-i", scratch / "a.sr", "-O", "csv"), re.M)
    levels = b"".join(row[1] for row in rows)
    widths = [len(pulse) * 500 for pulse in re.findall(rb"(?<=0)1+(?=0)", levels)]
    assert len(widths) > 100
    for data in (scratch / "a.sr").read_bytes(), sigrok("-i", scratch / "a.sr", "-O", "vcd"):
        report = read(reader, data, channel="D1", request_ns=400)
        assert figures(report)[0] == ("sleep", len(widths), min(widths) - 400, max(widths) - 400)
        assert figures(report)[2] == ("D1", levels.count(b"01"), levels.count(b"10"))
