"""Writes recordings as docs/reference/files.md describes them, with none of gpukit's code."""

import functools
import os
import subprocess

HEADER = b"\x89gpukit recording 1\n"
HEADER_2 = b"\x89gpukit recording 2\n"


@functools.cache
def shifted(crc):
    for _ in range(8):
        crc = crc >> 1 ^ (0x82F63B78 if crc & 1 else 0)
    return crc


def crc32c(data):
    crc = 0xFFFFFFFF
    for byte in data:
        crc = crc >> 8 ^ shifted(crc & 0xFF ^ byte)
    return crc ^ 0xFFFFFFFF


def frame(payload):
    body = bytearray()
    for run in (payload + crc32c(payload).to_bytes(4, "little")).split(b"\0"):
        while len(run) >= 254:
            body += b"\xff" + run[:254]
            run = run[254:]
        body += bytes([len(run) + 1]) + run
    return b"\0" + bytes(body) + b"\0"


def encode(text, message="Snapshot"):
    """The bytes of a message that is given in protobuf's text format."""
    command = [
        os.environ["PROTOC"],
        f"--encode=gpukit.stored.{message}",
        f"exporters/recording/{message.lower()}.proto",
    ]
    return subprocess.run(command, input=text.encode(), capture_output=True, check=True).stdout


def chain(snapshot, *changes):
    """The frames of version 2 for these messages, in Zstandard's blocks of raw bytes (RFC 8878)."""
    frames, start = [], b"\1" + bytes.fromhex("28b52ffd 00 38")
    for message in (snapshot, *changes):
        payload = start + (len(message) << 3).to_bytes(3, "little") + message
        frames.append(frame(payload))
        start = b"\2" + crc32c(payload).to_bytes(4, "little")
    return frames


def split(recording):
    """The frames of a sound recording."""
    assert recording.startswith((HEADER, HEADER_2))
    return [b"\0" + body + b"\0" for body in recording[len(HEADER) :].split(b"\0") if body]
