"""Joins the reviewed list to each release's facts, and fails on whatever it leaves unexplained."""

import re
from dataclasses import dataclass, replace

from tools.abi import facts
from tools.abi.errors import AbiError
from tools.abi.facts import KINDS, Facts, Names
from tools.abi.flatten import suspicion
from tools.abi.rules import FieldRule, Rules

_ROLE_SIZES = {"pointer": {8}, "address": {8}, "descriptor": {4, 8}, "gpu_uuid": {16}}
_TYPE_ROLES = {
    "pointer": {"pointer", "address", "descriptor"},
    "handle": {"client", "object"},
    "uuid": {"gpu_uuid"},
}


@dataclass(frozen=True)
class Field:
    """As gpukit::rm::Field, with None for kNoOffset."""

    name: str
    offset: int
    size: int
    count: int
    stride: int
    role: str = "data"
    direction: str = "in"
    creates: bool = False
    client_offset: int | None = None
    element_size: int = 0
    length_offset: int | None = None
    target: "Layout | None" = None
    when_offset: int | None = None
    when_value: int = 0


@dataclass(frozen=True)
class Layout:
    name: str
    size: int
    special: tuple[Field, ...]
    data: tuple[Field, ...]


@dataclass(frozen=True)
class Call:
    kind: str
    number: int
    name: str
    params: Layout | None = None
    repeats: bool = False
    selector_offset: int | None = None
    selects: str = "escape"
    flat_mask: int | None = None


@dataclass(frozen=True)
class Table:
    versions: dict[str, list[Call]]
    names: Names
    holes: list[int]  # Controls that lie in a flat range and are excluded.


def build(rules: Rules, releases: list[Facts], names: Names) -> Table:
    joins = [_Join(rules, release) for release in releases]
    versions = {join.facts.version: join.calls() for join in joins}
    problems = [problem for join in joins for problem in join.problems]

    # A rule that matches nothing is a slip of the pen, or a field that has been renamed.
    used = {key for join in joins for key in join.used}
    for struct, fields in rules.fields.items():
        problems += [f"no release has {struct}.{n}" for n in fields if (struct, n) not in used]
    present = {call.name for calls in versions.values() for call in calls}
    problems += [f"no release allows {name}" for name in rules.calls if name not in present]

    for alias, version in rules.aliases.items():
        if alias in versions:
            problems.append(f"{alias} has facts of its own, so remove its alias")
        elif version not in versions:
            problems.append(f"{alias} is an alias of {version}, which has no facts")
        else:
            versions[alias] = versions[version]

    holes = []
    for (kind, number), name in sorted(names.items()):
        if kind == "control" and any(flat.holds(number) for flat in rules.flat):
            if name in rules.excluded:
                holes.append(number)
            elif name not in rules.calls:
                problems.append(f"{name} is documented and in a flat range: allow or exclude it")
    if problems:
        raise AbiError("\n".join(dict.fromkeys(problems)))
    listed = {(c.kind, c.number): c.name for v in versions.values() for c in v if not c.flat_mask}
    return Table(versions, listed | names, holes)


