"""Joins the reviewed list to each release's facts, and fails on whatever it leaves unexplained."""

import re
from dataclasses import dataclass, replace
from fnmatch import fnmatchcase

from tools.abi import facts
from tools.abi.errors import AbiError
from tools.abi.facts import KINDS, Facts, Names
from tools.abi.flatten import may_be_bound, suspicion
from tools.abi.rules import BOUNDS, CallRule, FieldRule, Rules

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
    depends: bool = False
    ignored: bool = False
    by_rule: bool = False
    limit: int = 0
    squared: bool = False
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
    rule: str
    params: Layout | None = None
    repeats: bool = False
    selector_offset: int | None = None
    selects: str = "escape"
    flat_mask: int | None = None
    page: Layout | None = None
    stale_size: int = 0


@dataclass(frozen=True)
class Table:
    versions: dict[str, list[Call]]  # Releases with equal facts share one list.
    names: Names
    holes: list[int]  # Controls that lie in a flat range and are refused.


def build(rules: Rules, releases: list[Facts], names: Names) -> Table:
    known = {release.version: release for release in releases}
    joins: list[_Join] = []
    versions: dict[str, list[Call]] = {}
    for release in releases:
        if (
            not joins
            or replace(joins[-1].facts, version=release.version, commit=release.commit) != release
        ):
            joins.append(_Join(rules, release, known))
        versions[release.version] = joins[-1].calls
    # Once for each cause, with the first release that has it.
    causes = {what: join.facts.version for join in reversed(joins) for what in join.problems}
    problems = [f"{version}: {what}" for what, version in causes.items()]

    # A rule that matches nothing is a slip of the pen, or a field that has been renamed.
    used = {key for join in joins for key in join.used}
    for struct, fields in rules.fields.items():
        problems += [f"no release has {struct}.{n}" for n in fields if (struct, n) not in used]
    present = {call.name for join in joins for call in join.calls}
    problems += [f"no release allows {name}" for name in rules.calls if name not in present]

    holes = []
    for (kind, number), name in sorted(names.items()):
        if kind == "control" and any(flat.holds(number) for flat in rules.flat):
            if name in rules.refused:
                holes.append(number)
            elif name not in rules.calls:
                problems.append(f"{name} is documented and in a flat range: allow or refuse it")
    if problems:
        raise AbiError("\n".join(dict.fromkeys(problems)))
    listed = {(c.kind, c.number): c.name for v in versions.values() for c in v if not c.flat_mask}
    return Table(versions, listed | names, holes)


