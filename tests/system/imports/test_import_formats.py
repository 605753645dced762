"""Each format's traps, and what is asked for rather than guessed."""
import gzip
import json
import quopri
import struct
import zipfile

import pytest

from importing import (FIXTURES, daemon_for_module, figures, read, refusal, session, us,
                       upload, warned)
from wrappers import LINE_KEEPING

reader = daemon_for_module()


def summary(thread=0, tid=7, count=100, least=3, act=4, mean=5, most=20, wide=False):
    width = 8 if wide else 5
    return (f"T:{thread:2} ({tid:5}) P:80 I:1000 C:{count:7} Min:{least:7} Act:{act:{width}} "
            f"Avg:{mean:{width}} Max:{most:8}\n")


def rows(*values, step=1):
    return "".join(f"{0:8}:{i * step:8}:{value:8}\n" for i, value in enumerate(values))


def cyclic_json(command="cyclictest -q", code=0):
    return json.dumps({"file_version": 1, "cmdline:": command, "return_code": code,
                       "resolution_in_ns": 0, "thread": {"10": {"cycles": 5, "min": 7, "max": 8},
                                                         "2": {"cycles": 9, "min": 1, "max": 2}}})


SET = "ztimer_overhead_set...\n"
SLEEP = "ztimer_overhead_sleep...\n"
BINS = "# Histogram\n000002 000005\t000001\t000006\n000004 000001\t000002\t000003\n"
ACQUIRE = ("Compare timer frequency: 1000000Hz\n - ztimer_acquire() on inactive clock took {} ticks"
           "\n - ztimer_acquire() on active clock took {} ticks\n")

TIMERLAT = "Index   IRQ-000   Thr-000\n"
TOP = "0 00:00:01 | IRQ Timer Latency (us) | Thread Timer Latency (us)\n"
LATMUS = "RTT| 00:00:01 ({}, 1000 us period, priority 98, CPU1)\n"
NETWORK = ("RTH|--rx sched|---rx user|--tx sched|---tx user|-msw|-overrun|---rx best|--rx worst\n"
           "RTD| 9.000| 10.000| 11.000| 30.000| 0| 0| 8.000| 12.000\n"
           "RTS| 9.000| 10.000| 11.000| 30.000| 0| 0|\n")
OSNOISE = "# RTLA osnoise histogram\n# Time unit is microseconds (us)\n"

