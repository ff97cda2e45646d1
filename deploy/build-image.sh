#!/usr/bin/env bash
# Build the image with buildah, start its server, and get a proved answer from it. Needs no Docker engine.
#
#   deploy/build-image.sh [BASE]
#
# BASE is an image, or a folder that holds a root file system with Python 3.11, such as one made by
#   debootstrap --variant=minbase --include=python3,python3-venv bookworm FOLDER
# IMAGE names the result (separability-oracle), and PORT is the loopback port of the trial (20150).
set -euo pipefail

base=${1:-docker.io/library/python:3.11-slim-bookworm}
[[ -d $base ]] && base=$(realpath "$base")
cd "$(dirname "$0")/.."
image=${IMAGE:-separability-oracle}
port=${PORT:-20150}
# Under chroot isolation the container shares this machine's loopback and process ids.
export BUILDAH_ISOLATION=chroot STORAGE_DRIVER=${STORAGE_DRIVER:-vfs}

scratch=$(mktemp -d)
containers=()
server=
clean_up() {
    [[ -z $server ]] || kill "$server" 2>/dev/null || true
    for container in "${containers[@]}"; do buildah rm "$container" >/dev/null; done
    rm -rf "$scratch"
}
trap clean_up EXIT

if [[ -d $base ]]; then
    containers+=("$(buildah from scratch)")
    buildah add --quiet "${containers[-1]}" "$base" /
    base=localhost/$image-base
    buildah commit --quiet "${containers[-1]}" "$base"
fi

# Wheels are fetched here, with this machine's pip settings, so the build itself needs no network.
"${PYTHON:-python3.11}" -m pip download --quiet --require-hashes --only-binary :all: --dest "$scratch/wheels" \
    -r deploy/requirements.txt -r deploy/build-requirements.txt
buildah bud --file deploy/Dockerfile --tag "$image" --volume "$scratch/wheels:/wheels:ro" \
    --build-arg "BASE=$base" --build-arg "PIP_FLAGS=--no-index --find-links /wheels" .

container=$(buildah from "localhost/$image")
containers+=("$container")
inside() { buildah run "$container" -- "$@" </dev/null; }

[[ $(inside id -u) != 0 ]]
inside sh -c "echo \$\$ >/tmp/pid; exec oracle serve --host 127.0.0.1 --port $port --workers 1" 2>"$scratch/log" &
server=$!
until grep -qs '"listening"' "$scratch/log"; do
    kill -0 "$server" || { cat "$scratch/log" >&2; exit 1; }
    sleep 0.2
done
runner=$server
server=$(inside cat /tmp/pid)
answer=$(inside oracle solve --server "127.0.0.1:$port" --verify --json -e 'a ^ b')
echo "$answer"
grep -Eq '"degree": ?2,' <<<"$answer"
kill -TERM "$server"
server=
wait "$runner"
echo "The image $image answered, and stopped cleanly on SIGTERM."