class _Join:
    def __init__(self, rules: Rules, release: Facts, known: dict[str, Facts]) -> None:
        self.rules = rules
        self.facts = release
        self.problems: list[str] = []
        self.used: set[tuple[str, str]] = set()
        self._borrow(known)
        self.calls = self._calls()
        self.facts = release

    def _borrow(self, known: dict[str, Facts]) -> None:
        for name, rule in self.rules.calls.items():
            own, lender = self.facts.calls.get(name), known.get(rule.described_by)
            if own and own.access == "absent" and lender:
                call = replace(lender.calls[name], access="unknown")
                structs = self.facts.structs | {s: lender.structs[s] for s in call.params}
                calls = self.facts.calls | {name: call}
                self.facts = replace(self.facts, calls=calls, structs=structs)

    def _calls(self) -> list[Call]:
        rows = [Call("control", f.value, f.name, f.rule, flat_mask=f.mask) for f in self.rules.flat]
        for name, rule in self.rules.calls.items():
            found = self.facts.calls.get(name)
            if not found or found.kind != rule.kind:
                self._fail(f"its facts do not mention {name}: run generate --all")
            elif found.access in ("user", "unknown"):
                if rule.params and rule.params != found.params:
                    self._fail(f"its facts give {name} other parameters: run generate --all")
                row = Call(rule.kind, found.number, name, rule.rule, None, rule.repeats)
                row = replace(
                    row, selects=rule.selects, page=self._page(rule), stale_size=rule.stale_size
                )
                forms = [self._form(row, struct, rule.selector) for struct in found.params] or [row]
                for form in forms:
                    self._check_pointers(form, found.nested)
                    self._check_rule(form)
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
        self.problems.append(problem)

    def _check_rule(self, call: Call) -> None:
        fields = call.params.special if call.params else ()
        if call.rule == "forward" and (call.kind == "class" or any(f.creates for f in fields)):
            self._fail(f"{call.name} makes an object, so it cannot just be forwarded")

    def _page(self, call: CallRule) -> Layout | None:
        """Its data are the sections that a tenant may see, and the others are special."""
        page = self.facts.structs.get(call.page)
        if page is None:
            return None
        hidden: list[Field] = []
        shown: list[Field] = []
        for found in (f for f in page.fields if f.type == "section"):
            self.used.add((call.page, found.name))
            rule = self.rules.fields.get(call.page, {}).get(found.name)
            if not rule:
                self._fail(f"{call.page}.{found.name} is a section that the list does not explain")
            else:
                which = shown if rule.role == "data" else hidden
                which.append(Field(found.name, found.offset, found.size, found.count, found.stride))
        return Layout(call.page, page.size, tuple(hidden), tuple(shown))

    def _form(self, row: Call, struct: str, selector: str) -> Call:
        layout = self._layout(struct, self.rules.fields.get(struct, {}))
        return replace(row, params=layout, selector_offset=self._offset(struct, selector))

    def _check_pointers(self, call: Call, nested: bool) -> None:
        pointers = [f for f in call.params.special if f.role == "pointer"] if call.params else []
        if nested and not pointers:
            self._fail(f"the driver follows a pointer in {call.name}, and the list has none")
        listed = {
            f.name: (f.length_offset, f.squared, f.element_size, f.direction) for f in pointers
        }
        for copy in self.facts.copies.get(call.name, []):
            length = self._offset(call.params.name, copy.length) if call.params else None
            if listed.get(copy.pointer) != (
                length,
                copy.squared,
                copy.element_size,
                copy.direction,
            ):
                self._fail(
                    f"{call.name}: the list disagrees with the driver, for which {copy.pointer} is"
                    f" {copy.direction} and holds {copy.length} times {copy.element_size} bytes"
                )
        if call.selector_offset is None and any(not f.element_size for f in pointers):
            self._fail(f"a pointer in {call.name} has no element or size")

    def _offset(self, struct: str, name: str, sizes: tuple[int, ...] = (4,)) -> int | None:
        """Of a field that a rule refers to."""
        if not name:
            return None
        for field in self.facts.structs[struct].fields:
            if field.name == name and field.size in sizes:
                return field.offset
        self._fail(f"{struct} has no 32-bit field {name}")
        return None

    def _layout(self, struct: str, rules: dict[str, FieldRule]) -> Layout:
        if struct not in self.facts.structs:
            self._fail(f"its facts do not mention {struct}: run generate --all")
            return Layout(struct, 0, (), ())
        fields = [self._field(struct, f, rules) for f in self.facts.structs[struct].fields]
        special = tuple(f for f in fields if f.role != "data")
        data = tuple(f for f in fields if f.role == "data")
        return Layout(struct, self.facts.structs[struct].size, special, data)

    def _excuse(self, struct: str, key: str, rules: dict[str, FieldRule]) -> None:
        """A pattern can say of several fields that they reach into no array."""
        for pattern, rule in rules.items():
            if rule.role == "data" and fnmatchcase(key, pattern.replace("[]", "[[]]")):
                self.used.add((struct, pattern))
                return
        self._fail(f"{struct}.{key} looks like a count or index, and the list does not explain it")

    def _limit(self, struct: str, rule: FieldRule) -> int:
        """The largest value that stays within every array of `rule.of` that this release has."""
        limits = []
        for found in self.facts.structs[struct].fields:
            name = re.sub(r"\[\d+\]", "[]", found.name)
            if any(name == array or name.startswith(array + "[]") for array in rule.of):
                count = found.count
                most = {"index": count - 1, "mask": (1 << count) - 1, "bytes": count * found.stride}
                limits.append(min(most.get(rule.role, count), (1 << 64) - 1))
        if rule.of and not limits:
            self._fail(f"{struct} has no array {' or '.join(rule.of)}")
        return min(limits, default=0)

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
            elif may_be_bound(found, self.facts.structs[struct]):
                self._excuse(struct, key, rules)
            return field
        self.used.add((struct, key))
        if rule.role not in _TYPE_ROLES.get(found.type, {rule.role}):
            self._fail(f"{where} is a {found.type} in C, and cannot have the role {rule.role}")
        if rule.role == "data":
            return field
        if rule.role == "hidden":
            self._fail(f"{where} is not a section of a page, and cannot be hidden")
        if found.size not in ({1, 2, 4, 8} if rule.of else _ROLE_SIZES.get(rule.role, {4})):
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
            role="bounded" if rule.role in BOUNDS else rule.role,
            limit=self._limit(struct, rule),
            direction=rule.direction,
            creates=rule.creates,
            depends=rule.depends,
            ignored=rule.ignored,
            by_rule=rule.by_rule,
            squared=rule.squared,
            client_offset=self._offset(struct, rule.client),
            element_size=target.size if target else rule.size,
            length_offset=self._offset(
                struct, rule.length, (4,) if rule.role == "pointer" else (2, 4)
            ),
            target=target,
        )
