# Sourced by a script that orchestrators_test.cpp runs in an empty folder, with xge and the folder of the orchestrators.
set -euo pipefail
here=$(dirname "${BASH_SOURCE[0]}")
xge=$1
PATH=$2:$PATH

fail() {
    echo "FAILED: $1" >&2
    tail -n 15 ./*.log >&2 || true
    exit 1
}

[[ $(ip -o link | wc -l) == 1 && -z $(ip -o link show up) ]] || fail "this runs only inside a new unshare -n"
ip link set lo up
unset "${!NOMAD_@}" "${!CONSUL_@}" "${!VAULT_@}" "${!ETCD@}" AGONES_SDK_HTTP_PORT XGE_JOIN_SECRET
export HOME=$PWD XGE_DATA=$PWD/data no_proxy='*' NO_PROXY='*'

# await WHAT COMMAND...: for up to three minutes.
await() {
    local deadline=$((SECONDS + 180))
    until "${@:2}" >/dev/null 2>&1; do
        ((SECONDS < deadline)) || fail "$1"
        sleep 1
    done
}

# The latest first, since it may need the earlier ones in order to stop.
stop_jobs() {
    local job
    for job in $(jobs -p | tac); do
        kill "$job" 2>/dev/null || true
        wait "$job" || true
    done
}
trap stop_jobs EXIT

"$xge" export "$here/game" --server --out server >export.log 2>&1 || fail "the export"
name=tag-nder-way-server