# The text, its series, and words that a warning must have.
LOGS = {
    "a falling series has no maximum":
        ("min=5 max=-2147483648 avg_diff=9\n", [("set", 1024, 5000, None)], "adjustment in force"),
    "sleep after a negative set is no measurement":
        (SET + "min=-1 max=2 avg_diff=1\n" + SLEEP + "min=0 max=3 avg_diff=1\n",
         [us("set", 1024, -1, 2)], "no sleep series"),
    "sleep alone has no total": (SLEEP + "min=8 max=9 avg_diff=8\n", [], "no sleep series"),
    "the closing lines alone are lone figures":
        ("ZTIMER_USEC adjust params for b:\n CONFIG_ZTIMER_USEC_ADJUST_SET 4\n"
         " CONFIG_ZTIMER_USEC_ADJUST_SLEEP 21\n", [us("set", 1, 4), us("sleep", 1, 25)], "early"),
    "a wrapped suggestion":
        ("ZTIMER_USEC adjust params for b:\n CONFIG_ZTIMER_USEC_ADJUST_SET 65534\n", [],
         "negative"),
    "usleep before it printed figures": ("Slept for 1 sec...\n", [], "no measurement"),
    "a cut offset": ("Slept for 183 us (expected: 100 us) Offset: 8\n", [], "cut"),
    "a wrapped clock start": (ACQUIRE.format(4, 5), [], "wrapped"),
    "a wrapped maximum": (summary(mean=2147483647, most=-1), [], "wrapped"),
    "a wrapped footer":
        ("# Min Latencies: 00000\n# Max Latencies: 18446744073709551615\n", [], "wrapped"),
    "no cycles": (summary(count=0, least=1000000, act=0, mean=0, most=0), [], "no cycle"),
    "wide columns are ns": (summary(wide=True), [("sleep", 100, 3, 20)], "taken as ns"),
    "cyclicdeadline, and SMI counts":
        (summary().replace(" P:80", "")[:-1] + " SMI:       2\n", [us("sleep", 100, 3, 20)], "us"),
    "the oldest summaries are wide in us":
        ("T: 0 ( 31) P:80 I:    1000 C:     90 Min:       8 Act:      13 Max:      62\n",
         [us("sleep", 90, 8, 62)], "as us"),
    "redraws without their cursor codes":
        (summary() + summary(count=200, most=25), [us("sleep", 200, 3, 25)], "us"),
    "the echo of Ctrl-C, and a code that lost its escape":
        ("^C" + summary() + "[0m" + summary(1, 8), [us("sleep", 100, 3, 20)] * 2, "us"),
    "two runs with one thread id":
        (summary() + summary(least=2, most=25),
         [us("sleep", 100, 3, 20), us("sleep", 100, 2, 25)], "us"),
    "a cut line with a line end after it": (summary(most=217)[:-2] + "\n", [], "cut"),
    "rows take their unit from the summary after them":
        (rows(900, 700) + summary(count=2, least=700, act=700, mean=800, most=900, wide=True),
         [("sleep", 2, 700, 900)], "taken as ns"),
    "rows with SMI counts, in two runs":
        (rows(5, 6).replace("\n", "       0\n") + rows(9),
         [us("sleep", 2, 5, 6), us("sleep", 1, 9)], "us"),
    "rows of maxima": (rows(50, 60, 70, 55, 51, step=10), [us("sleep", 5, 50, 70)], "rejected"),
    "-H without its footer": (BINS, [us("sleep", 6, 2, 4), us("sleep", 3, 2, 4)], "all-threads"),
    "a paste that ends inside the minima":
        (BINS + "# Min Latencies: 00002", [us("sleep", 6, 2, 4), us("sleep", 3, 2, 4)],
         "overflows"),
    "rows left out":
        ("# Histogram\n000002 000005\n...\n000009 000001\n# Min Latencies: 00002\n"
         "# Max Latencies: 00009\n", [("sleep", None, 2000, 9000)], "rows are missing"),
    "all overflows":
        ("# Histogram\n# Min Latencies: 00070\n# Max Latencies: 00090\n"
         "# Histogram Overflows: 00020\n", [us("sleep", 20, 70, 90)], "us"),
    "a summary and the histogram of another run":
        (summary() + "# Total: 000000050\n# Min Latencies: 00009\n# Max Latencies: 00011\n",
         [us("sleep", 100, 3, 20), us("sleep", 50, 9, 11)], "overflows"),
    "JSON amid a log, threads by number":
        (summary() + cyclic_json() + "\nirq gravity...5 ns\n",
         [us("sleep", 100, 3, 20), us("sleep", 9, 1, 2), us("sleep", 5, 7, 8), ("irq", 1, 5, 5)],
         "us"),
    "JSON of another program": (cyclic_json("/usr/bin/oslat -D 1"), [], "oslat"),
    "JSON of a failed run": (cyclic_json(code=1), [], "failed"),
    "timerlat's bins alone":
        (TIMERLAT + "2 990 0\n4 10 1000\nover: 0 0\n",
         [us("irq", 1000, 2, 4), us("kernel", 1000, 4)], "Time unit"),
    "timerlat with most samples past its bins":
        (TIMERLAT + "2 9 1\nover: 0 8\ncount: 9 9\nmin: 2 2\navg: 2 300\nmax: 2 400\n",
         [us("irq", 9, 2), us("kernel", 9, 2, 400)], "-E"),
    "timerlat with no index":
        ("# Time unit is microseconds (us)\n   IRQ-000   Thr-000\n   5   7\n", [], "--no-index"),
    "two runs of timerlat top":
        (TOP + "0 #900 | 1 1 2 9 | 4 3 5 20\n" + TOP + "0 #950 | 2 2 2 7 | 4 4 5 12\n",
         [us("irq", 900, 1, 9), us("kernel", 900, 3, 20),
          us("irq", 950, 2, 7), us("kernel", 950, 4, 12)], None),
    "rows of Xenomai 2, some left out":
        ("RTD| 3.000| 4.000| 5.000| 0| 1.500| 9.250\n", [("user", None, 1500, 9250)], "test mode"),
    "latency with other buckets":
        ("HSD| avg| 21 - 22 | 9\nRTS| 2.100| 2.150| 2.190| 0| 0|\n",
         [("user", None, 2100, 2190)], "-B"),
    "a histogram of absolute values":
        ("HSD| avg| 2 - 3 | 9\nRTS| -2.500| 0.100| 2.750| 0| 0|\n",
         [("user", None, -2500, 2750)], "early wake-ups"),
    "latmus on a pin":
        ("RTT| 00:00:01 (oob-gpio, 1000 us period, priority 98, CPU1)\n"
         "RTS| 7.000| 8.000| 9.000| 0| 0|\n", [], "does not measure a timer"),
    "latmus on a network": (LATMUS.format("net") + NETWORK, [], "does not measure a timer"),
    "the same without its heading": (NETWORK, [], "measure a timer"),
    "latmus in a context of a later version, then on a timer":
        (LATMUS.format("userbus") + "RTS| 1.000| 2.000| 3.000| 0| 0|\n" +
         LATMUS.format("irq") + "RTS| 7.000| 8.000| 9.000| 0| 0|\n",
         [("irq", None, 7000, 9000)], "left out"),
    "latency doubts its peaks":
        ("RTS| 7.000| 8.000| 90.000| 0| 2|\nWarning! some latency peaks may have been due to "
         "involuntary mode switches.\n", [("user", None, 7000, 90000)], "its peaks"),
    "a CPU of timerlat with a thread and no interrupt":
        (TOP + "0 #0 | - - - - | 40 40 40 40\n1 #0 | 0 0 0 0 | 0 0 0 0\n",
         [us("kernel", None, 40)], None),
    "another tool's output beside a timer's":
        (OSNOISE + summary(), [us("sleep", 100, 3, 20)], "rtla timerlat"),
    "latmus with true counts":
        ("# libevl version: evl.0.52\n# context: irq\n# min latency: 0.500\n# avg latency: 0.900\n"
         "# max latency: 1.750\n# sample count: 30\n0 20\n1 10\n", [("irq", 30, 500, 1750)],
         "gravity"),
    "a sentence is no header":
        ("the expected and measured latency\n" + summary(), [us("sleep", 100, 3, 20)], "us"),
}

