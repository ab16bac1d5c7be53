# Sourced by ./xge and its helpers, which set $root. Everything downloaded lives in the user's cache.
cache=${XGE_DOWNLOADS:-${XDG_CACHE_HOME:-$HOME/.cache}/xge}
jobs=${XGE_JOBS:-$(nproc)}

fail() {
    echo "xge: $1" >&2
    exit 1
}

# once FOLDER WHAT FUNCTION: fills the folder unless an earlier run has.
once() {
    [[ -e $1/.complete ]] && return
    mkdir -p "$(dirname "$1")"
    (
        flock 9
        [[ -e $1/.complete ]] && exit
        echo "xge: setting up $2 in $1" >&2
        rm -rf "$1" && mkdir -p "$1"
        "$3"
        touch "$1/.complete"
    ) 9>"$1.lock"
}

# Prints the folder of the environment that FILE describes, creating it first if need be.
environment_for() {
    local file=$1 prefix manager
    prefix=$cache/env-$(sed -e 's/ *#.*//' -e '/^$/d' "$file" | sha256sum | cut -c1-10)
    if [[ ! -e $prefix/.complete ]]; then
        manager=$(type -P micromamba || type -P mamba || type -P conda) ||
            fail "install micromamba (https://mamba.readthedocs.io), mamba or conda, then run this again"
        mkdir -p "$cache"
        (
            flock 9
            [[ -e $prefix/.complete ]] && exit
            echo "xge: installing ${file#"$root"/} into $prefix" >&2
            rm -rf "$prefix"
            "$manager" env create --yes --prefix "$prefix" --file "$file" >&2 && touch "$prefix/.complete"
        ) 9>"$prefix.lock" || fail "could not install ${file#"$root"/}"
    fi
    echo "$prefix"
}

# Activation scripts are not run: they would impose their own -march, -O2 and rpath.
enter_toolchain() {
    XGE_TOOLCHAIN=$(environment_for "$root/environment.yml") || exit 1
    export XGE_TOOLCHAIN XGE_DOWNLOADS=$cache
    export DOTNET_ROOT=$XGE_TOOLCHAIN/lib/dotnet DOTNET_CLI_TELEMETRY_OPTOUT=1 DOTNET_NOLOGO=1 DOTNET_LTTNG=0
    export DOTNET_GENERATE_ASPNET_CERTIFICATE=false XGE_SDK=$root/build/${preset:-release}/lib/xge/managed
    export PATH=$XGE_TOOLCHAIN/bin:$DOTNET_ROOT:$PATH
    export CC=$XGE_TOOLCHAIN/bin/x86_64-conda-linux-gnu-gcc CXX=$XGE_TOOLCHAIN/bin/x86_64-conda-linux-gnu-g++
    export CMAKE_PREFIX_PATH=$XGE_TOOLCHAIN${CMAKE_PREFIX_PATH:+:$CMAKE_PREFIX_PATH}
    export VK_ADD_LAYER_PATH=$XGE_TOOLCHAIN/share/vulkan/explicit_layer.d${VK_ADD_LAYER_PATH:+:$VK_ADD_LAYER_PATH}
    export CCACHE_BASEDIR=$root CCACHE_NOHASHDIR=1 # lets checkouts share compiled objects
}

# Adds the sources with uncommitted changes to the list in this build folder. They are compiled outside the batches
# (cmake/unity.cmake), and stay so after a commit, until 64 others have been edited.
note_edited_sources() {
    local list=$1/edited-sources.txt edited
    [[ -e $list ]] || touch "$list"
    [[ -e $root/.git ]] || return 0
    edited=$(git -C "$root" diff --name-only --diff-filter=M HEAD -- '*.cpp' | grep -v -x -F -f "$list") || return 0
    edited=$(printf '%s\n' $(<"$list") $edited | tail -n 64)
    [[ $edited == "$(<"$list")" ]] || echo "$edited" >"$list"
}

# Builds targets of $preset, with progress on standard error.
build() {
    local dir=$root/build/$preset
    mkdir -p "$dir"
    (
        flock 9
        note_edited_sources "$dir"
        if [[ ! -e $dir/build.ninja || $(cat "$dir/.toolchain" 2>/dev/null) != "$XGE_TOOLCHAIN" ]]; then
            echo "xge: configuring the $preset build" >&2
            cmake -S "$root" --preset "$preset" --fresh --log-level=WARNING >&2 || exit
            echo "$XGE_TOOLCHAIN" >"$dir/.toolchain"
        fi
        if [[ -t 2 ]]; then
            ninja -C "$dir" -j "$jobs" "$@" >&2
        else
            ninja -C "$dir" -j "$jobs" "$@" |
                sed -u -E '/^ninja: (Entering directory|no work to do)|Re-checking globbed directories/d' >&2
        fi
    ) 9>"$dir/.lock" || fail "the build failed"
}
