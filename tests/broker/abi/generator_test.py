"""The generator, on a small made-up driver tree."""

import dataclasses
import json
import os
import shutil
import subprocess
import sys
from pathlib import Path

import pytest

from tests.support.gpukit import run
from tools.abi import emit
from tools.abi.main import Library
from tools.abi.tree import PATHS

TOOLS = Path(Path("../build_tools/ROOT").read_text())
SDK = "src/common/sdk/nvidia/inc"
HEADER = f"{SDK}/ctrl/toy.h"
EXPORTS = "src/nvidia/generated/g_toy_nvoc.c"
COPIES = "src/nvidia/src/kernel/rmapi/embedded_param_copy.c"
NOTE = '/* "(TOY_INTERFACE_ID << 8) | 0x1" */'

TREE = {
    "version.mk": "NVIDIA_VERSION = 1.2.3\n",
    f"{SDK}/nvtypes.h": """#pragma once
typedef unsigned char NvU8;
typedef unsigned NvU32;
typedef unsigned long long NvU64;
typedef NvU32 NvHandle;
typedef void* NvP64;
typedef struct { NvU8 uuid[16]; } NvProcessorUuid;
""",
    f"{SDK}/nvos.h": """#pragma once
#define TOY_CLASS 0x80
#define TOY_LEFT 7
typedef struct { NvU32 flags; } TOY_ALLOC;
""",
    HEADER: f"""#pragma once
#define NVTOY_CTRL_ASK (0x101) {NOTE}
#define NVTOY_CTRL_OTHER (0x102) {NOTE}
typedef struct {{ NvHandle hThing; NvU32 count; /* more */ }} ASK;
""",
    EXPORTS: "/*flags=*/ 0x8u, /*methodId=*/ 0x101u, /*paramSize=*/ sizeof(ASK),",
    COPIES: "",
    "src/nvidia/interface/deprecated/rmapi_deprecated_control.c": "sent whole",
    "src/nvidia/inc/kernel/rmapi/control.h": """
#define RMCTRL_FLAGS_PRIVILEGED 0x4
#define RMCTRL_FLAGS_NON_PRIVILEGED 0x8
#define RMCTRL_FLAGS_INTERNAL 0x80
""",
    "src/nvidia/src/kernel/rmapi/resource_list.h": """
/* External Class */ TOY_CLASS, /* Alloc Param Info */ RS_OPTIONAL(TOY_ALLOC),
/* Flags */ RS_FLAGS_ALLOC_NON_PRIVILEGED,
""",
}
LIST = """rules = { object = "Makes", forward = "Forwards" }
allow.class.TOY_CLASS = "object"
allow.control.NVTOY_CTRL_ASK = "forward"
[fields.ASK]
hThing = "object in"
"""
FLAT = """[[flat]]
name = "RANGE"
rule = "forward"
mask = 0xff00
value = 0x0100
evidence = { "src/nvidia/interface/deprecated/rmapi_deprecated_control.c" = "sent whole" }
"""


def generate(table, *arguments):
    command = [sys.executable, "-m", "tools.abi.main", f"--table={table}", f"--tools={TOOLS}"]
    done = subprocess.run([*command, *arguments], capture_output=True, text=True)
    assert "Traceback" not in done.stderr
    assert done.returncode == (1 if done.stderr else 0)
    return done.stderr


class Toy:
    def __init__(self, folder):
        self.tree = folder / "tree"
        self.table = folder / "table"
        self.table.mkdir()
        self.list = LIST
        for name, text in TREE.items():
            (self.tree / name).parent.mkdir(parents=True, exist_ok=True)
            (self.tree / name).write_text(text)

    def edit(self, name, old, new):
        text = (self.tree / name).read_text()
        assert old in text
        (self.tree / name).write_text(text.replace(old, new))

    def declare(self, members):
        self.edit(HEADER, "/* more */", members)

    def add(self):
        (self.table / "allow.toml").write_text(self.list)
        return generate(self.table, self.tree)

    def facts(self, version="1.2.3"):
        return (self.table / f"versions/{version}.txt").read_text().splitlines()

    def rows(self):
        output = self.table.parent / "table.json"
        assert generate(self.table, "--output", output, self.tree) == ""
        return json.loads(output.read_text())

    def field(self, name):
        (layout,) = (each for each in self.rows()["layouts"] if each[0] == "ASK")
        return next(field[-1] for field in layout[2] if field[0] == name)