TABLES = {
    "units in the cells": ("Requested;Actual\n1 ms;1020 \N{MICRO SIGN}s\n", (1, 20), ""),
    "camel case and exponents": ("requestedSec\tactualSec\n1e-3\t1.02E-03\n", (1, 20), ""),
    "a title that looks like a header":
        ("Measured, requested\nrequested_us,actual_us\n1000,1020\n", (1, 20), ""),
    "notes above":
        ("Test,Latency\nRuns,500\nrequested_us,actual_us\n1000,1020\n", (1, 20), "above"),
    "thousands shown by a later row":
        ("request_us;actual_us\n1,000;1,020\n2,000;2,030.5\n", (2, 20, 30.5), ""),
    "a mark in doubt": ("request_ms;actual_ms\n1,000;1,020\n", (1, 20), "two ways"),
    "bad cells and sums":
        ("n,request_us,actual_us\n1,10,n/a\n2,10,30\nTotal,20,30\n", (1, 20), "'n/a' in column 3"),
    "a line break in a note":
        ('note,request_us,actual_us\n"one\ntwo",10,30\nx,10,40\n', (2, 20, 30), ""),
    "a cut last row": ("request_us,actual_us\n1000,1020\n1000,102", (1, 20), "cut"),
    "a whole last row": ("request_us,actual_us\n1000,1020\n1000,1030", (2, 20, 30), ""),
}


@pytest.mark.parametrize("case", LOGS)
def test_log(reader, case):
    text, expected, words = LOGS[case]
    report = read(reader, text)
    assert figures(report) == expected
    assert warned(report, words) if words else not report["warnings"], report["warnings"]


