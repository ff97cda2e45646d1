#!/usr/bin/env bash
# Build the image with buildah, start its server, and have it answer a verified batch. Needs no Docker engine.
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
inside sh -c 'umask 077; echo "trial $(od -An -N16 -tx1 /dev/urandom | tr -d " ")" >/tmp/tokens'
inside sh -c 'cut -d " " -f 2 /tmp/tokens >/tmp/token; printf "0x%02x\n" $(seq 0 255) >/tmp/all.hex'
serve="oracle serve --host 127.0.0.1 --port $port --workers 1 --token-file /tmp/tokens"
inside sh -c "echo \$\$ >/tmp/pid; exec $serve" 2>"$scratch/log" &
server=$!
until grep -qs '"listening"' "$scratch/log"; do
    kill -0 "$server" || { cat "$scratch/log" >&2; exit 1; }
    sleep 0.2
done
runner=$server
server=$(inside cat /tmp/pid)
inside oracle solve /tmp/all.hex --server "127.0.0.1:$port" --token-file /tmp/token --verify --json >"$scratch/answers"
# Of the 256 functions of three variables, 102 have degree 1.
[[ $(wc -l <"$scratch/answers") == 256 && $(grep -c '"status":"solved","degree":1,' "$scratch/answers") == 102 ]]
kill -TERM "$server"
server=
wait "$runner"
echo "The image $image answered a verified batch, and stopped cleanly on SIGTERM."
