#!/bin/bash
# Start the Blender in the chroot beside this file, where debian_blender.sh installs it.
# Every step is an `exec`, so the caller's child is Blender itself and gets its signals.
set -eu

if [ "${1-}" != --in-mount-namespace ]; then
    exec unshare --mount "$BASH" "$0" --in-mount-namespace "$@"
fi
shift

home=$(dirname "$(readlink -f "$0")")
root=$home/root
while read -r folder; do
    if [ -d "$folder" ]; then mount --rbind --mkdir "$folder" "$root$folder"; fi
done <"$home/visible-folders"
# Blender looks for its Python on PATH, and must not find one of the host's.
exec chroot "$root" /usr/bin/env --chdir="$PWD" PATH=/usr/bin:/bin blender "$@"
