#!/usr/bin/env bash
# ./xge test --windows [SUITE[.FILE]]: cross-builds into build/windows and runs tests under Wine.
#     --build TARGET...   only builds
#     --run COMMAND...    runs a command where wine.sh has a display and a Vulkan driver
set -euo pipefail
root=$(cd "$(dirname "$0")/../.." && pwd)
source "$root/tools/setup/toolchain.sh"
source "$root/tools/windows/setup.sh"
enter_toolchain
preset=release
out=$root/build/windows

# What is nearest the system and the compiler; "windows" covers the rest by comparing the two players.
suites=(base platform reflect tasks ecs device lua reload windows)

configure() {
    # The toolchain's include folder is for Linux, so the cross-compiler sees only what suits any system.
    local portable=$out/header-libraries
    local prefixes="$built_libraries;$conda_libraries;$portable"
    mkdir -p "$portable/include"
    ln -sf "$XGE_TOOLCHAIN"/include/{asio,CLI,doctest,entt,rapidjson,vk_video,vma,vulkan,xxhash.h} \
        "$portable/include"
    echo "xge: configuring the Windows build" >&2
    cmake -S "$root" -B "$out" -G Ninja --fresh --log-level=WARNING --toolchain "$root/tools/windows/mingw.cmake" \
        -DCMAKE_BUILD_TYPE=Release -DCMAKE_{C,CXX}_FLAGS_RELEASE="-O2 -DNDEBUG" -DXGE_WARNINGS_AS_ERRORS=ON \
        -DCMAKE_FIND_ROOT_PATH="$prefixes" -DCMAKE_PREFIX_PATH="$prefixes" \
        -DXGE_WINDOWS_BUILT_LIBRARIES="$built_libraries" -DXGE_WINDOWS_CONDA_LIBRARIES="$conda_libraries" \
        -DXGE_HOST_TOOLS="$root/build/release/bin" >&2
    echo "$XGE_TOOLCHAIN" >"$out/.toolchain"
}

cross_build() {
    set_up_windows
    build xge_generator
    (
        unset CMAKE_PREFIX_PATH
        [[ -e $out/build.ninja && $(cat "$out/.toolchain" 2>/dev/null) == "$XGE_TOOLCHAIN" ]] &&
            grep -qF "$built_libraries" "$out/CMakeCache.txt" || configure
        preset=windows build "$@"
    )
}

# Wine's services outlive each program, and would hold a test's output open: they are started here, apart.
with_wine() {
    set_up_wine
    export VK_DRIVER_FILES=$XGE_TOOLCHAIN/share/vulkan/icd.d/lvp_icd.x86_64.json
    export XGE_WINE=$wine_root XGE_WINE_PREFIX=$out/wine
    exec flock --close "$out/.wine.lock" xvfb-run -a bash -c '
        server() { WINEPREFIX=$XGE_WINE_PREFIX "$1/usr/lib/wine/wineserver64" "$2"; }
        trap "server \"\$XGE_WINE\" --kill" EXIT
        mkdir -p "$XGE_WINE_PREFIX"
        { server "$1" --persistent && "$2" wineboot; } >"$XGE_WINE_PREFIX.log" 2>&1 </dev/null
        "${@:3}"' wine "$wine_root" "$root/tools/windows/wine.sh" "$@"
}

install_windows_packages
mkdir -p "$out"
case ${1:-} in
--build) cross_build "${@:2}" ;;
--run) with_wine "${@:2}" ;;
-*) echo "xge: usage: ./xge test --windows [SUITE[.FILE] | --build TARGET... | --run COMMAND...]" >&2 && exit 2 ;;
*)
    (($#)) && suites=("${1%%.*}")
    [[ " ${suites[*]} " == *" windows "* ]] && build xge_player windows_comparison windows_exports
    targets=("${suites[@]/%/_tests}")
    cross_build "${targets[@]}"
    pattern=${1:-$(IFS='|' && echo "(${suites[*]})\\.")}
    with_wine ctest --test-dir "$out" --tests-regex "^$pattern" --parallel "$jobs" --output-on-failure \
        --no-tests=error --timeout 900
    ;;
esac
