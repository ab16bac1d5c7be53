#!/usr/bin/env bash
# fetch-source.sh NAME: prints the folder that holds a library of sources.txt, fetching it into the cache the first time.
set -euo pipefail
root=$(cd "$(dirname "$0")/../.." && pwd)
source "$root/tools/setup/toolchain.sh"
source "$root/tools/setup/debian.sh"

read -r name suite repository tag inside < <(awk -v name="$1" '$1 == name' "${XGE_SOURCES:-$root/tools/setup/sources.txt}") ||
    fail "sources.txt does not list $1"
folder=$cache/sources/$name-$suite-$tag

unpack_debian_source() {
    local archives=$folder/.archives archive patch
    mkdir "$archives"
    # Asked for apart, since some mirrors lack the .dsc file.
    from_debian "$suite" "$archives" source --download-only --tar-only "$name"
    from_debian "$suite" "$archives" source --download-only --diff-only "$name"
    rm -f "$archives"/*.asc
    tar -xf "$archives"/*.orig.tar.?z* -C "$folder" --strip-components=1
    for archive in "$archives"/*.orig-*.tar.*; do # further parts, such as a manual, which patches may touch
        [[ $archive =~ \.orig-([^/]+)\.tar && -e $archive ]] || continue
        mkdir -p "$folder/${BASH_REMATCH[1]}"
        tar -xf "$archive" -C "$folder/${BASH_REMATCH[1]}" --strip-components=1
    done
    tar -xf "$archives"/*.debian.tar.?z -C "$folder"
    rm -r "$archives"
    [[ -e $folder/debian/patches/series ]] || return 0
    for patch in $(sed 's/#.*//' "$folder/debian/patches/series"); do
        patch --batch --silent --strip 1 --directory "$folder" --input "debian/patches/$patch"
    done
}

# Keeps only the library's own folder, which is then laid out as its maker's repository is.
fetch_from_other_package() {
    local whole=$folder/.whole
    mkdir "$whole"
    name=${inside%%/*} folder=$whole $fetch_whole
    mv "$whole/${inside#*/}"/* "$folder"
    rm -rf "$whole"
}

clone_tag() {
    git -c advice.detachedHead=false clone --quiet --depth 1 --branch "$tag" -- "$repository" "$folder"
}

if [[ $suite != - ]] && is_debian; then fetch=unpack_debian_source; else fetch=clone_tag; fi
if [[ -n $inside ]]; then fetch_whole=$fetch fetch=fetch_from_other_package; fi
once "$folder" "the source of $name" $fetch >&2
echo "$folder"
