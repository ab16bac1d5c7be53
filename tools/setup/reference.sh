#!/usr/bin/env bash
# reference.sh BUILD FOLDER: makes the API references of C++, C# and Lua, and prints the path of their first page.
set -euo pipefail
root=$(cd "$(dirname "$0")/../.." && pwd)
source "$root/tools/setup/toolchain.sh"
doxygen=$(environment_for "$root/tools/setup/reference-environment.yml")/bin/doxygen
build=$1 reference=$2
work=$(mktemp -d)
trap 'rm -rf "$work"' EXIT
cd "$root"
rm -rf "$reference" && mkdir -p "$reference"

# render FOLDER [SETTINGS]: the settings replace those of the Doxyfile.
render() {
    cat tools/setup/Doxyfile "${@:2}" | XGE_REFERENCE=$1 "$doxygen" - >&2 || fail "Doxygen found problems"
}

# expect LANGUAGE FILE...: fails unless these pages have each name that is on the input.
expect() {
    local missing
    missing=$(comm -23 <(sort -u) <(grep -ohP '\w+' "${@:2}" | sort -u))
    [[ -z $missing ]] || fail "the $1 reference lacks: $missing"
}

XGE_INCLUDES=$(echo engine/*/include plugins/include plugins/*/include) render "$reference"
grep -rhoP '^XG_API .*?\Kxg_\w+' engine/*/include plugins/include plugins/*/include | expect C++ "$reference"/*_8h.html

"$build/bin/xge" describe | tr -d ' \n' | grep -oP '"name":"\K\w+(?=","static":false)' >"$work/methods"

# The SDK's sources, and the bindings that its build generated from `xge describe`.
bindings=$(find "$build/managed/artifacts/obj/Xge" -name 'Bindings0.g.cs' -print -quit)
[[ -n $bindings ]] || fail "the C# SDK has not been built in $build"
XGE_SOURCE=$bindings render "$reference/csharp" tools/setup/reference-csharp.doxy
expect C# "$reference"/csharp/class*.html <"$work/methods"

# The annotations that the Lua host writes for an editor.
mkdir -p "$work/game/scripts"
echo '{"version": 1, "hosts": ["lua"], "scripting": {"lua": {"annotations": "api.lua"}}}' >"$work/game/project.json"
touch "$work/game/scripts/main.lua"
"$build/bin/xge" check "$work/game" >&2
awk -f tools/setup/reference-lua.awk "$work/game/api.lua" >"$work/lua.md"
XGE_SOURCE=$work/lua.md render "$reference/lua" tools/setup/reference-lua.doxy
expect Lua "$reference/lua/index.html" <"$work/methods"

echo "$reference/index.html"
