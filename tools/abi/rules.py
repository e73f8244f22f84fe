"""The reviewed list: which calls are allowed, and what their fields mean."""

import tomllib
from collections.abc import Container
from dataclasses import dataclass, field
from pathlib import Path
from typing import Any

from tools.abi.errors import AbiError
from tools.abi.facts import KINDS

# In the order of gpukit::rm::Role and Direction.
ROLES = (
    *("data", "client", "object", "pointer", "address", "descriptor"),
    *("gpu_id", "gpu_uuid", "device_instance", "process_id", "bounded"),
)
# The ways in which a number can reach into an array. Each has the role `bounded` in the table.
BOUNDS = ("count", "index", "mask", "bytes")
DIRECTIONS = ("in", "out", "inout")


@dataclass(frozen=True)
class CallRule:
    kind: str
    rule: str
    params: tuple[str, ...] = ()  # Only where the source does not tie a struct to the call.
    number: int | None = None  # Only for a control that no header names and that takes nothing.
    repeats: bool = False
    selector: str = ""  # The field that holds the number of a call of kind `selects`.
    selects: str = "escape"
    page: str = ""  # The struct that a mapping of the object shows.
    stale_size: int = 0  # A size that NVIDIA's own libraries send, and that the driver refuses.
    described_by: str = ""  # The release whose layout holds for those that describe none.


@dataclass(frozen=True)
class FieldRule:
    role: str
    direction: str = "in"
    why: str = ""  # Required of data.
    client: str = ""
    creates: bool = False
    depends: bool = False  # The new object cannot outlive this one.
    ignored: bool = False  # Callers leave anything here, so it is cleared and not checked.
    by_rule: bool = False  # An address that the call's rule replaces.
    of: tuple[str, ...] = ()  # The arrays that a bounded number reaches into.
    length: str = ""
    squared: bool = False  # The buffer has `length` times `length` elements.
    element: str = ""  # A type. Without it and `size`, a pointer leads to the selected parameters.
    size: int = 0
    holds: "FieldRule | None" = None  # The meaning of an element that is a scalar.


@dataclass(frozen=True)
class UnionRule:
    """Each prefix in `members` is there only while `selector` equals the constant given for it."""

    selector: str
    members: dict[str, str]


@dataclass(frozen=True)
class FlatRange:
    name: str
    rule: str
    mask: int
    value: int
    evidence: dict[str, str]  # For files of the driver, a pattern that each must contain.

    def holds(self, number: int) -> bool:
        return number & self.mask == self.value


@dataclass
class Rules:
    calls: dict[str, CallRule] = field(default_factory=dict)
    refused: dict[str, str] = field(default_factory=dict)  # With the reason.
    fields: dict[str, dict[str, FieldRule]] = field(default_factory=dict)
    unions: dict[str, UnionRule] = field(default_factory=dict)
    flat: list[FlatRange] = field(default_factory=list)
    effects: dict[str, str] = field(default_factory=dict)  # Of each rule, for the manual.

    def constants(self) -> set[str]:
        return {name for union in self.unions.values() for name in union.members.values()}

    def lists(self, call: str) -> bool:
        return call in self.calls or call in self.refused

    def element_types(self, of: Container[str] | None = None) -> set[str]:
        """What the pointers of these structs, or of all, lead to."""
        return {
            rule.element
            for struct, rules in self.fields.items()
            for rule in rules.values()
            if rule.element and (of is None or struct in of)
        }


def load(path: Path) -> Rules:
    try:
        return _rules(tomllib.loads(path.read_text("utf-8-sig")))
    except KeyError as error:
        raise AbiError(f"{path}: {error} is missing") from None
    except (ValueError, TypeError, AttributeError) as error:
        raise AbiError(f"{path}: {error}") from None


def _rules(document: dict[str, Any]) -> Rules:
    rules = Rules(effects=document.pop("rules", {}))
    for kind, entries in document.pop("allow", {}).items():
        if kind not in KINDS:
            raise ValueError(f"{kind} is not a kind of call")
        for name, entry in entries.items():
            keys = {"rule": entry} if isinstance(entry, str) else entry
            if name in rules.calls:
                raise ValueError(f"{name} is listed twice")
            if (rule := keys.pop("rule", None)) not in rules.effects:
                raise ValueError(f"{name} must name one of [rules]")
            rules.calls[name] = CallRule(kind, rule, tuple(keys.pop("params", ())), **keys)
    for group in document.pop("refuse", []):
        for name in group["calls"]:
            if rules.lists(name):
                raise ValueError(f"{name} is listed twice")
            if not group.get("why"):
                raise ValueError(f"{name} is refused without a reason")
            rules.refused[name] = group["why"]
    for struct, entries in document.pop("fields", {}).items():
        rules.fields[struct] = {n: _field(f"{struct}.{n}", entry) for n, entry in entries.items()}
    rules.unions = {name: UnionRule(**keys) for name, keys in document.pop("unions", {}).items()}
    rules.flat = [FlatRange(**keys) for keys in document.pop("flat", [])]
    if document:
        raise ValueError(f"unknown section {next(iter(document))}")
    return rules


def _field(where: str, entry: str | dict[str, Any]) -> FieldRule:
    """Reads "ROLE DIRECTION", "data: WHY", "hidden: WHY", or a table that has one under `is`."""
    keys: dict[str, Any] = {"is": entry} if isinstance(entry, str) else entry
    meaning, _, why = keys.pop("is").partition(":")
    holds = _field(where, keys.pop("holds")) if "holds" in keys else None
    match meaning.split():
        case [("data" | "hidden") as role] if why.strip():
            return FieldRule(role, why=why.strip())
        case [role, direction] if role in BOUNDS and direction in DIRECTIONS and "of" in keys:
            return FieldRule(role, direction, of=tuple(keys.pop("of").split()), **keys)
        case [role, direction] if role in ROLES[1:-1] and direction in DIRECTIONS:
            return FieldRule(role, direction, holds=holds, **keys)
    raise ValueError(f"{where}: expected a role and a direction, or 'data:' and a reason")
