"""Reads the facts about the listed calls from a source tree of NVIDIA's open kernel modules."""

import re
import tempfile
from pathlib import Path
from typing import TYPE_CHECKING

from tools.abi.errors import AbiError
from tools.abi.facts import VERSION, Call, Copy, Facts, Names
from tools.abi.flatten import flatten, sections
from tools.abi.rules import Rules

if TYPE_CHECKING:
    from tools.abi.libclang import Unit

_SDK = "src/common/sdk/nvidia/inc"
_UNIX = "src/nvidia/arch/nvalloc/unix/include"
_UVM = "kernel-open/nvidia-uvm"
_INCLUDE = (_SDK, _UNIX, "src/common/inc", _UVM, "kernel-open/common/inc")
_CALL_HEADERS = {
    "escape": (
        f"{_UNIX}/nv_escape.h",
        f"{_UNIX}/nv-ioctl*.h",
        "kernel-open/common/inc/nv-ioctl-numa.h",
    ),
    "class": (f"{_SDK}/class/*.h", f"{_SDK}/nvos.h"),
    "control": (f"{_SDK}/ctrl/**/*.h",),
    "uvm": (f"{_UVM}/uvm_ioctl.h", f"{_UVM}/uvm_linux_ioctl.h"),
}
_TYPE_HEADERS = (f"{_SDK}/alloc/*.h", f"{_UNIX}/nv-unix-nvos-params-wrappers.h")
# All that is read of a tree, as git's pathspecs.
PATHS = (
    *("version.mk", *_INCLUDE, "src/nvidia/generated/g_*_nvoc.c"),
    *("src/nvidia/src/kernel/rmapi", "src/nvidia/inc/kernel/rmapi", "src/nvidia/interface"),
)

_DEFINE = re.compile(r"^[ \t]*#[ \t]*define[ \t]+(\w+)[ \t]+(.*)", re.M)
_TYPEDEF = re.compile(r"(?:\}|^typedef[ \w]*?)\s*(\w+)\s*[;,]", re.M)
_EXPORT = re.compile(
    r"/\*flags=\*/\s*(0x\w+?)u,.*?/\*methodId=\*/\s*(0x\w+?)u,\s*/\*paramSize=\*/\s*(?:sizeof\((\w+))?",
    re.S,
)
_CLASS = re.compile(
    r"External Class\s*\*/\s*(\w+),(.*?)Alloc Param Info\s*\*/\s*RS_\w+(?:\((\w+)\))?"
    r".*?Flags\s*\*/(.*?),",
    re.S,
)
_COPY = re.compile(
    r"RMAPI_PARAM_COPY_INIT\((\w+\[\d\]),[^,]*->(\w+),[^,]*,(?:[^,]*->|\s*)(\w+),"
    r"\s*(?:(\d+)|sizeof\((\w+)\))\)"
)
_SQUARE = re.compile(r"(\w+) = [^;]*->(\w+) \*[^;]*->\2;")
# The note that NVIDIA's interface compiler leaves after the number of a control.
_CONTROL_NOTE = re.compile(r'_INTERFACE_ID << 8\) \| (?:(\w+)_MESSAGE_ID|0x\w+)"')