@pytest.mark.parametrize("text, words", [
    (OSNOISE + "Index CPU-000\n1 50\ncount: 50\nmin: 1\n", "run rtla timerlat"),
    ("Index   CPU-000\n1 50\n", "run rtla timerlat"),
    ("  Operating System Noise\nCPU Period Runtime Noise\n0 #5 5000 20\n", "run rtla timerlat"),
    ("hwlatdetect:  test duration 5 seconds\nMax Latency: 12us\n", "run cyclictest"),
    ("oslat V 2.60\nMinimum: 1 1 (us)\n", "run cyclictest"),
    ("T: 0 ( 31) P: 0 C: 90 Min: 8 Act: 13 Avg: 12 Max: 62\n", "signaltest"),
    ("RTH|---------cpu|ctx switches|-------total\nRTD| 0| 900| 900\n", "switchtest"),
    ("RTAI Testsuite - KERNEL latency (all data in nanoseconds)\n", "RTAI"),
    ("RTD| -800| -800| 5000| 7000| 7000| 0\n", "RTAI"),
])
def test_a_tool_that_is_not_read_is_named(reader, text, words):
    for wrap in bytes, *LINE_KEEPING.values():
        assert words in refusal(reader, wrap(text.encode()))["detail"]


@pytest.mark.parametrize("text, words", [
    (LATMUS.format("user") + "RTS| -70.000| 8.000| 900.000| 1| 2|\n\n*** WARNING: unexpected "
     "switches to in-band mode detected,\n latency figures displayed\n are NOT reliable.\n",
     "not reliable"),
    ("RTS| 7.000| 12.000| 9.000| 0| 0|\n", "a mean lies outside"),
    (summary(least=6, mean=5) + summary(1, 8, least=9, mean=10), "a mean lies outside"),
    (TOP + "0 #900 | 1 3 2 9 | 4 3 5 20\n", "a mean lies outside"),
    (SET + "min=5 max=6 avg_diff=9\n", "a mean lies outside"),
])
def test_a_run_that_cannot_be_right_gives_no_profile(daemon, text, words):
    report = read(daemon, text)
    assert warned(report, words) and not warned(report, "gravity in force")
    run = upload(daemon, text, board="b").json["run"]
    assert run["status"] == "rejected" and words in run["error"]
    assert daemon.request("GET", "/v1/boards/b/clocks/usec/profile").status == 404


def test_a_mean_from_the_bins_is_not_below_the_least(reader):
    text = "RTD| 2.700| 2.800| 2.900| 0| 0| 2.700| 2.900\nHSD| avg| 2 - 3 | 9\n"
    assert read(reader, text)["series"][0]["mean_ns"] == 2700


@pytest.mark.parametrize("line", ["late_us=20", "latency=20", "> late=20", "run 1 late_us=20",
                                  "run=1 late=20"])
def test_a_value_of_20_is_no_encoded_space(reader, line):
    assert refusal(reader, f"{line}\n33\n") == refusal(reader, f"{line[:-1]}1\n33\n")


def test_a_space_that_mail_encoded_is_no_value(reader):
    text = b"requested_us,actual_us,board \n1000,1020,pico_w \n1000,1030 us,pico_w \n"
    assert read(reader, quopri.encodestring(text)) == read(reader, text)


@pytest.mark.parametrize("case", TABLES)
def test_table(reader, case):
    text, expected, words = TABLES[case]
    report = read(reader, text, metric="set")
    assert figures(report) == [us("set", *expected)]
    assert warned(report, words) if words else not report["warnings"]


@pytest.mark.parametrize("encoding", ["utf-8", "latin-1", "utf-16", "utf-16-le", "utf-32"])
def test_the_micro_sign_and_no_break_spaces_in_each_encoding(reader, encoding):
    text = "Requested;Actual\n" + "1\xa0000\xa0\xb5s;1\xa0020\xa0\xb5s\n" * 40
    assert figures(read(reader, text.encode(encoding))) == [us("sleep", 40, 20)]


@pytest.mark.parametrize("mail", [bytes, quopri.encodestring])
@pytest.mark.parametrize("plain_rows", [0, 10_000])
def test_encodings_may_be_mixed_and_show_only_late(reader, mail, plain_rows):
    row = "1000 \xb5s;1020 \xb5s\n"
    data = b"Requested;Actual\n" + b"1000 us;1020 us\n" * plain_rows
    data += (row.encode("latin-1") + row.encode()) * 5000  # Some characters span two blocks.
    assert figures(read(reader, mail(data))) == [us("sleep", plain_rows + 10_000, 20)]


