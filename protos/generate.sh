#!/usr/bin/env bash
# Regenerate oracle/v1 from the .proto files. With --check, change nothing and fail if the stubs are
# out of date or buf's lint or format objects. Needs the "dev" extra.
set -euo pipefail
cd "$(dirname "$0")"

generate() {
    "${PYTHON:-python}" -m grpc_tools.protoc -I . --python_out="$1" --pyi_out="$1" oracle/v1/*.proto
}

case "${1:-}" in
"")
    rm -f ../oracle/v1/*_pb2.py ../oracle/v1/*_pb2.pyi
    generate ..
    ;;
--check)
    buf lint
    buf format --diff --exit-code
    fresh=$(mktemp -d)
    trap 'rm -rf "$fresh"' EXIT
    generate "$fresh"
    if ! diff -rq -x __init__.py -x __pycache__ "$fresh/oracle/v1" ../oracle/v1; then
        echo "The stubs are out of date: run protos/generate.sh" >&2
        exit 1
    fi
    ;;
*)
    echo "usage: protos/generate.sh [--check]" >&2
    exit 2
    ;;
esac
