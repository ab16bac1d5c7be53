#!/bin/sh
# wine.sh PROGRAM.exe [ARGUMENTS...]: runs it on the Wine that setup.sh unpacked. Direct3D needs a display, even offscreen.
wine=${XGE_WINE:-${XGE_DOWNLOADS:-${XDG_CACHE_HOME:-$HOME/.cache}/xge}/wine-10}
export WINEPREFIX="${XGE_WINE_PREFIX:-$wine/prefix}" WINEDEBUG="${WINEDEBUG:--all}" LC_ALL=C.UTF-8
export WINESERVER="$wine/usr/lib/wine/wineserver64" WINELOADER="$wine/usr/lib/wine/wine64"
# Wine's own vcruntime140.dll would hide that ours is missing.
export WINEDLLOVERRIDES="mshtml,winemenubuilder.exe,winedbg.exe=;vcruntime140=n;${WINEDLLOVERRIDES:-}"
export WINE_D3D_CONFIG=renderer=vulkan
# Wine shows the whole file system as Z:.
case ${XGE_CACHE:-} in /*) export XGE_CACHE="Z:$XGE_CACHE" ;; esac
case ${XGE_TEST_CORPUS:-} in /*) export XGE_TEST_CORPUS="Z:$XGE_TEST_CORPUS" ;; esac
exec "$WINELOADER" "$@"