@pytest.mark.parametrize("prefix", ["[worker=09] ", "crc=B7 ", "[id=3D] ", "seq=0A1F ", "t=1B] ",
                                    "x" * 64 + " key=\n", "pad=\n"])
def test_a_plain_log_is_not_taken_for_mail(reader, prefix):
    lines = [SET, "min=20 max=20 avg_diff=20\n", SLEEP, "min=41 max=85 avg_diff=42\n"]
    text = "".join(prefix * ("=" in line) + line for line in lines).encode()
    for data in text, quopri.encodestring(text):
        assert figures(read(reader, data)) == [us("set", 1024, 20), us("sleep", 1024, 61, 105)]


def test_low_pulses_are_measured_on_request_and_pointed_to(reader):
    capture = "Time [ms],A\n0,1\n5,0\n6.02,1\n20,0\n21.025,1\n"
    assert warned(read(reader, capture, request_ns=10**6), "give --active-low")
    low = read(reader, capture, request_ns=10**6, active_low=1)
    assert figures(low) == [us("sleep", 2, 20, 25), ("A", 2, 2)] and not warned(low, "active-low")
    assert warned(read(reader, capture, request_ns=13_900_000, active_low=1), "leave out")
    assert "--active-low" in refusal(reader, capture[:-14], request_ns=10**6)["detail"]


def test_the_unit_comes_from_the_file_before_the_flag(reader):
    assert figures(read(reader, summary(), time_unit="ns")) == [("sleep", 100, 3, 20)]
    assert not read(reader, summary(), time_unit="us")["warnings"]
    stated = read(reader, cyclic_json(), time_unit="ns")
    assert figures(stated)[0] == us("sleep", 9, 1, 2) and warned(stated, "not used")


def test_a_long_histogram_streams(reader):
    text = "# Histogram\n" + "".join(f"{i:06} 000001\t{i % 2:06}\n" for i in range(20000))
    assert figures(read(reader, text, time_unit="ns")) == \
        [("sleep", 20000, 0, 19999), ("sleep", 10000, 1, 19999)]


def test_json_on_one_long_line(reader):
    bins = {str(i): 2 for i in range(100, 20100)}
    text = json.dumps({"resolution_in_ns": 1, "thread": {"0": {
        "histogram": bins, "cycles": 40001, "min": 100, "max": 99999}}}, separators=(",", ":"))
    [series] = read(reader, text)["series"]
    assert (series["count"], series["overflows"]) == (40001, 1)


@pytest.mark.parametrize("text, need, flags, expected", [
    ("requested,actual\n10,12\n", "time_unit", {"time_unit": "ms"}, us("sleep", 1, 2000)),
    ("10 12\n20 23\n", "time_unit", {"time_unit": "us"}, us("sleep", 2, 2, 3)),
    ("elapsed (us)\n1012\n", "request", {"request_ns": 10**6}, us("sleep", 1, 12)),
])
def test_what_a_table_lacks_is_asked_for(reader, text, need, flags, expected):
    problem = refusal(reader, text)
    assert problem["needs"] == need and "--" + need.replace("_", "-") in problem["detail"]
    assert figures(read(reader, text, **flags)) == [expected]


def test_a_capture_may_have_a_title_and_notes(reader):
    report = read(reader, "Latency test\nTime [ms];pin;note\n0;0;idle\n1;1;\n2,5;0;done\n",
                  request_ns=10**6)
    assert figures(report) == [us("sleep", 1, 500), ("pin", 1, 1)] and warned(report, "'note'")


def test_no_pulse_is_made_up_across_a_lost_row(reader):
    report = read(reader, "Time [s],a,b\n0,0,0\n1,1,0\n2,x,0\n3,1,0\n4,0,0\n5,1")
    assert report["channels"][0] == {"name": "a", "rising": 1, "falling": 1, "pulses": 0}
    assert warned(report, "line 4 was dropped") and warned(report, "line 7 was dropped")


