#!/usr/bin/python3
"""Rewrites the table of routes in docs/api.md from openapi.json. --check only compares them."""
import json
import re
import sys
from pathlib import Path
from typing import Any

HERE = Path(__file__).parent
DOCUMENT = json.loads((HERE / "openapi.json").read_text())
PAGE = HERE.parent / "docs" / "api.md"
HEAD = "| Route | Needs | Gives or does | Takes |\n|---|---|---|---|\n"
SOCKET_ONLY = "On the Unix socket alone."
PAGING = {"limit", "cursor"}

Json = dict[str, Any]


def resolved(item: Json) -> Json:
    """What a reference within the document stands for."""
    if not item.get("$ref", "").startswith("#/components/"):
        return item
    *_, kind, name = item["$ref"].split("/")
    return dict(DOCUMENT["components"][kind][name])


def needs(operation: Json) -> str:
    if SOCKET_ONLY in operation.get("description", ""):
        return "socket"
    if "security" not in operation:
        return ""
    return "trial" if "trial" in operation["security"][0]["token"] else "token"


def takes(operation: Json) -> str:
    parameters = [resolved(each) for each in operation.get("parameters", [])]
    content = operation.get("requestBody", {}).get("content", {})
    body = resolved(content.get("application/json", {}).get("schema", {}))
    places = {"Query": [each["name"] for each in parameters
                        if each["in"] == "query" and each["name"] not in PAGING],
              "Body": list(body.get("properties", []))}
    return " ".join(f"{place}: {', '.join(f'`{key}`' for key in keys)}."
                    for place, keys in places.items() if keys)


def meaning(operation: Json) -> str:
    parts = [operation["summary"] + "."]
    statuses = [status for status in operation["responses"] if status != "default"]
    if statuses != ["200"]:
        parts.append(f"Status {' or '.join(statuses)}.")
    if "externalDocs" in operation:
        parts.append(f"[More]({operation['externalDocs']['url'].removeprefix('../docs/')})")
    return " ".join(parts)


def table() -> str:
    return HEAD + "".join(
        f"| `{method.upper()} {path}` | {needs(operation)} | {meaning(operation)} "
        f"| {takes(operation)} |\n"
        for path, item in DOCUMENT["paths"].items()
        for method, operation in item.items() if method != "parameters")


def main() -> None:
    old = PAGE.read_text()
    new = re.sub(re.escape(HEAD) + r"(\|.*\n)*", lambda _: table(), old)
    if sys.argv[1:] != ["--check"]:
        PAGE.write_text(new)
    elif HEAD not in old or new != old:
        sys.exit("docs/api.md is out of date: run schema/api_table.py")


if __name__ == "__main__":
    main()
