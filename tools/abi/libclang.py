"""Asks libclang for the values of C constants and the layouts of C types, on x86-64 Linux."""

import sys
from collections.abc import Sequence
from pathlib import Path

from clang.cindex import (  # type: ignore[import-untyped]
    Config,
    Cursor,
    CursorKind,
    Diagnostic,
    Index,
    Type,
    TypeKind,
)

from tools.abi.errors import AbiError
from tools.abi.flatten import CType, Member

Config.set_library_path(str(Path(sys.prefix, "lib")))


class Unit:
    """One parsed C file. `tools` is the folder of the pinned compilers."""

    def __init__(self, tools: Path, source: Path, include: Sequence[Path]) -> None:
        flags = ["--target=x86_64-linux-gnu", "-ffreestanding", "-nostdinc", "-w", "-DNV_LINUX"]
        flags += [f"-I{folder}" for folder in [*include, *tools.glob("lib/clang/*/include")]]
        unit = Index.create().parse(source, flags)
        for diagnostic in unit.diagnostics:
            if diagnostic.severity >= Diagnostic.Error:
                raise AbiError(diagnostic.format(Diagnostic.DisplaySourceLocation))
        self._typedefs: dict[str, Type] = {}
        self.enumerators: dict[str, int] = {}
        for cursor in unit.cursor.get_children():
            if cursor.kind == CursorKind.TYPEDEF_DECL:
                self._typedefs[cursor.spelling] = cursor.type
            elif cursor.kind == CursorKind.ENUM_DECL:
                self.enumerators |= {c.spelling: c.enum_value for c in cursor.get_children()}

    def type(self, typedef: str) -> CType:
        if typedef not in self._typedefs:
            raise AbiError(f"the headers do not define {typedef}")
        return _describe(self._typedefs[typedef])


def _describe(kind: Type) -> CType:
    size = kind.get_size()
    names: tuple[str, ...] = ()
    while kind.kind in (TypeKind.TYPEDEF, TypeKind.ELABORATED):
        if kind.kind == TypeKind.ELABORATED:
            kind = kind.get_named_type()
        else:
            names += (kind.get_declaration().spelling,)
            kind = kind.get_declaration().underlying_typedef_type
    if size < 0:
        raise AbiError(f"a type has no size: {' '.join(names) or 'an open-ended array'}")
    if kind.kind == TypeKind.CONSTANTARRAY:
        return CType(size, names, element=_describe(kind.get_array_element_type()))
    kind = kind.get_canonical()
    if kind.kind == TypeKind.CONSTANTARRAY:
        raise AbiError("an array is declared in a way that hides its element's type")
    if kind.kind != TypeKind.RECORD:
        return CType(size, names, pointer=kind.kind == TypeKind.POINTER)
    union = kind.get_declaration().kind == CursorKind.UNION_DECL
    return CType(size, names, union=union, members=tuple(map(_member, kind.get_fields())))


def _member(field: Cursor) -> Member:
    if field.is_bitfield():
        raise AbiError(f"{field.spelling} is a bit field, which the table cannot describe")
    name = field.spelling if field.spelling.isidentifier() else ""
    return Member(name, field.get_field_offsetof() // 8, _describe(field.type))