@pytest.fixture
def toy(tmp_path):
    return Toy(tmp_path)


def test_the_table_is_what_its_list_and_facts_give():
    assert generate("hal/rm/table", "--check", "--manual", "docs/reference/calls.md") == ""


def test_check_notices_an_edited_table(toy):
    assert toy.add() == ""
    manual = toy.table / "calls.md"
    manual.write_text("edited")
    assert generate(toy.table, "--check", "--manual", manual) == f"{manual} is out of date\n"
    assert manual.read_text() == "edited"


def test_numbers_and_layouts_come_from_the_tree(toy):
    toy.declare("NvU8 tag; struct { NvU64 a; NvU32 b[3]; } items[5]; NvU32 grid[2][4];")
    toy.list += 'count = { is = "count in", of = "items" }\n'
    assert toy.add() == ""
    assert {
        "class TOY_CLASS 0x80 user - TOY_ALLOC",
        "control NVTOY_CTRL_ASK 0x101 user - ASK",
        "struct ASK 168",
        "  tag 8 1 1 1 plain",
        "  items[].a 16 8 5 24 plain",
        "  items[].b 24 12 5 24 block",
        "  grid 136 4 8 4 plain",
    } <= set(toy.facts())
    assert "control 0x102 NVTOY_CTRL_OTHER" in (toy.table / "names.txt").read_text()


def test_a_version_is_added_from_its_own_tree_alone_and_shares_what_is_alike(toy):
    assert toy.add() == ""
    first = toy.facts()
    toy.edit("version.mk", "1.2.3", "10.0")
    toy.declare("NvU32 extra;")
    assert toy.add() == ""
    assert toy.facts() == first
    assert "struct ASK 12" in toy.facts("10.0")
    assert not any("TOY_ALLOC" in line for line in toy.facts("10.0"))
    toy.edit("version.mk", "10.0", "10.1")
    assert toy.add() == ""
    assert "10.1 -" in (toy.table / "releases.txt").read_text()
    assert not (toy.table / "versions/10.1.txt").exists()


def test_a_pinned_release_is_read_from_its_commit(toy):
    git = ["git", "-C", toy.tree, "-c", "user.name=x", "-c", "user.email=x@example.org"]
    for path in PATHS:
        if not any(toy.tree.glob(path)):
            (toy.tree / path).mkdir(parents=True)
            (toy.tree / path / "empty").touch()
    for command in "init -q", "add .", "commit -qm x", "tag 1.2.3":
        subprocess.run([*git, *command.split()], check=True)
    (toy.table / "allow.toml").write_text(LIST)
    assert generate(toy.table, "--repository", toy.tree, "1.2.3") == ""
    assert generate(toy.table, "--repository", toy.tree, "--all", "--check") == ""
    toy.declare("NvU32 extra;")
    for command in "commit -qam y", "tag -f 1.2.3":
        subprocess.run([*git, *command.split()], check=True)
    assert "pinned" in generate(toy.table, "--repository", toy.tree, "--all")


@pytest.mark.parametrize(
    "name", ["count", "listSize", "numItems", "index", "validEntries", "bufLen", "itemMask", "idx"]
)
def test_a_number_beside_an_array_must_be_explained(toy, name):
    toy.edit(HEADER, "NvU32 count;", f"NvU32 {name}; NvU64 items[5];")
    assert f"ASK.{name} looks like a count or index" in toy.add()
    for kind, limit in [("count", 5), ("index", 4), ("mask", 31), ("bytes", 40)]:
        toy.list = LIST + f'{name} = {{ is = "{kind} in", of = "items" }}\n'
        assert toy.add() == ""
        assert toy.field(name)["limit"] == limit


