#!/usr/bin/env bash
# reference.sh FOLDER: makes the API reference from the public headers, and prints the path of its first page.
set -euo pipefail
root=$(cd "$(dirname "$0")/../.." && pwd)
source "$root/tools/setup/toolchain.sh"
doxygen=$(environment_for "$root/tools/setup/reference-environment.yml")/bin/doxygen
export XGE_REFERENCE=$1
cd "$root"
rm -rf "$XGE_REFERENCE" && mkdir -p "$XGE_REFERENCE"
XGE_INCLUDES=$(echo engine/*/include plugins/include plugins/*/include) "$doxygen" tools/setup/Doxyfile >&2 || fail "Doxygen found problems"

missing=$(comm -23 <(grep -rhoP '^XG_API .*?\Kxg_\w+' engine/*/include plugins/include plugins/*/include | sort -u) \
    <(grep -ohP '>\Kxg_\w+' "$XGE_REFERENCE"/*_8h.html | sort -u))
[[ -z $missing ]] || fail "the reference lacks: $missing"
echo "$XGE_REFERENCE/index.html"
