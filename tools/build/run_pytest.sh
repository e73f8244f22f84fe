#!/bin/sh
# Usage, from pytest.bzl: run_pytest.sh PYTHON FILE [PYTEST_FLAGS...]
python=$1
shift
# An empty file that the loader finds first keeps this machine's own GPUs out of the tests.
mkdir -p "$TEST_TMPDIR/no_vendors"
: >"$TEST_TMPDIR/no_vendors/libnvidia-ml.so.1"
export LD_LIBRARY_PATH="$TEST_TMPDIR/no_vendors"
PYTHONPATH=$PWD PYTHONDONTWRITEBYTECODE=1 PYTHONNOUSERSITE=1 exec \
  ${GPUKIT_UNPRIVILEGED:+"$python" tools/build/unprivileged.py} "$python" -m pytest -q -ra \
  -p no:cacheprovider --import-mode=importlib --rootdir=. --basetemp="$TEST_TMPDIR/t" \
  --junitxml="$XML_OUTPUT_FILE" -k "${TESTBRIDGE_TEST_ONLY:-}" "$@"
