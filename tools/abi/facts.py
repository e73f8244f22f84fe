"""What one driver release says about the listed calls, and the files that record it."""

import re
from dataclasses import dataclass, field, replace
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
    type: str  # plain, pointer, handle or uuid, from its C type; or block or section.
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
    squared: bool = False


@dataclass
class Facts:
    version: str
    commit: str = "-"  # Of its tag in NVIDIA's repository, if that is known.
    calls: dict[str, Call] = field(default_factory=dict)
    copies: dict[str, list[Copy]] = field(default_factory=dict)  # By control.
    structs: dict[str, Struct] = field(default_factory=dict)
    constants: dict[str, int | None] = field(default_factory=dict)


def version_key(version: str) -> list[int]:
    return [int(part) for part in version.split(".")]


def _entries(facts: Facts) -> dict[str, list[str]]:
    """The lines of each call, set of copies, constant and struct, by a key that `gone` can name."""
    entries = {}
    for name, call in sorted(facts.calls.items()):
        words = [call.kind, name, hex(call.number), call.access, "nested" if call.nested else "-"]
        entries[f"call {name}"] = [" ".join([*words, *call.params])]
    for name, copies in sorted(facts.copies.items()):
        entries[f"copies {name}"] = [f"copies {name}"] + [
            f"  {c.pointer} {c.length}{'^2' * c.squared} {c.element_size} {c.direction}"
            for c in copies
        ]
    for name, value in sorted(facts.constants.items()):
        entries[f"constant {name}"] = [
            f"constant {name} {'absent' if value is None else hex(value)}"
        ]
    for name, struct in sorted(facts.structs.items()):
        entries[f"struct {name}"] = [f"struct {name} {struct.size}"] + [
            f"  {f.name} {f.offset} {f.size} {f.count} {f.stride} {f.type}" + " union" * f.in_union
            for f in struct.fields
        ]
    return entries


def dump(folder: Path, releases: list[Facts]) -> dict[Path, str]:
    """The list of `releases`, and a file for each that differs from the one before."""
    header = "# Written by tools/abi/generate. docs/design/abi.md explains the columns.\n"
    files = {folder / "releases.txt": header}
    before: dict[str, list[str]] = {}
    for release in releases:
        files[folder / "releases.txt"] += f"{release.version} {release.commit}\n"
        now = _entries(release)
        lines = [f"gone {key}" for key in before if key not in now]
        lines += [line for key, entry in now.items() if before.get(key) != entry for line in entry]
        if lines:
            files[folder / "versions" / f"{release.version}.txt"] = header + "\n".join(lines) + "\n"
        before = now
    return files


def _words(path: Path) -> list[tuple[int, bool, list[str]]]:
    """For each line that is not blank: its number, whether it is indented, and its words."""
    lines = enumerate(path.read_text("utf-8-sig").splitlines(), 1)
    split = ((n, line.startswith(" "), line.partition("#")[0].split()) for n, line in lines)
    return [line for line in split if line[2]]


def load(folder: Path) -> list[Facts]:
    """Every release, oldest first."""
    releases: list[Facts] = []
    index = folder / "releases.txt"
    for number, _, words in _words(index) if index.exists() else []:
        if len(words) != 2 or not VERSION.fullmatch(words[0]):
            raise AbiError(f"{index}:{number}: cannot read this line")
        old = releases[-1] if releases else Facts("")
        copied = dict(old.calls), dict(old.copies), dict(old.structs), dict(old.constants)
        releases.append(Facts(words[0], words[1], *copied))
        if (changes := folder / "versions" / f"{words[0]}.txt").exists():
            _apply(changes, releases[-1])
    return releases


def _apply(path: Path, facts: Facts) -> None:
    owner = ""
    for number, indented, words in _words(path):
        try:
            match words:
                case [name, offset, size, count, stride, kind, *union] if indented:
                    numbers = int(offset), int(size), int(count), int(stride)
                    old = facts.structs[owner]
                    new = Field(name, *numbers, kind, bool(union))
                    facts.structs[owner] = replace(old, fields=(*old.fields, new))
                case [pointer, length, size, direction] if indented:
                    name, squared = length.removesuffix("^2"), length.endswith("^2")
                    facts.copies[owner].append(Copy(pointer, name, int(size), direction, squared))
                case ["struct", owner, size]:
                    facts.structs[owner] = Struct(int(size), ())
                case ["copies", owner]:
                    facts.copies[owner] = []
                case ["constant", name, value]:
                    facts.constants[name] = None if value == "absent" else int(value, 16)
                case ["gone", "struct", name]:
                    del facts.structs[name]
                case ["gone", "copies", name]:
                    del facts.copies[name]
                case ["gone", "call", name]:
                    del facts.calls[name]
                case [kind, name, value, access, nested, *params] if kind in KINDS:
                    call = Call(kind, int(value, 16), tuple(params), access, nested == "nested")
                    facts.calls[name] = call
                case _:
                    raise ValueError
        except (ValueError, KeyError):
            raise AbiError(f"{path}:{number}: cannot read this line") from None


Names = dict[tuple[str, int], str]


def dump_names(names: Names) -> str:
    lines = ["# Written by tools/abi/generate: every call that some release names, allowed or not."]
    lines += [f"{kind} {number:#x} {name}" for (kind, number), name in sorted(names.items())]
    return "\n".join(lines) + "\n"


def load_names(path: Path) -> Names:
    names: Names = {}
    for number, _, words in _words(path) if path.exists() else []:
        match words:
            case [kind, value, name] if kind in KINDS and re.fullmatch("0x[0-9a-f]+", value):
                names[kind, int(value, 16)] = name
            case _:
                raise AbiError(f"{path}:{number}: cannot read this line")
    return names
