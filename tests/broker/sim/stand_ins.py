"""Scripts in place of programs, for the tests of the tools that run them."""

import subprocess


def script(path, body):
    path.parent.mkdir(parents=True, exist_ok=True)
    path.write_text(f"#!/bin/sh\n{body}\n")
    path.chmod(0o755)
    return path


def call(*command, **options):
    return subprocess.run(command, capture_output=True, text=True, timeout=240, **options)


def verdicts(result):
    lines = result.stdout.splitlines()
    return [line for line in lines if line.startswith(("PASS", "FAIL", "SKIP"))]
