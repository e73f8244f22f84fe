"""Writes the manual's list of supported calls and releases."""

import itertools

from tools.abi.facts import KINDS
from tools.abi.rules import Rules
from tools.abi.table import Table

_TITLES = {"escape": "Escapes", "class": "Classes", "control": "Controls", "uvm": "UVM calls"}


def page(table: Table, rules: Rules) -> str:
    lines = [
        "# Supported calls and driver releases",
        "",
        "<!-- Written by tools/abi/generate from hal/rm/table. -->",
        "",
        "The broker serves the calls below, each in the releases that define it, and refuses every",
        "other. [The ABI table](../design/abi.md) explains how the list is made and how to add "
        "to it.",
        "",
        "## Releases",
        "",
        "| Branch | Releases with a table of their own |",
        "|---|---|",
    ]
    for branch, versions in itertools.groupby(table.versions, lambda v: v.split(".")[0]):
        lines.append(f"| {branch} | {', '.join(versions)} |")
    rows = {(c.kind, c.name): c for calls in table.versions.values() for c in calls}
    for kind in KINDS:
        lines += ["", f"## {_TITLES[kind]}", "", "| Call | Number | Rule |", "|---|---|---|"]
        for (_, name), call in sorted(row for row in rows.items() if row[0][0] == kind):
            number = f"{call.number:#x}"
            if call.flat_mask:
                number += f" to {call.number | (~call.flat_mask & 0xFFFFFFFF):#x}"
            lines.append(f"| `{name}` | {number} | `{call.rule}` |")
    lines += ["", "## Rules", "", "| Rule | What the call does |", "|---|---|"]
    lines += [f"| `{rule}` | {effect} |" for rule, effect in sorted(rules.effects.items())]
    lines += ["", "## Refused on purpose", "", "| Calls | Why |", "|---|---|"]
    for why, names in itertools.groupby(rules.refused, rules.refused.__getitem__):
        lines.append(f"| {', '.join(f'`{name}`' for name in names)} | {why} |")
    return "\n".join(lines) + "\n"
