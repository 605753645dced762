"""A table made by hand is read rightly, or refused with its cause. It is never misread."""
import random
from copy import copy

import pytest

from importing import daemon_for_module, figures, read, refusal, shared, upload, us, warned

reader = daemon_for_module()

TIMES = "requested_us,actual_us\n100,112\n200,214\n"
BOTH = [us("sleep", 2, 12, 14)]

# The text, its series, and words that a warning must have.
READ = {
    "row numbers named count": ("count,latency_us\n1,9\n2,8\n3,11\n", [us("sleep", 3, 8, 11)], ""),
    "a row number that is none":
        ("count,late_us\n1,14\n?,5\n3,12\n4,14\n", [us("sleep", 3, 12, 14)], "no count"),
    "a histogram": ("latency_us,count\n3,0\n4,70\n5,20\n9,1\n", [us("sleep", 91, 4, 9)], ""),
    "a histogram by frequency": ("frequency late_us\n1 4\n2 5\n", [us("sleep", 3, 4, 5)], ""),
    "one column with decimal commas":
        ("Wake-up latency (us)\n12,5\n13,25\n", [us("sleep", 2, 12.5, 13.25)], ""),
    "a measured latency is no actual time":
        ("interval_us,measured latency (us)\n1000,12\n1000,14\n", BOTH, ""),
    "a difference is no request":
        ("actual - target (us),target_us,actual_us\n12,100,112\n14,200,214\n", BOTH, ""),
    "ticks beside times":
        ("req_ticks,actual_ticks,req_us,actual_us\n1,2,100,112\n2,3,200,214\n", BOTH, ""),
    "ticks beside a lateness": ("requested_ticks,late_us\n1,12\n2,14\n", BOTH, ""),
    "wrapped in 16 bits": ("late_us\n65533\n4\n", [us("sleep", 2, -3, 4)], "wrapped"),
    "wrapped in 32 bits": ("late_us\n4294967293\n4\n", [us("sleep", 2, -3, 4)], "wrapped"),
    "wrapped in 64 bits":
        ("late_us\n18446744073709551613\n4\n", [us("sleep", 2, -3, 4)], "wrapped"),
    "wrapped, then divided": ("late_us\n4294964.296\n4\n", [us("sleep", 2, -3, 4)], "wrapped"),
    "16 bits of nanoseconds": ("late_ns\n65533\n", [("sleep", 1, 65533, 65533)], ""),
    "another table below": (TIMES + "\nflash,ram\n5230,510\n", BOTH, "ends at line 5"),
    "rows under a title": (TIMES + "Sizes:\n5230,510\n", BOTH, "ends at line 4"),
    "another table between spaces":
        ("req_us actual_us\n100 112\n200 214\nold new\n52 51\n", BOTH, "ends at line 4"),
    "a table of cycles below":
        (TIMES + "requested_cycles,actual_cycles\n52,51\n", BOTH, "not in a unit of time"),
    "a remark between rows": (TIMES.replace("112\n", "112\nreconnected\n"), BOTH, ""),
    "a row of no values": (TIMES.replace("112\n", "112\nn/a,n/a\n"), BOTH, "dropped"),
    "statistics under row numbers": ("n,late_us\n1,12\n2,14\nStd. dev.,1\n", BOTH, "sums up"),
    "a missing cell between spaces": ("n late_us ok\n1 12 1\n2 1\n3 14 1\n", BOTH, "2 cells"),
    "minima and maxima":
        ("req_us,late min (us),late avg (us),max\n100,5,7,9\n200,4,6,30\n",
         [("sleep", None, 4000, 30000)], ""),
    "a board between gaps": ("board   late_us\nPico W   12\nPico W   14\n", BOTH, "Pico-W"),
    "a mark that the request confirms": ("req_ms\tactual_ms\n1\t1,012\n2\t2,014\n", BOTH, ""),
}