def test_a_table_file_serves_a_release_that_the_build_lacks(tmp_path):
    """Of a made-up release with the facts of the newest."""
    library = Library(Path("hal/rm/table"))
    library.releases["999.1"] = dataclasses.replace(library.ordered()[-1], version="999.1")
    text = emit.to_json(library.build(), ["999.1"])
    path = tmp_path / "999.1.json"
    check = "broker", "--sim", "--sim-driver", "999.1", "--check", "--config", tmp_path / "conf"
    (tmp_path / "conf").write_text('version: 1 tenant { name: "a" socket { path: "/tmp/a" } }')
    environment = os.environ | {"GPUKIT_ABI_DIR": str(tmp_path)}
    assert f"generate --output {path} 999.1" in run(*check, env=environment, status=1).stderr
    path.write_text("\ufeff" + text.replace(",", ",\r\n"))
    assert run(*check, env=environment).stderr == ""
    for broken, complaint in [
        (text[:-100], "not a whole ABI table"),
        (text.replace('"999.1"', '"999.2"'), "another release's table"),
        (text.replace('["NVOS54_PARAMETERS",32', '["NVOS54_PARAMETERS",24'), "does not fit"),
    ]:
        path.write_text(broken)
        assert complaint in run(*check, env=environment, status=1).stderr


UNEXPLAINED = [
    ("NvP64 a;", "a", "a pointer"),
    ("char* b;", "b", "a pointer"),
    ("NvU64 pBuffer;", "pBuffer", "a pointer"),
    ("NvU64 userAddress;", "userAddress", "a pointer"),
    ("NvHandle c;", "c", "a handle"),
    ("NvU32 hMemory;", "hMemory", "a handle"),
    ("NvU32 memHandle;", "memHandle", "a handle"),
    ("struct { NvU32 x; NvHandle y; } list[4];", "list[].y", "a handle"),
    ("struct { NvHandle y[2]; } deep[4];", "deep[].y", "a handle"),
    ("union { NvU32 x; NvP64 y; } either;", "either.y", "a pointer"),
    ("struct { NvP64 anonymous; };", "anonymous", "a pointer"),
    ("int fd;", "fd", "a descriptor"),
    ("int ctl_fd;", "ctl_fd", "a descriptor"),
    ("int rmCtrlFD;", "rmCtrlFD", "a descriptor"),
    ("NvU64 devDescriptor;", "devDescriptor", "a descriptor"),
    ("NvU32 gpuId;", "gpuId", "a GPU id"),
    ("NvU32 peerGpuIDs[8];", "peerGpuIDs", "a GPU id"),
    ("NvU32 deviceInstance;", "deviceInstance", "a GPU id"),
    ("NvProcessorUuid where;", "where", "a UUID"),
    ("NvU8 gpuUuid[16];", "gpuUuid", "a UUID"),
    ("NvU32 pidTbl[9];", "pidTbl", "a process id"),
    ("NvU32 subProcessID;", "subProcessID", "a process id"),
]


def test_each_unexplained_field_fails_and_nothing_is_written(toy):
    toy.declare(" ".join(members for members, _, _ in UNEXPLAINED) + " NvU32 height, rapid;")
    toy.list += 'count = "data: of things elsewhere"\n'
    assert toy.add().splitlines() == [
        f"1.2.3: ASK.{name} looks like {what}, and the list does not explain it"
        for _, name, what in UNEXPLAINED
    ]
    assert [path.name for path in toy.table.iterdir()] == ["allow.toml"]


def test_what_a_pointer_leads_to_needs_explaining_too(toy):
    toy.declare("NvP64 list;")
    toy.edit(HEADER, "} ASK;", "} ASK;\ntypedef struct { NvHandle inner; } ITEM;")
    toy.list += 'list = { is = "pointer in", element = "ITEM", length = "count" }\n'
    assert "ITEM.inner looks like a handle" in toy.add()
    toy.list += '[fields.ITEM]\ninner = "object in"\n'
    assert toy.add() == ""


@pytest.mark.parametrize(
    ("members", "rule", "complaint"),
    [
        ("NvP64 x;", 'x = "data: harmless"', "is a pointer in C, and cannot have the role data"),
        ("NvHandle x;", 'x = "gpu_id in"', "is a handle in C, and cannot have the role gpu_id"),
        ("int fd;", 'fd = "data"', "ASK.fd: expected a role and a direction"),
        ("NvU8 gpuId;", 'gpuId = "gpu_id in"', "has 1 bytes, which is wrong for the role"),
        ("NvP64 x;", 'x = "pointer in"', "has no element or size"),
        ("NvP64 x;", 'x = { is = "pointer in", size = 1, length = "n" }', "no 32-bit field n"),
        ("NvHandle x;", 'x = { is = "object in", client = "count" }', "which is not one"),
        ("NvU32 x : 3;", "", "x is a bit field"),
        ("mystery x;", "", "unknown type name 'mystery'"),
        ("", 'hThnig = "object in"', "no release has ASK.hThnig"),
        ("", 'count = { is = "object in", colour = 1 }', "colour"),
        ("", "count = ", "line 6"),
        ("", '[[refuse]]\ncalls = ["X"]', "X is refused without a reason"),
        ("", '[[refuse]]\nwhy = "no"\ncalls = ["TOY_CLASS"]', "TOY_CLASS is listed twice"),
        ("", "[allow.uvm]\nX = {}", "X must name one of [rules]"),
        ("", 'count = { is = "count in", of = "list" }', "ASK has no array list"),
    ],
)
def test_a_wrong_explanation_fails(toy, members, rule, complaint):
    toy.declare(members)
    toy.list += rule + "\n"
    assert complaint in toy.add()


