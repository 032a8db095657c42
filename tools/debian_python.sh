#!/bin/bash
# Unpack Debian 12's Python 3.11 for use on Debian 13, and print its path. The system is not changed.
# It uses the libraries of the system's python3-venv, and needs python3-setuptools-whl.
set -euo pipefail

packages=(python3.11-minimal libpython3.11-minimal libpython3.11-stdlib python3.11-venv python3-distutils)
home=${XDG_CACHE_HOME:-$HOME/.cache}/scenetally/bookworm-python

unpack() {
    local mirror apt
    mirror=$(apt-get indextargets --format '$(REPO_URI)' 'Label: Debian' | sed -n 1p)
    rm -rf "$home/partial"
    mkdir -p "$home/partial/lists/partial"
    cd "$home/partial"
    echo "deb [signed-by=/usr/share/keyrings/debian-archive-keyring.gpg] $mirror bookworm main" >sources.list
    apt=(apt-get -qq -o "Dir::Etc::SourceList=$PWD/sources.list" -o Dir::Etc::SourceParts=/dev/null
        -o "Dir::State::Lists=$PWD/lists" -o "Dir::Cache=$PWD")
    "${apt[@]}" update
    "${apt[@]}" download "${packages[@]}"
    for package in *.deb; do dpkg --extract "$package" root; done
    mv root "$home/root"
    rm -rf "$home/partial"
}

mkdir -p "$home"
exec 9>"$home/lock"
flock 9
[ -d "$home/root" ] || unpack >&2
echo "$home/root/usr/bin/python3.11"
