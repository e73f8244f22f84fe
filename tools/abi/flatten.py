"""Turns a C type into a list of fields, and tells which of them need an explanation."""

import functools
import re
from collections.abc import Iterator
from dataclasses import dataclass, replace

from tools.abi.facts import Field, Struct

_UUID_SIZE = 16


@dataclass(frozen=True)
class CType:
    """A scalar, an array (`element` is set) or a record (it has `members`)."""

    size: int
    names: tuple[str, ...] = ()  # Its typedefs, outermost first.
    pointer: bool = False
    union: bool = False
    element: "CType | None" = None
    members: "tuple[Member, ...]" = ()


@dataclass(frozen=True)
class Member:
    name: str  # Empty for an anonymous record.
    offset: int
    type: CType


# Matched against the last part of a name, split into lower-case words. NVIDIA passes many of these
# as plain integers, so that the type alone says nothing.
_SUSPECT_WORDS = {
    "a handle": r"^h (?!class$)|\bhandles?\b",
    "a pointer": r"^pp? |\b(ptr|pointer|cookie|callback|address|addr|va)$",
    "a descriptor": r"\b(fds?|descriptors?)\b",
    "a GPU id": r"\bgpu ?ids?\b|(?<!sub )(?<!pci )\b(device|gpu) (ids?|instances?|inst)\b",
    "a UUID": r"\b(uuids?|gid)\b",
    "a process id": r"\b(pids?|(proc|process) ids?)\b",
}
# In a struct that holds an array, these may say how far the driver goes into it.
_BOUND_WORDS = (
    r"\b(counts?|cnt|num|size|len|length|index|idx|indices|entries|max|mask|offset|start\w*)\b"
)
_SUSPECT_TYPES = {
    "pointer": "a pointer",
    "handle": "a handle",
    "uuid": "a UUID",
}


def suspicion(field: Field) -> str | None:
    """What the field seems to be, if it may be more than data."""
    if field.type in _SUSPECT_TYPES:
        return _SUSPECT_TYPES[field.type]
    words = _words(field.name)
    return next((what for what, rule in _SUSPECT_WORDS.items() if re.search(rule, words)), None)


def may_be_bound(field: Field, struct: Struct) -> bool:
    """Whether the field seems to count or index an array that lies beside it."""
    if not re.search(_BOUND_WORDS, _words(field.name)) or field.size > 8:
        return False
    row, inside, _ = field.name.rpartition("[].")
    if not inside:
        return field.count == 1 and any(other.count > 1 for other in struct.fields)
    # An array within an element of an array is a block, or is spelled out.
    return any(
        other.name.startswith(row + "[") and (other.type == "block" or "[0]" in other.name)
        for other in struct.fields
    )


@functools.cache
def _words(name: str) -> str:
    last = name.rpartition(".")[2]
    return " ".join(re.findall(r"[A-Z]{2,}s?(?![a-z])|[A-Z]?[a-z]+(?:2[a-z])?|[A-Z]", last)).lower()


def sections(page: CType) -> Struct:
    """The members of a shared page. Those that begin with a time stamp are sections."""
    fields = []
    for member in page.members:
        one = member.type.element or member.type
        stamped = bool(one.members) and one.members[0].name == "lastModifiedTimestamp"
        place = member.offset, one.size, member.type.size // one.size, one.size
        fields.append(Field(member.name, *place, "section" if stamped else "plain"))
    return Struct(page.size, tuple(fields))


def flatten(record: CType) -> Struct:
    return Struct(record.size, tuple(_fields("" if record.members else "value", 0, record)))


def _fields(name: str, offset: int, kind: CType) -> Iterator[Field]:
    if "NvProcessorUuid" in kind.names or "NvUuid" in kind.names:
        yield Field(name, offset, _UUID_SIZE, 1, _UUID_SIZE, "uuid")
    elif kind.element:
        yield from _array_fields(name, offset, kind)
    elif kind.members:
        overlaps = kind.union and len(kind.members) > 1
        for member in kind.members:
            path = ".".join(filter(None, (name, member.name)))
            for field in _fields(path, offset + member.offset, member.type):
                yield replace(field, in_union=field.in_union or overlaps)
    elif kind.pointer or {"NvP64", "NvUPtr"} & set(kind.names):
        yield Field(name, offset, kind.size, 1, kind.size, "pointer")
    elif kind.size:
        handle = "NvHandle" in kind.names
        yield Field(name, offset, kind.size, 1, kind.size, "handle" if handle else "plain")


def _array_fields(name: str, offset: int, array: CType) -> Iterator[Field]:
    element = array
    while element.element:
        element = element.element
    count = array.size // element.size
    for field in _fields(name + "[]", offset, element):
        if field.name == name + "[]":
            field = replace(field, name=name)
        # A field has one stride, so an array within an array is spelled out or becomes a block.
        if field.count > 1 and suspicion(field):
            for i in range(count):
                spelled = f"{name}[{i}]{field.name.removeprefix(name + '[]')}"
                yield replace(field, name=spelled, offset=field.offset + i * element.size)
        else:
            size = (field.count - 1) * field.stride + field.size
            kind = "block" if field.count > 1 else field.type
            yield replace(field, size=size, count=count, stride=element.size, type=kind)
