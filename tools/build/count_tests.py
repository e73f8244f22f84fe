"""Counts the results of .ci/run and tools/test.

Usage: count_tests.py DIR
DIR holds Bazel's build event files, *.json, and perhaps *.checks, with lines such as "passed lint".
Prints "N passed, N failed", and fails unless every case ran and passed. Without the captures, which
are not distributed, the cases that need them may be skipped.
"""

import json
import sys
from collections import Counter
from collections.abc import Iterator
from pathlib import Path
from urllib.parse import unquote, urlparse
from xml.etree import ElementTree

NO_CAPTURES = "GPUKIT_CAPTURES is not set"


def case_outcomes(report: Path) -> Iterator[tuple[str, str]]:
    for case in ElementTree.parse(report).iter("testcase"):
        name = case.get("name", "")
        why = " ".join(
            word for skip in case.iter("skipped") for word in skip.get("message", "").split()
        )
        if case.find("failure") is not None or case.find("error") is not None:
            yield name, "failed"
        elif NO_CAPTURES in why:
            yield name, "without captures"
        elif case.find("skipped") is not None or case.get("status") == "notrun":
            yield f"{name} ({why})", "skipped"
        else:
            yield name, "passed"


def outcomes(events: Path) -> Iterator[tuple[str, str]]:
    for line in events.read_text().splitlines():
        event = json.loads(line)
        if "targetCompleted" in event["id"] and "completed" in event:
            if not event["completed"].get("success"):
                yield event["id"]["targetCompleted"]["label"], "failed"
        elif "testResult" in event:
            label = event["id"]["testResult"]["label"]
            cases = [
                (f"{label} {name}", outcome)
                for output in event["testResult"].get("testActionOutput", [])
                if output["name"] == "test.xml"
                for name, outcome in case_outcomes(Path(unquote(urlparse(output["uri"]).path)))
            ]
            yield from cases
            # A crash, a time-out or a sanitizer's report at exit fails no single case.
            blamed = any(outcome == "failed" for _, outcome in cases)
            if event["testResult"].get("status") != "PASSED" and not blamed:
                yield label, "failed"


def all_outcomes(results: Path) -> Iterator[tuple[str, str]]:
    for events in sorted(results.glob("*.json")):
        yield from outcomes(events)
    for checks in results.glob("*.checks"):
        for line in checks.read_text().splitlines():
            outcome, name = line.split()
            yield name, outcome


def main() -> int:
    counts: Counter[str] = Counter()
    for name, outcome in all_outcomes(Path(sys.argv[1])):
        counts[outcome] += 1
        if outcome != "passed":
            print(f"{outcome}: {name}")
    left_out = counts["skipped"] + counts["without captures"]
    skipped = f", {left_out} skipped" if left_out else ""
    print(f"{counts['passed']} passed, {counts['failed']} failed{skipped}")
    return 0 if counts["passed"] > 0 == counts["failed"] + counts["skipped"] else 1


if __name__ == "__main__":
    sys.exit(main())
