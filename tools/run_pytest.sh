#!/bin/sh
# Usage, from pytest.bzl: run_pytest.sh PYTHON FILE [PYTEST_FLAGS...]
python=$1
shift
PYTHONPATH=$PWD PYTHONDONTWRITEBYTECODE=1 PYTHONNOUSERSITE=1 exec "$python" -m pytest -q -ra \
  -p no:cacheprovider --import-mode=importlib --rootdir=. --basetemp="$TEST_TMPDIR/t" \
  --junitxml="$XML_OUTPUT_FILE" -k "${TESTBRIDGE_TEST_ONLY:-}" "$@"
