"""Prints the benchmarks as a Markdown table. Arguments name the groups to run; none is all."""

import sys
import tempfile
import traceback
from pathlib import Path

from tests.bench import answer_rows as answers
from tests.bench import broker_rows as broker
from tests.bench import monitor_rows as monitor
from tests.bench.container_rows import container
from tests.bench.measure import line
from tests.bench.vm_rows import vm

GROUPS = {
    group.__name__: group
    for group in (
        *(monitor.scrape, monitor.snapshot, monitor.top, broker.call, broker.start, broker.files),
        *(
            monitor.nvml_calls,
            broker.sandbox,
            broker.copies,
            container,
            vm,
            monitor.fleet,
            monitor.gpus,
            monitor.compat,
            broker.objects,
            broker.tenants,
            monitor.recording,
            answers.pick_and_measure,
            answers.report,
            answers.python,
        ),
    )
}


def main(names):
    if not set(names) <= set(GROUPS):
        print(f"usage: tools/bench [{'|'.join(GROUPS)}]...", file=sys.stderr)
        return 2
    line("Work", "gpukit", "Beside", "Ratio", "Goal")
    line(*["---"] * 5)
    status = 0
    for name in names or GROUPS:
        with tempfile.TemporaryDirectory(prefix="gpukit-bench-") as folder:
            try:
                GROUPS[name](Path(folder))
            except Exception:
                traceback.print_exc()
                line(name, "failed", "", "", "")
                status = 1
    return status


if __name__ == "__main__":
    sys.exit(main(sys.argv[1:]))
