#!/usr/bin/env bash
# Pin the image's dependencies, with hashes, from pyproject.toml. Pass --upgrade for the newest versions.
# Needs uv (pip install uv).
set -euo pipefail
cd "$(dirname "$0")/.."

pin() {
    uv pip compile --quiet --python-version 3.11 --python-platform linux --generate-hashes \
        --no-annotate --custom-compile-command deploy/pin.sh "$@"
}

pin pyproject.toml --extra dask --extra otel --extra parquet --output-file deploy/requirements.txt "$@"
echo setuptools | pin - --output-file deploy/build-requirements.txt "$@"
