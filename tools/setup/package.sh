#!/usr/bin/env bash
# package.sh BUILD [WINDOWS_BUILD]: archives an installation of that build, and prints the archive's path.
set -euo pipefail
build=$1
name=xge-$("$build/bin/xge" --version | cut -d' ' -f2)-linux-$(uname -m)
stage=$(mktemp -d "$build/package.XXXXXX")
trap 'rm -rf "$stage"' EXIT
"$(dirname "$0")/install.sh" "$stage/$name" "$build" "${2:-}"
"$(dirname "$0")/reference.sh" "$build" "$stage/$name/share/xge/reference" >/dev/null
tar --directory "$stage" --owner=0 --group=0 --sort=name --create --gzip --file "$stage/archive" "$name"
mv "$stage/archive" "$build/$name.tar.gz"
echo "$build/$name.tar.gz"
