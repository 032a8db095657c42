#!/bin/bash
# Print a real Blender, 4.2 or later: $BLENDER, else an installed one, else Debian 13's in a chroot.
set -u

is_recent() {
    "$1" --version 2>/dev/null | grep -qE '^Blender (4\.([2-9]|[1-9][0-9])|[5-9]|[1-9][0-9])\.'
}

absolute() {
    local path
    path=$(command -v "$1")
    [[ $path == /* ]] || path=$PWD/$path
    echo "$path"
}

if [ -n "${BLENDER-}" ]; then
    is_recent "$BLENDER" && absolute "$BLENDER" && exit
    echo "BLENDER=$BLENDER is not Blender 4.2 or later." >&2
    exit 1
fi

for blender in blender /Applications/Blender.app/Contents/MacOS/Blender; do
    is_recent "$blender" && absolute "$blender" && exit
done

if command -v debootstrap >/dev/null && unshare --mount true 2>/dev/null; then
    exec "$(dirname "$0")/debian_blender.sh"
fi

cat >&2 <<'MESSAGE'
Found no Blender 4.2 or later. Do one of these, then run make again:
    install Blender from blender.org, and add BLENDER=/path/to/blender to the make command
    on Debian 13 or later: apt-get install blender python3-numpy python3-requests
    on Debian 12, as root: apt-get install debootstrap debian-archive-keyring (make then sets up a chroot)
MESSAGE
exit 1
