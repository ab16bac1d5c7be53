#!/usr/bin/env bash
# ./xge lint [--fix] [FILE_OR_FOLDER...]: formatting, then clang-tidy and Lua's types. --fix only rewrites formatting.
set -euo pipefail
root=$(cd "$(dirname "$0")/../.." && pwd)
source "$root/tools/setup/toolchain.sh"
tools=$(environment_for "$root/tools/setup/lint-environment.yml")/bin
cd "$root"

fix=false
[[ ${1:-} == --fix ]] && fix=true && shift
list() {
    git ls-files --cached --others --exclude-standard --deduplicate -- "${@:2}" |
        grep -E "$1" | grep -v '/fixtures/' | xargs -r -d '\n' ls -d 2>/dev/null
}

# The compiler checks the rest of C#, with warnings as errors. dotnet walks all of a folder and follows its links, so it
# is never given the top one: Wine's drives in build/ lead to the whole disk.
mapfile -t csharp < <(list '\.cs$' "$@")
for top in $(printf '%s\n' "${csharp[@]%%/*}" | sort -u); do
    mapfile -t inside < <(printf '%s\n' "${csharp[@]}" | sed -n "s#^$top/##p")
    (cd "$top" && dotnet format whitespace --folder $($fix || echo --verify-no-changes) --include "${inside[@]}") ||
        fail "run ./xge lint --fix to correct the formatting"
done

mapfile -t files < <(list '\.(h|cpp)$' "$@")
((${#files[@]} == 0 && ${#csharp[@]})) && exit
((${#files[@]})) || fail "no C++ or C# files to check"
$fix && exec "$tools/clang-format" -i "${files[@]}"
"$tools/clang-format" --dry-run --Werror "${files[@]}" || fail "run ./xge lint --fix to correct the formatting"

build=$root/build/release
[[ -e $build/build.ninja ]] || fail "clang-tidy needs a build: run ./xge test first"
mkdir -p "$build/lint" "$cache/lint"
# The build's own list has commands for its batches, and none for the files in them.
cmake -S "$root" --preset release -B "$build/lint/unbatched" -DXGE_UNITY_BUILD=OFF --fresh >/dev/null
sed -E 's/ -fno-gnu-unique| -fvect-cost-model=dynamic| -Werror|\/lint\/unbatched//g' \
    "$build/lint/unbatched/compile_commands.json" >"$build/lint/compile_commands.json"

# One line a compiled source or batch: itself, then every file of the project that it includes.
(cd "$build" && ninja -t deps) | awk -v root="$root/" -v toolchain="$XGE_TOOLCHAIN" '
    /^[^ ]/ { if (line) print line; line = ""; next }
    NF && !index($0, toolchain) {
        sub(/^ +/, "")
        if (!sub(/^\.\.\/\.\.\//, "")) $0 = index($0, root) == 1 ? substr($0, length(root) + 1) : "build/release/" $0
        line = line ? line " " $0 : $0
    }
    END { print line }' | sort -u -k1,1 >"$build/lint/inputs"

# tidy SOURCE[,SOURCE...] HEADER...: what passed is checked again only when it, a header or the rules change.
tidy() {
    local stamp sources source others=()
    IFS=, read -ra sources <<<"$1"
    stamp=$cache/lint/$(cat .clang-tidy tools/setup/lint-environment.yml "${sources[@]}" "${@:2}" 2>/dev/null | sha256sum | cut -c1-32)
    [[ -e $stamp ]] && return
    for source in "${sources[@]::${#sources[@]}-1}"; do others+=(--extra-arg=-include "--extra-arg=$PWD/$source"); done
    "$tools/clang-tidy" -p "$build/lint" --quiet --extra-arg=-w "${others[@]}" "${sources[-1]}" 2>&1 | sed '/warnings\? generated/d'
    ((PIPESTATUS[0] == 0)) && touch "$stamp"
}
export -f tidy
export cache tools build
printf '%s\n' "${files[@]}" | awk -f "$root/tools/setup/lint-jobs.awk" - "$build/lint/inputs" |
    xargs -r -L 1 -P "$jobs" bash -c 'tidy "$@"' tidy || fail "clang-tidy found problems"

if [[ -n $(git ls-files -- "$@" | grep '^samples/breakout/scripts/') ]]; then
    server=$(environment_for "$root/tools/setup/lua-lint-environment.yml")/bin/lua-language-server
    "$build/bin/xge" check samples/breakout >/dev/null # which writes the annotations
    "$server" --check samples/breakout --checklevel Hint --logpath "$build/lint/lua" --metapath "$build/lint/lua" \
        >"$build/lint/lua.log" || { cat "$build/lint/lua.log" && fail "the Lua language server found problems"; }
fi
echo "lint: ${#files[@]} files are clean"
