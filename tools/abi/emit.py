"""Writes the table as the JSON that hal/rm/abi/unpack.cc reads, alone or within rows.inc."""

import json
from dataclasses import fields
from typing import Any

from tools.abi.facts import KINDS
from tools.abi.rules import DIRECTIONS, ROLES, Rules
from tools.abi.table import Call, Field, Layout, Table

# Raise it, here and in hal/rm/abi/unpack.cc, also when a change to allow.toml closes a hole: table
# files hold the rules that they were made with.
FORMAT = 1
_ENUMS = {"role": ROLES, "direction": DIRECTIONS, "kind": KINDS, "selects": KINDS}


def to_json(table: Table, versions: list[str]) -> str:
    """Each distinct layout, call and list of calls is written once, and then named by its index."""
    layouts: dict[Layout, int] = {}
    layout_rows: list[Any] = []
    calls: dict[Call, int] = {}
    lists: dict[tuple[int, ...], int] = {}

    def layout(one: Layout) -> int:
        if one not in layouts:
            rows = [[field(f) for f in group] for group in (one.special, one.data)]
            layouts[one] = len(layout_rows)
            layout_rows.append([one.name, one.size, *rows])
        return layouts[one]

    def changed(row: Field | Call, skip: int) -> dict[str, Any]:
        """The attributes that do not have their defaults."""
        values = {}
        for attribute in fields(row)[skip:]:
            value = getattr(row, attribute.name)
            if value != attribute.default:
                if attribute.name in _ENUMS:
                    value = _ENUMS[attribute.name].index(value)
                values[attribute.name] = layout(value) if isinstance(value, Layout) else value
        return values

    def field(f: Field) -> list[Any]:
        more = changed(f, 5)
        return [f.name, f.offset, f.size, f.count, f.stride, *([more] if more else [])]

    releases = {}
    indexes: dict[int, int] = {}  # By the identity of a list of calls, which is slow to hash.
    for version in versions:
        own = table.versions[version]
        if id(own) not in indexes:
            members = tuple(calls.setdefault(call, len(calls)) for call in own)
            indexes[id(own)] = lists.setdefault(members, len(lists))
        releases[version] = indexes[id(own)]
    document = {
        "format": FORMAT,
        "releases": releases,
        "tables": list(lists),
        "holes": table.holes,
        "calls": [changed(call, 0) for call in calls],
        "layouts": layout_rows,
    }
    return json.dumps(document, separators=(",", ":")) + "\n"


def to_include(table: Table, rules: Rules) -> str:
    """The definitions that hal/rm/abi/built_in.cc needs. They hold no pointer to relocate."""
    strings = {"": 0}
    size = 1

    def string(text: str) -> int:
        nonlocal size
        if text not in strings:
            strings[text] = size
            size += len(text) + 1
        return strings[text]

    named = sorted(
        (KINDS.index(kind), number, name) for (kind, number), name in table.names.items()
    )
    names = [f"{{{k},{n:#x},{string(s)},{string(rules.refused.get(s, ''))}}}," for k, n, s in named]
    text = to_json(table, list(table.versions))
    lines = [
        "constexpr NameRow kNames[] = {",
        *names,
        "};",
        "constexpr char kText[] =",
        *(json.dumps(one)[:-1] + '\\0"' for one in strings),
        ";",
        "constexpr char kTable[] =",
        *(json.dumps(text[at : at + 4000]) for at in range(0, len(text), 4000)),
        ";",
    ]
    return "\n".join(lines) + "\n"
