"""Writes the table as the arrays that hal/rm/table/rows.h declares."""

from collections.abc import Iterable

from tools.abi.facts import KINDS, version_key
from tools.abi.rules import DIRECTIONS, ROLES
from tools.abi.table import Call, Field, Layout, Table


def emit(table: Table) -> str:
    return _Writer().write(table)


def _row(*values: int | None, note: str) -> str:
    return "{" + ",".join("N" if v is None else str(int(v)) for v in values) + "},  // " + note


def _array(kind: str, name: str, rows: Iterable[str]) -> list[str]:
    rows = list(rows)
    return [f"constexpr std::array<{kind}, {len(rows)}> {name} = {{{{", *rows, "}};"]


class _Writer:
    """Gives each distinct string, layout, call and list of calls one place."""

    def __init__(self) -> None:
        self._strings: dict[str, int] = {}
        self._text_size = 0
        self._fields: list[str] = []
        self._layouts: dict[Layout, tuple[int, str]] = {}
        self._calls: dict[Call, tuple[int, str]] = {}

    def write(self, table: Table) -> str:
        members: list[str] = []
        starts: dict[tuple[int, ...], int] = {}
        versions = []
        for version in sorted(table.versions, key=version_key):
            calls = tuple(self._call(call) for call in table.versions[version])
            if calls not in starts:
                starts[calls] = sum(map(len, starts))
                members += [
                    ",".join(map(str, calls[i : i + 24])) + "," for i in range(0, len(calls), 24)
                ]
            versions.append(_row(self._string(version), starts[calls], len(calls), note=version))
        named = sorted((KINDS.index(k), number, name) for (k, number), name in table.names.items())
        names = [f"{{{kind},{number:#x},{self._string(name)}}}," for kind, number, name in named]
        lines = [
            "// Written by tools/abi/generate. Do not edit.",
            *_array("FieldRow", "kFields", self._fields),
            *_array("LayoutRow", "kLayouts", (row for _, row in self._layouts.values())),
            *_array("CallRow", "kCalls", (row for _, row in self._calls.values())),
            f"constexpr std::array<uint16_t, {sum(map(len, starts))}> kMembers = {{",
            *members,
            "};",
            *_array("VersionRow", "kVersions", versions),
            *_array("NameRow", "kNames", names),
            *_array("uint32_t", "kHoles", (f"{number:#x}," for number in table.holes)),
            "constexpr char kText[] =",
            *(f'"{text}\\0"' for text in self._strings),
            ";",
        ]
        return "\n".join(lines) + "\n"

    def _string(self, text: str) -> int:
        if text not in self._strings:
            self._strings[text] = self._text_size
            self._text_size += len(text) + 1
        return self._strings[text]

    def _field(self, f: Field) -> str:
        place = self._string(f.name), f.offset, f.size, f.count, f.stride
        if f.role == "data" and f.when_offset is None:
            return _row(*place, note=f.name)
        meaning = ROLES.index(f.role), DIRECTIONS.index(f.direction), f.creates, f.client_offset
        buffer = f.element_size, f.length_offset, self._layout(f.target)
        return _row(*place, *meaning, *buffer, f.when_offset, f.when_value, note=f.name)

    def _layout(self, layout: Layout | None) -> int | None:
        if layout is None:
            return None
        if layout not in self._layouts:
            rows = [self._field(field) for field in layout.special + layout.data]
            spans = len(self._fields), len(layout.special), len(layout.data)
            self._fields += rows
            row = _row(self._string(layout.name), layout.size, *spans, note=layout.name)
            self._layouts[layout] = len(self._layouts), row
        return self._layouts[layout][0]

    def _call(self, call: Call) -> int:
        if call not in self._calls:
            what = KINDS.index(call.kind), call.number, self._string(call.name)
            params = self._layout(call.params), call.repeats
            selector = call.selector_offset, KINDS.index(call.selects)
            row = _row(*what, *params, *selector, call.flat_mask, note=call.name)
            self._calls[call] = len(self._calls), row
        return self._calls[call][0]
