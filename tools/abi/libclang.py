"""Asks libclang for the values of C constants and the layouts of C types, on x86-64 Linux."""

import ctypes
from collections.abc import Sequence
from ctypes import CFUNCTYPE, POINTER, c_char_p, c_int, c_longlong, c_uint, c_ulonglong, c_void_p
from dataclasses import dataclass
from pathlib import Path
from typing import Any

from tools.abi.errors import AbiError

# From clang-c/Index.h.
_TYPEDEF_DECL = 20
_VAR_DECL = 9
_UNION_DECL = 3
_POINTER, _RECORD, _TYPEDEF, _CONSTANT_ARRAY, _ELABORATED = 101, 105, 107, 112, 119
_ERROR = 3
_CONTINUE = 1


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


class _Cursor(ctypes.Structure):
    _fields_ = (("kind", c_int), ("xdata", c_int), ("data", c_void_p * 3))


class _Type(ctypes.Structure):
    _fields_ = (("kind", c_int), ("data", c_void_p * 2))


class _String(ctypes.Structure):
    _fields_ = (("data", c_void_p), ("flags", c_uint))


_CHILD_VISITOR = CFUNCTYPE(c_int, _Cursor, _Cursor, c_void_p)
_FIELD_VISITOR = CFUNCTYPE(c_int, _Cursor, c_void_p)

# The result's type, then those of the arguments.
_SIGNATURES: dict[str, list[Any]] = {
    "createIndex": [c_void_p, c_int, c_int],
    "parseTranslationUnit": [
        *(c_void_p, c_void_p, c_char_p, POINTER(c_char_p), c_int, c_void_p, c_uint, c_uint)
    ],
    "getNumDiagnostics": [c_uint, c_void_p],
    "getDiagnostic": [c_void_p, c_void_p, c_uint],
    "getDiagnosticSeverity": [c_int, c_void_p],
    "formatDiagnostic": [_String, c_void_p, c_uint],
    "getCString": [c_char_p, _String],
    "getTranslationUnitCursor": [_Cursor, c_void_p],
    "visitChildren": [c_uint, _Cursor, _CHILD_VISITOR, c_void_p],
    "getCursorSpelling": [_String, _Cursor],
    "getCursorType": [_Type, _Cursor],
    "getTypeDeclaration": [_Cursor, _Type],
    "getTypedefDeclUnderlyingType": [_Type, _Cursor],
    "getCanonicalType": [_Type, _Type],
    "getArrayElementType": [_Type, _Type],
    "Type_getNamedType": [_Type, _Type],
    "Type_getSizeOf": [c_longlong, _Type],
    "Type_visitFields": [c_uint, _Type, _FIELD_VISITOR, c_void_p],
    "Cursor_getOffsetOfField": [c_longlong, _Cursor],
    "Cursor_isBitField": [c_uint, _Cursor],
    "Cursor_Evaluate": [c_void_p, _Cursor],
    "EvalResult_getAsUnsigned": [c_ulonglong, c_void_p],
}


class Unit:
    """One parsed C file. `tools` is the folder of the pinned compilers."""

    def __init__(self, tools: Path, source: Path, include: Sequence[Path]) -> None:
        library = ctypes.CDLL(str(tools / "lib/libclang.so.13"))
        self._functions: dict[str, Any] = {}
        for name, (result, *arguments) in _SIGNATURES.items():
            function = getattr(library, "clang_" + name)
            function.restype, function.argtypes = result, arguments
            self._functions[name] = function

        flags = ["--target=x86_64-linux-gnu", "-ffreestanding", "-nostdinc", "-w", "-DNV_LINUX"]
        flags += [f"-I{folder}" for folder in [*include, *tools.glob("lib/clang/*/include")]]
        argv = (c_char_p * len(flags))(*(flag.encode() for flag in flags))
        index = self._call("createIndex", 0, 0)
        unit = self._call("parseTranslationUnit", index, bytes(source), argv, len(argv), None, 0, 0)
        if not unit:
            raise AbiError("clang could not read the headers")
        for i in range(self._call("getNumDiagnostics", unit)):
            diagnostic = self._call("getDiagnostic", unit, i)
            if self._call("getDiagnosticSeverity", diagnostic) >= _ERROR:
                raise AbiError(self._text("formatDiagnostic", diagnostic, 1))

        self._declarations: dict[str, _Cursor] = {}

        def note(cursor: _Cursor, _parent: _Cursor, _data: object) -> int:
            if cursor.kind in (_TYPEDEF_DECL, _VAR_DECL):
                self._declarations[self._text("getCursorSpelling", cursor)] = cursor
            return _CONTINUE

        root = self._call("getTranslationUnitCursor", unit)
        self._call("visitChildren", root, _CHILD_VISITOR(note), None)

    def value(self, variable: str) -> int | None:
        """What an unsigned constant is initialised to, or None if it is not declared."""
        if variable not in self._declarations:
            return None
        result = self._call("Cursor_Evaluate", self._declarations[variable])
        return int(self._call("EvalResult_getAsUnsigned", result))

    def type(self, typedef: str) -> CType:
        if typedef not in self._declarations:
            raise AbiError(f"the headers do not define {typedef}")
        return self._describe(self._call("getCursorType", self._declarations[typedef]))

    def _call(self, name: str, *arguments: object) -> Any:
        return self._functions[name](*arguments)

    def _text(self, name: str, *arguments: object) -> str:
        return str(self._call("getCString", self._call(name, *arguments)).decode())

    def _describe(self, kind: _Type) -> CType:
        size = self._call("Type_getSizeOf", kind)
        typedefs = []
        while kind.kind in (_TYPEDEF, _ELABORATED):
            if kind.kind == _ELABORATED:
                kind = self._call("Type_getNamedType", kind)
                continue
            declaration = self._call("getTypeDeclaration", kind)
            typedefs.append(self._text("getCursorSpelling", declaration))
            kind = self._call("getTypedefDeclUnderlyingType", declaration)
        names = tuple(typedefs)
        if size < 0:
            raise AbiError(f"a type has no size: {' '.join(names) or 'an open-ended array'}")
        if kind.kind == _CONSTANT_ARRAY:
            element = self._describe(self._call("getArrayElementType", kind))
            return CType(size, names, element=element)
        kind = self._call("getCanonicalType", kind)
        if kind.kind not in (_RECORD, _CONSTANT_ARRAY):
            return CType(size, names, pointer=kind.kind == _POINTER)
        if kind.kind == _CONSTANT_ARRAY:
            raise AbiError("an array is declared in a way that hides its element's type")

        cursors: list[_Cursor] = []

        def note(cursor: _Cursor, _data: object) -> int:
            cursors.append(cursor)
            return _CONTINUE

        self._call("Type_visitFields", kind, _FIELD_VISITOR(note), None)
        union = self._call("getTypeDeclaration", kind).kind == _UNION_DECL
        return CType(size, names, union=union, members=tuple(map(self._member, cursors)))

    def _member(self, cursor: _Cursor) -> Member:
        name = self._text("getCursorSpelling", cursor)
        if self._call("Cursor_isBitField", cursor):
            raise AbiError(f"{name} is a bit field, which the table cannot describe")
        offset = self._call("Cursor_getOffsetOfField", cursor) // 8
        kind = self._describe(self._call("getCursorType", cursor))
        return Member(name if name.isidentifier() else "", offset, kind)