class _Join:
    def __init__(self, rules: Rules, release: Facts) -> None:
        self.rules = rules
        self.facts = release
        self.problems: list[str] = []
        self.used: set[tuple[str, str]] = set()

    def calls(self) -> list[Call]:
        rows = [Call("control", f.value, f.name, flat_mask=f.mask) for f in self.rules.flat]
        for name, rule in self.rules.calls.items():
            found = self.facts.calls.get(name)
            if not found or found.kind != rule.kind:
                self._fail(f"its facts do not mention {name}: add its source tree again")
            elif found.access in ("user", "unknown"):
                if rule.params and rule.params != found.params:
                    self._fail(f"its facts give {name} other parameters: add its tree again")
                row = Call(rule.kind, found.number, name, None, rule.repeats, None, rule.selects)
                forms = [self._form(row, struct, rule.selector) for struct in found.params] or [row]
                for form in forms:
                    self._check_pointers(form, found.nested)
                rows += forms

        def key(call: Call) -> tuple[int, int, int]:
            form = call.params.size if call.params and call.kind == "escape" else 0
            return KINDS.index(call.kind), call.number, form

        rows.sort(key=key)
        for a, b in zip(rows, rows[1:], strict=False):
            if key(a) == key(b):
                self._fail(f"{a.name} and {b.name} have the same number")
        return rows

    def _fail(self, problem: str) -> None:
        self.problems.append(f"{self.facts.version}: {problem}")

    def _form(self, row: Call, struct: str, selector: str) -> Call:
        layout = self._layout(struct, self.rules.fields.get(struct, {}))
        return replace(row, params=layout, selector_offset=self._offset(struct, selector))

    def _check_pointers(self, call: Call, nested: bool) -> None:
        pointers = [f for f in call.params.special if f.role == "pointer"] if call.params else []
        if nested and not pointers:
            self._fail(f"the driver follows a pointer in {call.name}, and the list has none")
        listed = {f.name: (f.length_offset, f.element_size, f.direction) for f in pointers}
        for copy in self.facts.copies.get(call.name, []):
            length = self._offset(call.params.name, copy.length) if call.params else None
            if listed.get(copy.pointer) != (length, copy.element_size, copy.direction):
                self._fail(
                    f"{call.name}: the list disagrees with the driver, for which {copy.pointer} is"
                    f" {copy.direction} and holds {copy.length} times {copy.element_size} bytes"
                )
        if call.selector_offset is None and any(not f.element_size for f in pointers):
            self._fail(f"a pointer in {call.name} has no element or size")

    def _offset(self, struct: str, name: str) -> int | None:
        """Of a 32-bit field that a rule refers to."""
        if not name:
            return None
        for field in self.facts.structs[struct].fields:
            if field.name == name and field.size == 4:
                return field.offset
        self._fail(f"{struct} has no 32-bit field {name}")
        return None

    def _layout(self, struct: str, rules: dict[str, FieldRule]) -> Layout:
        if struct not in self.facts.structs:
            self._fail(f"its facts do not mention {struct}: add its source tree again")
            return Layout(struct, 0, (), ())
        fields = [self._field(struct, f, rules) for f in self.facts.structs[struct].fields]
        special = tuple(f for f in fields if f.role != "data")
        data = tuple(f for f in fields if f.role == "data")
        return Layout(struct, self.facts.structs[struct].size, special, data)

    def _field(self, struct: str, found: facts.Field, rules: dict[str, FieldRule]) -> Field:
        where = f"{struct}.{found.name}"
        field = Field(found.name, found.offset, found.size, found.count, found.stride)
        if union := self.rules.unions.get(struct):
            for prefix, constant in union.members.items():
                value = self.facts.constants.get(constant)
                if found.name.startswith(prefix + ".") and value is not None:
                    selector = self._offset(struct, union.selector)
                    field = replace(field, when_offset=selector, when_value=value)

        key = re.sub(r"\[\d+\]", "[]", found.name)
        rule = rules.get(key)
        if not rule:
            if what := suspicion(found):
                self._fail(f"{struct}.{key} looks like {what}, and the list does not explain it")
            return field
        self.used.add((struct, key))
        if rule.role not in _TYPE_ROLES.get(found.type, {rule.role}):
            self._fail(f"{where} is a {found.type} in C, and cannot have the role {rule.role}")
        if rule.role == "data":
            return field
        if found.size not in _ROLE_SIZES.get(rule.role, {4}):
            self._fail(f"{where} has {found.size} bytes, which is wrong for the role {rule.role}")
        if found.in_union and field.when_offset is None:
            self._fail(f"{where} is in a union, and the list does not say when it is there")
        if rule.client and (rule.client not in rules or rules[rule.client].role != "client"):
            self._fail(f"{where} names {rule.client} as its client, which is not one")

        target = None
        if rule.element:
            own = {"value": rule.holds} if rule.holds else self.rules.fields.get(rule.element, {})
            target = self._layout(rule.element, own)
        return replace(
            field,
            role=rule.role,
            direction=rule.direction,
            creates=rule.creates,
            client_offset=self._offset(struct, rule.client),
            element_size=target.size if target else rule.size,
            length_offset=self._offset(struct, rule.length),
            target=target,
        )
