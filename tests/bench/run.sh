#!/bin/sh
PYTHONPATH=$PWD PYTHONDONTWRITEBYTECODE=1 PYTHONNOUSERSITE=1 exec ../python_tools/python -m tests.bench.main "$@"
