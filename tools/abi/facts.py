"""What one driver release says about the listed calls, and the file that records it."""

import re
from dataclasses import dataclass, field
from pathlib import Path

from tools.abi.errors import AbiError

# In the order of gpukit::rm::CallKind.
KINDS = ("escape", "class", "control", "uvm")

VERSION = re.compile(r"\d+(\.\d+){1,2}")


@dataclass(frozen=True)
class Field:
    """A scalar or an array of them, at the end of a path through nested records."""

    name: str
    offset: int
    size: int
    count: int
    stride: int
    type: str  # plain, pointer, handle or uuid, from its C type.
    in_union: bool = False


@dataclass(frozen=True)
class Struct:
    size: int
    fields: tuple[Field, ...]


@dataclass(frozen=True)
class Call:
    kind: str
    number: int
    params: tuple[str, ...]  # A struct for each form. None if it takes nothing.
    # user or privileged. `unknown` is a control that the headers define and the open modules do
    # not export. `absent` is a call that this release lacks.
    access: str = "user"
    nested: bool = False  # The driver follows a pointer in its parameters.


@dataclass(frozen=True)
class Copy:
    """How the driver copies the buffer behind a pointer in a control's parameters."""

    pointer: str
    length: str
    element_size: int
    direction: str


@dataclass
class Facts:
    version: str
    calls: dict[str, Call] = field(default_factory=dict)
    copies: dict[str, list[Copy]] = field(default_factory=dict)  # By control.
    structs: dict[str, Struct] = field(default_factory=dict)
    constants: dict[str, int | None] = field(default_factory=dict)


def version_key(version: str) -> list[int]:
    return [int(part) for part in version.split(".")]


def dump(facts: Facts) -> str:
    lines = ["# Written by tools/abi/generate. docs/abi.md explains the columns."]
    for name, call in sorted(facts.calls.items()):
        words = [call.kind, name, hex(call.number), call.access, "nested" if call.nested else "-"]
        lines.append(" ".join([*words, *call.params]))
    for name, copies in sorted(facts.copies.items()):
        lines += [
            f"copy {name} {c.pointer} {c.length} {c.element_size} {c.direction}" for c in copies
        ]
    for name, value in sorted(facts.constants.items()):
        lines.append(f"constant {name} {'absent' if value is None else hex(value)}")
    for name, struct in sorted(facts.structs.items()):
        lines.append(f"struct {name} {struct.size}")
        lines += [
            f"  {f.name} {f.offset} {f.size} {f.count} {f.stride} {f.type}" + " union" * f.in_union
            for f in struct.fields
        ]
    return "\n".join(lines) + "\n"


def load(path: Path) -> Facts:
    facts = Facts(path.stem)
    struct = ""
    for number, line in enumerate(path.read_text("utf-8-sig").splitlines(), 1):
        try:
            match line.partition("#")[0].split():
                case []:
                    pass
                case [name, offset, size, count, stride, kind, *union] if line[0] == " ":
                    numbers = int(offset), int(size), int(count), int(stride)
                    old = facts.structs[struct]
                    new = Field(name, *numbers, kind, bool(union))
                    facts.structs[struct] = Struct(old.size, (*old.fields, new))
                case ["struct", struct, size]:
                    facts.structs[struct] = Struct(int(size), ())
                case ["copy", name, pointer, length, size, direction]:
                    copy = Copy(pointer, length, int(size), direction)
                    facts.copies.setdefault(name, []).append(copy)
                case ["constant", name, value]:
                    facts.constants[name] = None if value == "absent" else int(value, 16)
                case [kind, name, value, access, nested, *params] if kind in KINDS:
                    call = Call(kind, int(value, 16), tuple(params), access, nested == "nested")
                    facts.calls[name] = call
                case _:
                    raise ValueError
        except (ValueError, KeyError):
            raise AbiError(f"{path}:{number}: cannot read this line") from None
    return facts


Names = dict[tuple[str, int], str]


def dump_names(names: Names) -> str:
    lines = ["# Written by tools/abi/generate: every call that some release names, allowed or not."]
    lines += [f"{kind} {number:#x} {name}" for (kind, number), name in sorted(names.items())]
    return "\n".join(lines) + "\n"


def load_names(path: Path) -> Names:
    names: Names = {}
    for number, line in enumerate(path.read_text("utf-8-sig").splitlines(), 1):
        match line.partition("#")[0].split():
            case []:
                pass
            case [kind, value, name] if kind in KINDS and re.fullmatch("0x[0-9a-f]+", value):
                names[kind, int(value, 16)] = name
            case _:
                raise AbiError(f"{path}:{number}: cannot read this line")
    return names