class Tree:
    def __init__(self, root: Path) -> None:
        self._root = root
        found = re.search(r"^NVIDIA_VERSION *= *(\S+)", self._read("version.mk"), re.M)
        if not found or not VERSION.fullmatch(found[1]):
            raise AbiError(f"{root / 'version.mk'} names no driver version")
        self.version = found[1]

        self._header_of: dict[str, Path] = {}
        self._macros: dict[str, dict[str, str]] = {kind: {} for kind in _CALL_HEADERS}
        for kind, patterns in [*_CALL_HEADERS.items(), ("", _TYPE_HEADERS)]:
            for path in (p for pattern in patterns for p in sorted(root.glob(pattern))):
                text = path.read_text("latin-1").replace("\\\n", " ")
                macros = dict(_DEFINE.findall(text))
                self._macros.get(kind, {}).update(macros)
                for name in [*macros, *_TYPEDEF.findall(text)]:
                    self._header_of.setdefault(name, path)

        self._classes = {
            name: (params, "RS_FLAGS_ALLOC_NON_PRIVILEGED" in flags or "RS_ROOT_OBJECT" in parents)
            for name, parents, params, flags in _CLASS.findall(
                self._read("src/nvidia/src/kernel/rmapi/resource_list.h")
            )
        }
        self._exports = self._read_exports()
        if not self._classes or not self._exports:
            raise AbiError(f"{root}: found no exported classes or controls")

        copies = self._read("src/nvidia/src/kernel/rmapi/embedded_param_copy.c")
        converted = self._read("src/nvidia/interface/deprecated/rmapi_deprecated_control.c")
        # The first case for a control is the one that copies in.
        cases = re.split(r"case (NV\w+_CTRL_\w+):", copies)
        self._copy_code = dict(reversed(list(zip(cases[1::2], cases[2::2], strict=True))))
        self._nested = set(self._copy_code)
        self._nested |= set(re.findall(r"^\s*\{\s*(NV\w+_CTRL_\w+),", converted, re.M))

    def read(self, rules: Rules, tools: Path) -> tuple[Facts, Names]:
        """The facts about what `rules` allows, and the names of all calls."""
        known = self._known_calls()
        for name, rule in rules.calls.items():
            if name in self._macros[rule.kind]:
                known.setdefault(name, rule.kind)
        wanted = {*known, *rules.constants()}
        types = {t for rule in rules.calls.values() for t in rule.params} | rules.element_types()
        types |= {params for name, (params, _) in self._classes.items() if name in rules.calls}
        pages = {rule.page for rule in rules.calls.values() if rule.page in self._header_of}
        types |= pages
        unit = self._parse(wanted, types, tools)

        def value(name: str) -> int | None:
            return unit.enumerators.get("value_" + name)

        numbers = {name: number for name in known if (number := value(name)) is not None}
        facts = Facts(self.version, constants={name: value(name) for name in rules.constants()})
        for name, rule in rules.calls.items():
            if name in numbers:
                facts.calls[name] = self._call(name, rule.kind, numbers[name], rule.params)
            elif rule.number is not None:
                facts.calls[name] = self._unnamed_control(name, rule.number)
            else:
                facts.calls[name] = Call(rule.kind, 0, (), "absent")
        for name, call in facts.calls.items():
            if name in self._copy_code:
                facts.copies[name] = self._copies(name, unit)
            for struct in call.params:
                facts.structs[struct] = flatten(unit.type(struct))
        for struct in rules.element_types(facts.structs):
            facts.structs[struct] = flatten(unit.type(struct))

        facts.structs |= {page: sections(unit.type(page)) for page in pages}

        self._check_flat_ranges(rules)
        # Where a number has several names, the listed one wins, and then the first.
        order = sorted(reversed(numbers), key=rules.lists)
        return facts, {(known[name], numbers[name]): name for name in order}

    def _read(self, name: str) -> str:
        try:
            return (self._root / name).read_text("latin-1")
        except OSError as error:
            raise AbiError(f"not a whole driver tree: {error.filename}: {error.strerror}") from None

    def _read_exports(self) -> dict[int, tuple[str, bool]]:
        """For each control, its parameters and whether an ordinary user may make it."""
        # The bit moved between releases.
        header = self._read("src/nvidia/inc/kernel/rmapi/control.h")
        bits = dict(re.findall(r"#define RMCTRL_FLAGS_(\w+)\s+(0x[0-9a-fA-F]+)", header))
        if not {"NON_PRIVILEGED", "PRIVILEGED", "INTERNAL"} <= bits.keys():
            raise AbiError("rmapi/control.h does not define the flags for privilege")
        user = int(bits["NON_PRIVILEGED"], 16)
        mask = user | int(bits["PRIVILEGED"], 16) | int(bits["INTERNAL"], 16)
        exports: dict[int, tuple[str, bool]] = {}
        for path in sorted(self._root.glob("src/nvidia/generated/g_*_nvoc.c")):
            for flags, number, params in _EXPORT.findall(path.read_text("latin-1")):
                _, before = exports.get(int(number, 16), ("", True))
                exports[int(number, 16)] = params, before and int(flags, 16) & mask == user
        return exports

    def _known_calls(self) -> dict[str, str]:
        """The kind of every macro that is the number of a call."""
        macros = self._macros
        known = {name: "escape" for name in macros["escape"] if name.startswith("NV_ESC_")}
        known |= {name: "class" for name in self._classes if name in macros["class"]}
        for name, text in macros["control"].items():
            if _CONTROL_NOTE.search(text) or name in self._nested:
                known[name] = "control"
        known |= {n: "uvm" for n, text in macros["uvm"].items() if "UVM_IOCTL_BASE(" in text}
        return known

    def _parse(self, macros: set[str], types: set[str], tools: Path) -> "Unit":
        # Imported late, because the build runs the generator with a Python that may lack libclang.
        from tools.abi.libclang import Unit

        headers = sorted({self._header_of[n] for n in macros | types if n in self._header_of})
        lines = ['#include "nvtypes.h"', '#include "nvos.h"']
        lines += [f'#include "{header}"' for header in headers]
        for name in sorted(macros):
            constant = f"enum : unsigned {{ value_{name} = (unsigned)({name}) }};"
            lines += [f"#ifdef {name}", constant, "#endif"]
        with tempfile.TemporaryDirectory() as folder:
            source = Path(folder, "calls.c")
            source.write_text("\n".join(lines) + "\n")
            return Unit(tools, source, [self._root / name for name in _INCLUDE])

    def _call(self, name: str, kind: str, number: int, listed: tuple[str, ...]) -> Call:
        found: str | None = None
        access = "user"
        if kind == "uvm":
            found = name + "_PARAMS" if name + "_PARAMS" in self._header_of else ""
        elif kind == "class" and name in self._classes:
            found, user = self._classes[name]
            access = "user" if user else "privileged"
        elif kind == "class":
            # A header may announce a class before the driver implements it.
            return Call(kind, 0, (), "absent")
        elif kind == "control" and number in self._exports:
            found, user = self._exports[number]
            access = "user" if user else "privileged"
        elif kind == "control":
            note = _CONTROL_NOTE.search(self._macros[kind][name])
            found = note[1] if note else None
            access = "unknown"
        if found is None and not listed:
            raise AbiError(f"{self.version}: {name}: the source names no parameters, so list them")
        params = listed or ((found,) if found else ())
        return Call(kind, number, params, access, name in self._nested)

    def _copies(self, name: str, unit: "Unit") -> list[Copy]:
        code = self._copy_code[name]
        squares = dict(_SQUARE.findall(code))
        copies = []
        for slot, pointer, length, size, element in _COPY.findall(code):
            skipped = re.findall(re.escape(slot) + r"\.flags \|= \w+_SKIP_COPY(IN|OUT)", code)
            direction = "out" if "IN" in skipped else "in" if "OUT" in skipped else "inout"
            each = int(size or unit.type(element).size)
            count = squares.get(length, length)
            copies.append(Copy(pointer, count, each, direction, length in squares))
        if not copies or len(copies) != code.count("RMAPI_PARAM_COPY_INIT"):
            raise AbiError(f"{self.version}: {name} has a buffer whose size a row cannot describe")
        return copies

    def _unnamed_control(self, name: str, number: int) -> Call:
        params, user = self._exports.get(number, ("", None))
        if params:
            raise AbiError(
                f"{self.version}: {name} takes {params}, but is listed as taking nothing"
            )
        return Call(
            "control", number, (), {True: "user", False: "privileged", None: "unknown"}[user]
        )

    def _check_flat_ranges(self, rules: Rules) -> None:
        """Fails unless the source shows these ranges to be unprivileged and free of pointers."""
        for flat in rules.flat:
            for path, pattern in flat.evidence.items():
                if not re.search(pattern, self._read(path), re.S):
                    raise AbiError(f"{self.version}: {flat.name}: {path} no longer has '{pattern}'")
