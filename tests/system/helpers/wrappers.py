"""What terminals, mailers and editors do to a text. Each takes and returns bytes."""
import quopri
import re
import textwrap


def prefixed(prefix):
    return lambda data: b"".join(prefix + line for line in re.findall(rb"[^\n]*\n|[^\n]+", data))


def as_text(change):
    return lambda data: change(data.decode()).encode()


def wrapped(width):
    def wrap(line):
        return textwrap.fill(line, width, break_long_words=False, break_on_hyphens=False)
    return as_text(lambda text: "\n".join(map(wrap, text.split("\n"))))


def reflow(text):
    return textwrap.fill(text, 72, break_long_words=False, break_on_hyphens=False) + "\n"


def encoded(name):
    return lambda data: data.decode().encode(name)


def chain(*steps):
    def apply(data):
        for step in steps:
            data = step(data)
        return data
    return apply


def crlf(data):
    return re.sub(rb"\r?\n", b"\r\n", data)


PYTERM = prefixed(b"2024-05-06 07:08:09,101 # ")

# These keep lines whole, so they hold for every format.
LINE_KEEPING = {
    "crlf": crlf,
    "cr": lambda data: re.sub(rb"\r?\n", b"\r", data),
    "doubled returns": lambda data: crlf(data).replace(b"\r", b"\r\r"),
    "no last line end": lambda data: data.rstrip(),
    "blank lines": lambda data: data.replace(b"\n", b"\n\n"),
    "trailing spaces": lambda data: re.sub(rb"\r?\n", b"  \n", data),
    "bom": encoded("utf-8-sig"),
    "utf-16": chain(crlf, encoded("utf-16")),
    "utf-16 big, no mark": encoded("utf-16-be"),
    "utf-32": encoded("utf-32"),
    "after zeros": lambda data: bytes(3000) + b"\n" + data,
    "after noise": lambda data: b"\0x\0\xfe\xe2\x80~\0\n" + data,
    "utf-16, half a pair": lambda data: "\ud800\n".encode("utf-16", "surrogatepass")
    + data.decode().encode("utf-16-le"),
    "quoted": prefixed(b"> "),
    "quoted deeply": prefixed(b"> >> > "),
    "quoted in html": prefixed(b"&gt; "),
    "piped": prefixed(b"| "),
    "indented": prefixed(b"    "),
    "rx": prefixed(b"RX "),
    "pyterm": PYTERM,
    "old pyterm": prefixed(b"XXXX-XX-XX XX:XX:XX,XXX - INFO # "),
    "minicom": prefixed(b"[2024-05-06 07:08:09.101] "),
    "ci": prefixed(b"2024-05-06T07:08:09.1011213Z "),
    "ts": prefixed(b"May  6 07:08:09 "),
    "arduino": prefixed(b"07:08:09.101 -> "),
    "kernel stamps": prefixed(b"[   12.345678] "),
    "fenced": lambda data: b"Here it is:\n\n```console\n" + data + b"\n```\nAny idea?\n",
    "coloured": lambda data: re.sub(rb"([^\r\n]+)", b"\x1b[1;32m\\1\x1b[0m\x1b[K", data),
    "tabs to spaces": lambda data: data.expandtabs(),
    "no-break spaces": lambda data: data.replace(b" ", "\N{NO-BREAK SPACE}".encode()),
    "quoted-printable": quopri.encodestring,
    "encoded, then padded": lambda data: quopri.encodestring(PYTERM(data)).replace(b"\n", b" \n"),
    "quoted, then encoded": chain(prefixed(b">> "), quopri.encodestring),
    "encoded, then quoted": chain(PYTERM, quopri.encodestring, prefixed(b"> ")),
    "everything": chain(PYTERM, prefixed(b"> "), crlf, encoded("utf-16")),
}

# These hold for the logs, whose records are known by their words.
LINE_BREAKING = {
    "wrapped": wrapped(72),
    "wrapped narrowly, quoted": chain(wrapped(30), prefixed(b"> ")),
    "reflowed": as_text(reflow),
    "bold": lambda data: re.sub(rb"([^\r\n]+)", rb"*\1*", data),
    "spaces collapsed": lambda data: re.sub(rb"[ \t]+", b" ", data),
}
