"""Configurations, profiles and traces as editors and other systems save them."""

import re
import shutil
from pathlib import Path

import pytest

from tests.limits.capped import refusal, run

GOLDEN = Path("tests/golden").absolute()
CHECK = ("broker", "--sim=profile.txtpb", "--check", "--config", "config.txtpb")
SHOW = ("trace", "show", "trace.jsonl")
TEXT_FILES = ["config.txtpb", "profile.txtpb"]
ANY_FILE = {
    "byte order mark": lambda text: b"\xef\xbb\xbf" + text,
    "CRLF": lambda text: text.replace(b"\n", b"\r\n"),
    "no last line end": bytes.rstrip,
    "blank lines at the end": lambda text: text + b"\n \n\n",
    "white space round lines": lambda text: text.replace(b"\n", b" \t\n\t"),
}
TEXT_FORMAT = {
    "CR": lambda text: text.replace(b"\n", b"\r"),
    "single quotes": lambda text: text.replace(b'"', b"'"),
    "comment in Latin-1": lambda text: b"# f\xfcr\n" + text,
}


@pytest.fixture(autouse=True)
def folder(tmp_path, monkeypatch):
    monkeypatch.chdir(tmp_path)
    for name in *TEXT_FILES, "trace.jsonl":
        shutil.copyfile(GOLDEN / name, name)


def change(name, how):
    Path(name).write_bytes(how(Path(name).read_bytes()))


@pytest.mark.parametrize("variant", ANY_FILE | TEXT_FORMAT)
@pytest.mark.parametrize("name", TEXT_FILES)
def test_text_format_reads_the_same(name, variant):
    expected = run(*CHECK).stdout
    change(name, (ANY_FILE | TEXT_FORMAT)[variant])
    assert run(*CHECK).stdout == expected


@pytest.mark.parametrize("end", [b"\r", b"\r\n"])
def test_an_error_has_its_line_whatever_ends_lines(end):
    Path("config.txtpb").write_bytes(end.join([b"version: 1", b"# Note.", b"tenant {}"]))
    assert "config.txtpb:3: the tenant has no name" in refusal(*CHECK)


@pytest.mark.parametrize("variant", ANY_FILE)
def test_a_trace_reads_the_same(variant):
    expected = run(*SHOW).stdout
    change("trace.jsonl", ANY_FILE[variant])
    assert run(*SHOW).stdout == expected


@pytest.mark.parametrize(
    ("name", "how", "cause"),
    [
        ("config.txtpb", lambda text: text.decode().encode("utf-16"), ":1: this is UTF-16"),
        ("config.txtpb", lambda text: text.replace(b"1.5", b"1,5"), "'1,5GiB' is not a size"),
        ("config.txtpb", lambda text: text[: text.rindex(b"}")], r":\d+: Expected.*} missing"),
        ("config.txtpb", lambda text: text.replace(b'"1.5GiB"', b"2GiB"), "unit goes in quotes"),
        ("config.txtpb", lambda text: text.replace(b'"1.5GiB"', b"4096"), "4096; put it in quotes"),
        ("config.txtpb", lambda text: text.replace(b'"', "\u201c".encode()), "straight quotes"),
        ("profile.txtpb", lambda text: b"\x1b[0m" + text, ":1: Invalid control characters"),
        ("trace.jsonl", TEXT_FORMAT["CR"], ":1: the line ends in CR alone"),
        ("trace.jsonl", lambda text: text.decode().encode("utf-16"), ":1: .*UTF-16"),
        ("trace.jsonl", lambda text: text.replace(b"}", b",}"), ":1: .*trailing comma"),
        ("trace.jsonl", lambda text: text[:20], ":1: .*unexpected end"),
    ],
    ids=range(11),
)
def test_a_refusal_names_the_cause(name, how, cause):
    change(name, how)
    error = refusal(*SHOW, status=1) if name == "trace.jsonl" else refusal(*CHECK)
    assert name in error and re.search(cause, error), error