# The text, and words that the refusal must have.
REFUSED = {
    "row numbers or counts": ("count,latency_us\n1,4\n2,5\n3,6\n", "'count', could number"),
    "a count of neither kind": ("count,latency_us\n70,5\n20,4\n", "'count', could number"),
    "thousands or decimals": ("| req_us | actual_us |\n| 1,000 | 1,012 |\n", "'1,000' in line 2"),
    "quoted commas": ('req_us,actual_us\n"1,000","1,012"\n', "decimals or thousands"),
    "points between semicolons": ("req_us;actual_us\n1.000;1.012\n", "decimals or thousands"),
    "hundreds beside thousands": ("late_us\n950\n1.012\n", "decimals or thousands"),
    "a space in a lone column": ("late_us\n950\n1 012\n", "one number or two"),
    "fractions of a nanosecond": ("late_ns\n5.450\n", "decimals or thousands"),
    "cycles": ("req_us,measured cycles\n10,170\n", "column 2, 'measured cycles', is not"),
    "ticks in the row of units": ("requested,actual\nticks,us\n1,1012\n", "'requested', is not"),
    "two actual times": ("req_us,actual_a_us,actual_b_us\n10,12,13\n", "and column 3"),
    "means alone": ("req_us,actual avg (us)\n100,112\n", "would make timers early"),
    "the least of what": ("req_us,min_us,max_us\n100,112,130\n", "'actual min' or 'late min'"),
    "a latency that holds the request":
        ("req_us,latency_us\n100,112\n200,214\n", "a little above each request"),
    "no result": ("delay_us,time_us\n100,112\n", "name one 'actual'"),
    "two rows of names": ("requested,actual,\nus,min,max\n100,112,130\n", "two rows"),
    "labelled values": ("target=100us, elapsed (us) = 112\n" * 2, "labelled values"),
    "a sentence": ("The real cause, I think, is the clock\n", "Known are"),
}


@pytest.mark.parametrize("case", READ)
def test_read(reader, case):
    text, expected, words = READ[case]
    report = read(reader, text, metric="sleep")
    assert figures(report) == expected
    assert warned(report, words) if words else not report["warnings"], report["warnings"]


@pytest.mark.parametrize("case", REFUSED)
def test_refused(reader, case):
    text, words = REFUSED[case]
    assert words in refusal(reader, text, time_unit="us")["detail"]


def test_a_time_in_a_name_is_not_the_unit(reader):
    assert refusal(reader, "latency_1ms\n12\n")["needs"] == "time_unit"


@pytest.mark.parametrize("name, flags, expected", [
    ("count-column.csv", {}, us("sleep", 4, 44, 52)),
    ("wrapped-negative.csv", {}, us("sleep", 3, -15, -2)),
    ("second-table.md", {}, us("sleep", 2, 18, 19)),
    ("ticks-as-time.csv", {"time_unit": "ms"}, "requested_ticks"),
    ("active-low.csv", {"request_ns": 500000, "active_low": 1}, us("sleep", 3, 19, 22)),
    ("min-avg-max.md", {}, ("sleep", None, 6000, 51000)),
    ("two-row-header.txt", {}, "two rows"),
    ("board-cell.csv", {"board": "nano"}, us("sleep", 2, 14, 15)),
    ("time-taken-for-capture.csv", {}, "'actual'"),
    ("taken-for-header.log", {}, "labelled values"),
    ("rtd-latency.log", {}, ("user", None, 2875, 9750)),
    ("other-rtd-rows.log", {}, "RTAI"),
    ("noise-tool-advice.log", {}, "rtla timerlat"),
])
def test_shared_faults(reader, name, flags, expected):
    data = shared("faults/" + name).read_bytes()
    if isinstance(expected, str):
        assert expected in refusal(reader, data, **flags)["detail"]
    else:
        assert figures(read(reader, data, **flags))[0] == expected


UNITS = {"ns": 1, "us": 10**3, "\N{MICRO SIGN}s": 10**3, "ms": 10**6, "s": 10**9}
NEIGHBOURS = [["Old", "New"], ["flash (bytes)", "ram (bytes)", "stack"], ["size"],
              ["requested_ticks", "actual_ticks"], ["Year", "32-bit", "64-bit"]]


