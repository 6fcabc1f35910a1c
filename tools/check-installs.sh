#!/usr/bin/env bash
# Installs the last commit in each of four ways, outside the checkout, and checks the sample essay
# with each. Name some of git, crate, wheel and pip to try only those.
set -euo pipefail

repository=$(git -C "$(dirname "$0")" rev-parse --show-toplevel)
commit=$(git -C "$repository" rev-parse HEAD)
scratch=$(mktemp -d)
trap 'rm -rf "$scratch"' EXIT
cd "$scratch"

# The four builds share their dependencies.
export CARGO_TARGET_DIR=${CARGO_TARGET_DIR:-$scratch/target}
# This checks packaging, so optimization would only cost time.
export CARGO_PROFILE_RELEASE_OPT_LEVEL=0 CARGO_PROFILE_RELEASE_LTO=off
git clone --quiet "$repository" checkout
git -C checkout checkout --quiet -B installed "$commit"
cp -R checkout/samples samples

check_command() {
  "$1/bin/plagindex" build samples/sources -o "$1.plx"
  "$1/bin/plagindex" query "$1.plx" samples/essay.txt --format json > "$1.json"
  grep -q '"id":"sources/urban-heat.txt"' "$1.json"
}

check_package() {
  "${PYTHON:-python3}" -m venv "$1"
  "$1/bin/pip" install --quiet "$2"
  "$1/bin/python" -I - "$1.plx" << 'PYTHON'
import sys
from pathlib import Path

import plagindex

plagindex.build("samples/sources", sys.argv[1])
report = plagindex.Index(sys.argv[1]).query(Path("samples/essay.txt"))
assert "sources/urban-heat.txt" in [source.id for source in report.sources]
PYTHON
}

install_git() {
  cargo install --quiet --git "file://$scratch/checkout" --root git
  check_command git
}

install_crate() {
  rm -f "$CARGO_TARGET_DIR"/package/plagindex-*.crate
  cargo package --quiet --locked --no-verify --manifest-path checkout/Cargo.toml
  mkdir unpacked
  tar -xzf "$CARGO_TARGET_DIR"/package/plagindex-*.crate -C unpacked --strip-components 1
  cargo install --quiet --locked --path unpacked --root crate
  check_command crate
}

install_wheel() {
  "${PYTHON:-python3}" -m venv builder
  builder/bin/pip wheel --quiet --no-deps --wheel-dir wheels checkout/tools/python
  check_package wheel wheels/plagindex-*-abi3-*.whl
}

install_pip() {
  check_package pip "git+file://$scratch/checkout#subdirectory=tools/python"
}

[ $# -gt 0 ] || set -- git crate wheel pip
for way in "$@"; do
  "install_$way"
  echo "$way: installed, and found the sample's source"
done
