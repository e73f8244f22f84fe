"""The table against the driver source that Debian packages."""

import re
import subprocess
from pathlib import Path

import pytest

from tools.abi.main import Library

CLANG = Path(Path("../build_tools/ROOT").read_text(), "bin/clang")
SDK = "src/common/sdk/nvidia/inc"
UNIX = "src/nvidia/arch/nvalloc/unix/include"
INCLUDE = (SDK, UNIX, "src/common/inc", "kernel-open/nvidia-uvm", "kernel-open/common/inc")
HEADERS = (
    *(f"{SDK}/{name}" for name in ("nvos.h", "class/*.h", "alloc/*.h", "ctrl/**/*.h")),
    *(f"{UNIX}/{name}" for name in ("nv_escape.h", "nv-ioctl*.h", "nv-unix-nvos-params-*.h")),
    "kernel-open/common/inc/nv-ioctl-numa.h",
    "kernel-open/nvidia-uvm/uvm_linux_ioctl.h",
    "kernel-open/nvidia-uvm/uvm_ioctl.h",
)
# No header names these. The generator finds their numbers among the driver's exports.
# The last two come from a later release's headers.
UNNAMED = re.compile(
    r".*(_COMPUTE_MODE_RESERVATION,|THERMAL_SYSTEM_EXECUTE_V2|UNREPAIRABLE_MEMORY)"
)
MACROS = """
#define AT(T, f) __builtin_offsetof(T, f)
#define BYTES(T, f) sizeof(((T*)0)->f)
#define NUMBER(name, number) _Static_assert(name == number, "")
#define SIZE(T, size) _Static_assert(sizeof(T) == size, "")
#define FIELD(T, f, offset, size, count, stride) \\
  _Static_assert(AT(T, f) == offset && BYTES(T, f) == size * count && stride == size, "")
#define COLUMN(T, array, f, offset, size, count, stride) \\
  _Static_assert(AT(T, f) == offset && BYTES(T, f) == size && BYTES(T, array[0]) == stride && \\
                 BYTES(T, array) == count * stride, "")
#define BLOCK(T, array, f, offset, size, count, stride) \\
  _Static_assert(AT(T, f) == offset && BYTES(T, array[0]) == stride && \\
                 BYTES(T, array) == count * stride, "")
"""


def assertions(version):
    command = ["tests/broker/abi/print_assertions", version]
    return subprocess.run(command, capture_output=True, text=True, check=True).stdout.splitlines()


@pytest.fixture(params=["535", "550"])
def branch(request):
    return request.param


@pytest.fixture
def tree(branch):
    root = Path(f"../nvidia_source_{branch}/ROOT").read_text()
    if not root:
        pytest.skip("Debian's source of the driver could not be downloaded")
    return Path(root)


def in_c(line):
    """Turns the table's `a[].b` and `value` into something that C can take the offset of."""
    if match := re.fullmatch(r"FIELD\((Nv\w+), value, 0u, (\d+u), 1u, \d+u\);", line):
        return f"SIZE({match[1]}, {match[2]});"
    if match := re.fullmatch(r"FIELD\((\w+), ((.*?)\[\][^,]*)(.*)", line):
        macro = "COLUMN" if match[2].count("[]") == 1 else "BLOCK"
        return f"{macro}({match[1]}, {match[3]}, {match[2].replace('[]', '[0]')}{match[4]}"
    return line


def compile_against(tree, lines):
    """Returns the compiler's complaints. Shares no code with the generator."""
    names = {re.match(r"\w+\((\w+)", line)[1] for line in lines}
    defines = re.compile(r"(?:#\s*define|\}|typedef \w+)\s+(\w+)")
    headers = [
        path
        for pattern in HEADERS
        for path in sorted(tree.glob(pattern))
        if names.intersection(defines.findall(path.read_text("latin-1")))
    ]
    source = "".join(f'#include "{h}"\n' for h in headers) + MACROS + "\n".join(map(in_c, lines))
    flags = ["--no-default-config", "-ffreestanding", "-fsyntax-only", "-w", "-DNV_LINUX"]
    command = [CLANG, *flags, *(f"-I{tree / folder}" for folder in INCLUDE), "-xc", "-"]
    done = subprocess.run(command, input=source, capture_output=True, text=True)
    assert (done.returncode == 0) == (done.stderr == "")
    return done.stderr


def rows_of(version):
    return [line for line in assertions(version) if not UNNAMED.match(line)]


def test_every_number_size_and_offset_agrees_with_the_headers(tree):
    lines = rows_of(re.search(r"NVIDIA_VERSION = (\S+)", (tree / "version.mk").read_text())[1])
    assert sum(line.startswith("NUMBER") for line in lines) > 200
    assert "FIELD(NVOS54_PARAMETERS, params, 16u, 8u, 1u, 8u);" in lines
    assert compile_against(tree, lines) == ""


def test_the_rows_of_another_version_do_not(tree):
    assert "static assertion failed" in compile_against(tree, rows_of("595.45.04"))


def test_adding_debians_tree_changes_nothing(tree):
    library = Library(Path("hal/rm/table"))
    known = dict(library.releases)
    version = library.read(str(tree), "", CLANG.parents[1])
    assert library.releases[version] == known[version]