@pytest.mark.parametrize("name", ["saleae/logic1.csv", "saleae/logic2_dates.csv",
                                  "vcd/analyser.vcd", "vcd/simulator.vcd"])
def test_the_only_channel_that_pulses_is_measured(reader, name):
    report = read(reader, (FIXTURES / name).read_bytes(), request_ns=10**6)
    assert figures(report)[0] == us("sleep", 2, 20, 25)


METADATA = "capturefile=logic-1\nsamplerate=500 kHz\ntotal probes=32\nunitsize=2\n" \
           "probe2=D1\nprobe10=D9\n"
SAMPLES = struct.pack("<12H", 0x200, 0, 2, 2, 0, 0x200, 0x202, 0x202, 2, 0, 0, 2)
EDGES = [("D1", 3, 2), ("D9", 1, 2)]


def test_sigrok_chunks_are_joined_by_number_even_inside_a_sample(reader):
    parts = [SAMPLES[:1], *(SAMPLES[i:i + 2] for i in range(1, len(SAMPLES), 2))]
    data = session(METADATA, {f"logic-1-{i + 1}": part for i, part in enumerate(parts)})
    assert figures(read(reader, data)) == EDGES
    assert figures(read(reader, data, channel="1", request_ns=3000))[0] == us("sleep", 2, 1, 3)
    for flags in {}, {"channel": "D7"}:
        problem = refusal(reader, data, request_ns=3000, **flags)
        assert problem["needs"] == "channel" and "'D1', 'D9'" in problem["detail"]


def test_sigrok_version_1_and_a_missing_rate(reader):
    old = METADATA.replace("samplerate=500 kHz\n", "").replace("=", " = ")
    data = session(old, {"logic-1": SAMPLES}, "1", zipfile.ZIP_STORED)
    assert figures(read(reader, data)) == EDGES
    assert refusal(reader, data, channel="D1", request_ns=1)["needs"] == "time_unit"


def test_a_capture_that_claims_too_much_is_refused_unread(reader):
    data = bytearray(session(METADATA, {f"logic-1-{i}": SAMPLES for i in range(1, 11)}))
    at = 0
    for _ in range(10):
        at = data.index(b"PK\x01\x02", at + 1)
        struct.pack_into("<I", data, at + 24, 0xfffffff0)
    problem = refusal(reader, bytes(data))
    assert problem["status"] == 413 and "32 GiB" in problem["detail"]


GOOD = session(METADATA, {"logic-1-1": SAMPLES}, compression=zipfile.ZIP_STORED)
REFUSED = {
    "Known are": b"Dear all,\nno figures today.\n",
    "empty": b"\n\n",
    "compressed": gzip.compress(b"x", mtime=0),
    "cut short or damaged": GOOD[:-30],
    "CRC": GOOD.replace(SAMPLES, bytes(len(SAMPLES))),
    "chunk 2 of the samples is missing":
        session(METADATA, {"logic-1-1": SAMPLES, "logic-1-3": SAMPLES}),
    "versions 1 and 2": session(METADATA, {"logic-1": SAMPLES}, "3"),
    "JSON from line 1 is cut short": cyclic_json()[:-9],
    "before that of the row above": "Time [s],A\n0.2,0\n0.1,1\n",
    "is before #9": "$var wire 1 ! a $end $enddefinitions $end\n#9 0!\n#3 1!\n",
    "no row of times": "requested_us,actual_us\n",
    "more than 100000 values": '{"file_version": 1, "x": [' + "1," * 100000 + "1]}",
    "distributions take more than": "".join(
        f"{thread:8}:{cycle + 1:8}:{sign << cycle // 2:8}\n"
        for cycle, sign in enumerate([1, -1] * 31) for thread in range(1024)),
    "members": b"PK\3\4" + bytes(300000) + b"PK\6\6" + bytes(28) + struct.pack("<Q", 250000)
        + GOOD,
    "more than 4096 series": "irq gravity...1 ns\n" * 4097,
}


@pytest.mark.parametrize("cause", REFUSED)
def test_a_refusal_names_its_cause(reader, cause):
    assert cause in refusal(reader, REFUSED[cause])["detail"]
