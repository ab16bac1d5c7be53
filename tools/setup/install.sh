#!/usr/bin/env bash
# install.sh PREFIX BUILD [WINDOWS_BUILD]: installs a build, with what exporting for Windows needs if that build is given.
set -euo pipefail
cmake --install "$2" --prefix "$1" >/dev/null
[[ -z ${3:-} ]] || cmake --install "$3" --component target --prefix "$1/targets/windows" >/dev/null
