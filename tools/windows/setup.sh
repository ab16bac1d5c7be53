# Sourced by test.sh after toolchain.sh. Puts Wine 10 and the libraries for Windows in the user's cache, without root and
# without touching the system's package sources.
wine_root=$cache/wine-10
recipes=$root/tools/windows/libraries

source "$root/tools/setup/debian.sh"
source "$root/tools/windows/packages.sh"

install_windows_packages() {
    type -P dpkg >/dev/null || fail "the Windows build is set up from Debian's packages, and this is not Debian"
    dpkg -s "${windows_packages[@]}" >/dev/null 2>&1 && return
    local apt=(env DEBIAN_FRONTEND=noninteractive apt-get -qq -y --no-install-recommends)
    ((EUID == 0)) || fail "the Windows build needs: sudo apt-get install ${windows_packages[*]}"
    echo "xge: installing MinGW and what Wine needs" >&2
    "${apt[@]}" update >&2 && "${apt[@]}" install "${windows_packages[@]}" >&2 || fail "could not install MinGW"
}

unpack_wine() {
    local libs=$wine_root/usr/lib/x86_64-linux-gnu zlib=/usr/x86_64-w64-mingw32/lib/zlib1.dll package program
    from_debian trixie "$wine_root" download wine64 libwine libc6
    for package in "$wine_root"/*.deb; do dpkg -x "$package" "$wine_root" && rm "$package"; done

    # Wine 10 needs the newer C library unpacked beside it.
    for program in wine64 wineserver64; do
        patchelf --set-interpreter "$libs/ld-linux-x86-64.so.2" --force-rpath --set-rpath "$libs" \
            "$wine_root/usr/lib/wine/$program"
    done
    ln -sf wineserver64 "$wine_root/usr/lib/wine/wineserver"
    ln -sfn . "$wine_root/usr/share/wine/wine" # the relocated server looks for share/wine/wine/nls

    # libwine's install script would add zlib1.dll, marked as a Wine built-in.
    { head -c 64 $zlib && printf 'Wine builtin DLL' && head -c 16 /dev/zero && tail -c +97 $zlib; } \
        >"$libs/wine/x86_64-windows/zlib1.dll"
}

# Changes whenever the libraries must be built again.
recipes_hash() {
    {
        find "$recipes" -type f | LC_ALL=C sort | xargs -d '\n' cat
        cat "$root/tools/windows/environment.yml"
        sed -n '/^# For Windows only/,/^$/p' "$root/tools/setup/sources.txt"
    } | sha256sum | cut -c1-10
}

build_libraries() {
    local work=$built_libraries/work log=$built_libraries/log
    env -u CMAKE_PREFIX_PATH cmake -S "$recipes" -B "$work" -G Ninja --toolchain "$root/tools/windows/mingw.cmake" \
        --install-prefix "$built_libraries" -DCMAKE_FIND_ROOT_PATH="$conda_libraries" \
        -DCMAKE_PREFIX_PATH="$conda_libraries" >"$log" 2>&1 &&
        ninja -C "$work" -j "$jobs" install >>"$log" 2>&1 || fail "could not build the libraries for Windows; see $log"
    rm -r "$work" "$log"
}

# Sets conda_libraries and built_libraries, which are both prefixes with include/, lib/ and bin/.
set_up_windows() {
    conda_libraries=$(CONDA_OVERRIDE_WIN=10 CONDA_SUBDIR=win-64 \
        environment_for "$root/tools/windows/environment.yml")/Library || exit 1
    built_libraries=$cache/windows-libraries-$(recipes_hash)
    once "$built_libraries" "the libraries for Windows" build_libraries
}

set_up_wine() {
    once "$wine_root" "Wine 10" unpack_wine
}
