# Sourced by test.sh after toolchain.sh. Puts Wine 10, and SDL3, Lua, zlib and libpng for Windows, in the user's cache,
# all from Debian 13's packages, without root and without touching the system's package sources.
wine_root=$cache/wine-10
sdl_prefix=$cache/sdl3-mingw
lua_prefix=$cache/lua-5.4-mingw
zlib_prefix=$cache/zlib-mingw
png_prefix=$cache/libpng-mingw
windows_prefixes="$sdl_prefix;$lua_prefix;$zlib_prefix;$png_prefix"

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

# unpack_source PACKAGE FOLDER: the upstream sources of one of Debian 13's packages.
unpack_source() {
    from_debian trixie "$2" source --download-only --tar-only "$1"
    tar -xf "$2/$1"_*.orig.tar.?z -C "$2" --strip-components=1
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

# Without the parts that the engine never calls. SDL 3.2 does not link with all of its joystick code turned off.
build_sdl() {
    local work=$sdl_prefix/work
    unpack_source libsdl3 "$work"
    env -u CMAKE_PREFIX_PATH cmake -S "$work" -B "$work/build" -G Ninja --toolchain "$root/tools/windows/mingw.cmake" \
        --install-prefix "$sdl_prefix" -DCMAKE_BUILD_TYPE=Release -DCMAKE_C_FLAGS_RELEASE="-O1 -DNDEBUG" \
        -DSDL_STATIC=ON -DSDL_{SHARED,TESTS,TEST_LIBRARY,AUDIO,GPU,RENDER,CAMERA,SENSOR,POWER,DIALOG}=OFF \
        -DSDL_HIDAPI_JOYSTICK=OFF \
        >"$work/log" 2>&1 && ninja -C "$work/build" -j "$jobs" install >>"$work/log" 2>&1 ||
        fail "could not build SDL3 for Windows; see $work/log"
    rm -r "$work"
}

# build_archive PREFIX NAME COMPILER_ARGUMENTS...: compiles C files in PREFIX/work into PREFIX/lib/libNAME.a.
build_archive() {
    local work=$1/work
    mkdir "$1"/{include,lib}
    (cd "$work" && x86_64-w64-mingw32-gcc-posix -O1 -ffp-contract=off -c "${@:3}" &&
        x86_64-w64-mingw32-ar rcs "$1/lib/lib$2.a" ./*.o) >"$work/log" 2>&1 ||
        fail "could not build lib$2 for Windows; see $work/log"
}

build_lua() {
    local work=$lua_prefix/work
    unpack_source lua5.4 "$work"
    rm "$work"/src/{lua,luac}.c # the programs
    build_archive "$lua_prefix" lua "$work"/src/*.c
    cp "$work"/src/{lua.h,lua.hpp,luaconf.h,lualib.h,lauxlib.h} "$lua_prefix/include"
    rm -r "$work"
}

build_zlib() {
    local work=$zlib_prefix/work
    unpack_source zlib "$work"
    build_archive "$zlib_prefix" z "$work"/*.c
    cp "$work"/{zlib.h,zconf.h} "$zlib_prefix/include"
    rm -r "$work"
}

build_png() {
    local work=$png_prefix/work
    unpack_source libpng1.6 "$work"
    rm "$work/pngtest.c" # a program
    cp "$work/scripts/pnglibconf.h.prebuilt" "$work/pnglibconf.h"
    build_archive "$png_prefix" png16 -I "$zlib_prefix/include" "$work"/png*.c
    cp "$work"/{png.h,pngconf.h,pnglibconf.h} "$png_prefix/include"
    rm -r "$work"
}

set_up_windows() {
    install_windows_packages
    once "$wine_root" "Wine 10" unpack_wine
    once "$sdl_prefix" "SDL3 for Windows" build_sdl
    once "$lua_prefix" "Lua for Windows" build_lua
    once "$zlib_prefix" "zlib for Windows" build_zlib
    once "$png_prefix" "libpng for Windows" build_png
}
