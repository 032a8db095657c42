#!/bin/bash
# Install Debian 13's Blender in a chroot, for systems whose own is too old, and print a program that starts it.
set -euo pipefail

packages=(blender python3-numpy python3-requests libgl1-mesa-dri libglx-mesa0 libegl-mesa0)
cache=${XDG_CACHE_HOME:-$HOME/.cache}/scenetally
# Named after its contents, so that another list of packages gives another chroot.
home=$cache/trixie-$(cksum <<<"${packages[*]}" | cut -d' ' -f1)

# Each step mounts in a namespace of its own: an interrupt leaves no mount for `rm` to wander into.
bootstrap() {
    local partial=$home/partial mirror
    mirror=$(apt-get indextargets --format '$(REPO_URI)' 'Label: Debian' | sed -n 1p)
    echo "Installing Debian 13's Blender in $home (2 GB, a few minutes; the log is bootstrap.log there)." >&2
    rm -rf --one-file-system "$partial"
    {
        unshare --mount debootstrap --variant=minbase trixie "$partial" ${mirror:+"$mirror"} &&
            DEBIAN_FRONTEND=noninteractive unshare --mount --root="$partial" --mount-proc /bin/sh -c \
                'apt-get update && apt-get install -y --no-install-recommends "$@" && apt-get clean' sh "${packages[@]}"
    } >"$home/bootstrap.log" 2>&1 || {
        tail -n 20 "$home/bootstrap.log" >&2
        exit 1
    }
    ln -sf /proc/self/mounts "$partial/etc/mtab"
    mv "$partial" "$home/root"
}

mkdir -p "$home"
exec 9>"$home/lock"
flock 9
[ -d "$home/root" ] || bootstrap

# Both files are renamed into place, because another checkout may be running Blender now.
tools=$(cd "$(dirname "$0")" && pwd -P)
touch "$home/visible-folders"
printf '%s\n' /dev /proc /sys /tmp /var/tmp /home /root /media /mnt /opt /srv "$(cut -d/ -f1,2 <<<"$tools")" |
    sort -u - "$home/visible-folders" | grep -vxE '/(usr|var)' >"$home/visible-folders.new"
mv "$home/visible-folders.new" "$home/visible-folders"
install -m 755 "$tools/chroot_blender.sh" "$home/blender.new"
mv "$home/blender.new" "$home/blender"
echo "$home/blender"