def test_a_handle_in_a_union_needs_its_selector(toy):
    toy.declare("union { struct { NvHandle x; } left; NvU32 right; } u;")
    toy.list += '"u.left.x" = "object in"\n'
    assert "ASK.u.left.x is in a union" in toy.add()
    toy.list += '[unions.ASK]\nselector = "count"\nmembers = { "u.left" = "TOY_LEFT" }\n'
    assert toy.add() == ""
    assert toy.field("u.left.x") == {"role": 2, "when_offset": 4, "when_value": 7}


def test_a_buffer_must_be_listed_as_the_driver_copies_it(toy):
    toy.declare("NvU64 list;")
    (toy.tree / COPIES).write_text("""case NVTOY_CTRL_ASK:
        RMAPI_PARAM_COPY_INIT(slot[0], p->list, p->list, p->count, sizeof(NvU32));
        slot[0].flags |= TOY_SKIP_COPYIN;""")
    assert "the driver follows a pointer in NVTOY_CTRL_ASK" in toy.add()
    right = 'list = { is = "pointer out", size = 4, length = "count" }\n'
    for old, new in [("out", "in"), ("4", "1"), (', length = "count"', "")]:
        toy.list = LIST + right.replace(old, new, 1)
        assert "list is out and holds count times 4 bytes" in toy.add()
    toy.list = LIST + right
    assert toy.add() == ""
    toy.edit(COPIES, "p->count", "p->count * 2")
    assert "a buffer whose size a row cannot describe" in toy.add()


@pytest.mark.parametrize("flags", ["0x0u", "0x4u", "0x88u"])
def test_a_privileged_control_gets_no_row(toy, flags):
    toy.edit(EXPORTS, "0x8u", flags)
    assert "no release allows NVTOY_CTRL_ASK" in toy.add()


def test_a_flat_range_needs_evidence_and_a_decision_on_each_named_control(toy):
    toy.list += FLAT
    assert "NVTOY_CTRL_OTHER is documented and in a flat range" in toy.add()
    toy.list += '[[refuse]]\nwhy = "not for tenants"\ncalls = ["NVTOY_CTRL_OTHER"]\n'
    assert toy.add() == ""
    assert toy.rows()["holes"] == [0x102]
    toy.edit("src/nvidia/interface/deprecated/rmapi_deprecated_control.c", "whole", "in parts")
    assert "no longer has 'sent whole'" in toy.add()


def test_a_newly_listed_call_needs_every_release_read_again(toy):
    assert toy.add() == ""
    (toy.table / "allow.toml").write_text('allow.control.NVTOY_CTRL_OTHER = "forward"\n' + LIST)
    assert "1.2.3: its facts do not mention NVTOY_CTRL_OTHER" in generate(toy.table)


def test_files_saved_on_windows_read_alike(toy):
    assert toy.add() == ""
    rows = toy.rows()
    for name in ("allow.toml", "versions/1.2.3.txt", "releases.txt"):
        text = (toy.table / name).read_bytes()
        (toy.table / name).write_bytes(b"\xef\xbb\xbf" + text.replace(b"\n", b"\r\n\r\n"))
    assert toy.rows() == rows


def test_a_broken_line_of_facts_is_named(toy):
    assert toy.add() == ""
    (toy.table / "versions/1.2.3.txt").write_text("struct ASK 8\n  count four 4 1 4 plain\n")
    assert generate(toy.table).endswith("1.2.3.txt:2: cannot read this line\n")


def test_half_a_tree_is_refused(toy):
    shutil.rmtree(toy.tree / "src/nvidia/src")
    assert "not a whole driver tree" in toy.add()