class Layout:
    """One way to write tables, chosen at random."""

    def __init__(self, rng):
        self.rng = rng
        self.separator = rng.choice([",", ", ", ";", "\t", " | ", "   "])
        self.mark = rng.choice(".,")
        self.thousands = rng.choice(["", "", "'", " ", ".,".replace(self.mark, "")])
        self.shows_mark = False
        self.all_decimals = rng.random() < 0.3

    def number(self, ns, unit):
        whole, fraction = divmod(abs(ns), UNITS[unit])
        decimals = str(UNITS[unit] + fraction)[1:]
        decimals = decimals if self.all_decimals else decimals.rstrip("0")
        text = f"{whole:,}".replace(",", self.thousands) + (self.mark + decimals) * bool(decimals)
        self.shows_mark |= bool(decimals) and len(decimals) != 3 or whole > 999999
        return "-" * (ns < 0) + text

    def column(self, names, values_ns):
        name, unit = self.rng.choice(names), self.rng.choice(list(UNITS))
        cells = [self.number(ns, unit) for ns in values_ns]
        if self.rng.random() < 0.2:
            return [name] + [f"{cell} {unit}" for cell in cells]
        return [self.rng.choice(["{}_{}", "{} ({})", "{} [{}]"]).format(name, unit)] + cells

    def text(self, rows):
        def line(cells):
            quoted = [f'"{cell}"' if self.separator[0] == "," and "," in cell else cell
                      for cell in cells]
            return ("| {} |\n" if "|" in self.separator else "{}\n").format(
                self.separator.join(quoted))
        ruler = "|---" * len(rows[0]) + "|\n" if "|" in self.separator else ""
        return line(rows[0]) + ruler + "".join(map(line, rows[1:]))

    def neighbour(self):
        names = self.rng.choice(NEIGHBOURS)
        rows = [[str(self.rng.randrange(2, 900)) for _ in names] for _ in range(3)]
        return self.rng.choice(["\n", "\nCode size:\n\n", ""]) + self.text([names] + rows)


def random_table(rng):
    """Its text, and the count, least and greatest of its lateness."""
    layout, count = Layout(rng), rng.randrange(2, 9)
    step = rng.choice([1, 250, 1000])
    late = [rng.randrange(-3000 // step, 90000 // step) * step for _ in range(count)]
    requests = [rng.choice([100, 250, 500, 1000, 2000, 10000, 10**6]) * 1000 for _ in late]
    weights = [1] * count
    kind = rng.choice(["actual", "actual", "late", "late alone", "histogram", "range"])
    columns = []
    if kind == "histogram":
        late = sorted(set(late))
        weights = [rng.randrange(2, 500) for _ in late]
        columns.append([rng.choice(["count", "Frequency", "samples"]), *map(str, weights)])
    elif rng.random() < 0.4:
        columns.append([rng.choice(["n", "count", "Run"]), *map(str, range(1, count + 1))])
    if kind in ("actual", "late", "range"):
        columns.append(layout.column(["requested", "Target", "delay"], requests))
    if kind == "range":
        for name, more, writer in ("min", 0, layout), ("avg", 2000, copy(layout)), \
                ("max", 7000, layout):  # The means are not read, so they settle no mark.
            columns.append(writer.column([f"actual {name}"],
                                         [sum(pair) + more for pair in zip(requests, late)]))
    elif kind == "actual":
        columns.append(layout.column(["actual", "Measured", "elapsed"],
                                     map(sum, zip(requests, late))))
    else:
        columns.append(layout.column(["late", "Latency", "overshoot"], late))
    for name in rng.sample(["actual_ticks", "temperature", "overhead %"], rng.randrange(3)):
        columns.append([name] + [str(rng.randrange(2, 900)) for _ in late])
    rng.shuffle(columns)
    if layout.thousands == ".,"[layout.separator == ";"] and not layout.shows_mark:
        return random_table(rng)  # Byte for byte, it is a usual table with decimals.
    text = layout.text(list(zip(*columns)))
    above, below = (layout.neighbour() * (rng.random() < 0.4) for _ in range(2))
    truth = (None, min(late), max(late) + 7000) if kind == "range" else \
        (sum(weights), min(late), max(late))
    return above + rng.choice(["", "Timer test\n", "\n"]) + text + below, truth


def test_no_random_table_is_misread(reader):
    rng, tables, right = random.Random(1), 1500, 0
    for _ in range(tables):
        text, truth = random_table(rng)
        reply = upload(reader, text, dry_run=1)
        assert reply.status in (200, 422), text
        if reply.status == 200 and reply.json["series"]:
            assert figures(reply.json) == [("sleep", *truth)], text
            right += 1
    assert right > tables * 0.8
