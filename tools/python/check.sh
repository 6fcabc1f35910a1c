#!/usr/bin/env bash
# Builds the wheel, installs it in a virtual environment, and runs all checks of the Python code.
# Arguments go to pytest. PROFILE names the Cargo profile, and PYTHON the interpreter.
set -euo pipefail
cd "$(dirname "$0")"

[ -x .venv/bin/python ] || "${PYTHON:-python3}" -m venv .venv
export PATH="$PWD/.venv/bin:$PATH"
# Dependency groups need pip 25.1.
python -m pip install --quiet 'pip>=25.1'
python -m pip install --quiet --group check

wheels=$(mktemp -d)
trap 'rm -rf "$wheels"' EXIT
maturin build --locked --profile "${PROFILE:-dev}" --out "$wheels"
python -m pip install --quiet --force-reinstall --no-deps "$wheels"/*.whl

cargo fmt --check
cargo clippy --locked --package plagindex-python -- -D warnings
ruff check .. ../../benches
ruff format --check .. ../../benches
mypy python/plagindex
mypy ../*.py ../../benches/*.py
python -m mypy.stubtest --mypy-config-file pyproject.toml plagindex._native
python -m pytest "$@"
