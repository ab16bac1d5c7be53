# Sourced after toolchain.sh. Reaches other suites of Debian without root and without touching the system's lists.

is_debian() { [[ $(source /etc/os-release && echo "$ID") == debian ]]; }

# from_debian SUITE FOLDER APT_ARGUMENTS...: runs "apt-get source" or "apt-get download" in FOLDER.
from_debian() {
    local suite=$1 kind=deb key=/usr/share/keyrings/debian-archive-keyring.gpg mirror
    [[ $3 == source ]] && kind=deb-src
    local state=$cache/apt/$suite-$kind
    mirror=$(apt-get indextargets --format '$(REPO_URI)' 'Label: Debian' 'Created-By: Packages' | sed -n 1p)
    [[ -n $mirror ]] || fail "apt knows no Debian mirror: run apt-get update"
    mkdir -p "$state"/{lists/partial,cache/archives/partial,empty}
    local apt=(apt-get -qq -o "Dir::Etc::sourcelist=$state/sources.list" -o "Dir::Etc::sourceparts=$state/empty"
        -o "Dir::State::lists=$state/lists" -o "Dir::State::status=$state/status" -o "Dir::Cache=$state/cache"
        -o Acquire::Languages=none -o "APT::Sandbox::User=$(id -un)")
    (
        flock 9
        : >"$state/status"
        echo "$kind [signed-by=$key] $mirror $suite main" >"$state/sources.list"
        "${apt[@]}" update
        cd "$2" && "${apt[@]}" "${@:3}"
    ) 9>"$state.lock"
}
