# shellcheck shell=bash
# The set-up that the scripts, the fuzzers and CI share. Sourced, it sets $root to the checkout.

root=$(cd "$(dirname "${BASH_SOURCE[0]}")/../.." && pwd)

fail() {
    echo "$1" >&2
    exit 1
}

# cached NAME COMMAND FILE...: prints the folder that `COMMAND FOLDER` fills. The command, a function,
# runs again only if it or one of the files has changed. Its output is shown only if it fails.
cached() (
    local cache=${XDG_CACHE_HOME:-$HOME/.cache}/flacuda key folder
    key=$(cat <(declare -f "$2") "${@:3}" | sha256sum)
    folder=$cache/$1-${key:0:12}
    mkdir -p "$cache"
    exec 9>"$folder.lock" && flock 9
    if [[ ! -e $folder/done ]]; then
        echo "Preparing $folder" >&2
        rm -rf "$folder" && mkdir "$folder"
        trap '[[ -e $folder/done ]] || tail -n 60 "$folder/log" >&3' EXIT
        exec 3>&2
        set -e
        "$2" "$folder" >"$folder/log" 2>&1
        echo "$key" >"$folder/done"
    fi
    echo "$folder"
)

# Installs those of the named Debian packages that are missing.
install_packages() {
    local package missing=() sudo=()
    if ! command -v apt-get >/dev/null; then
        echo "This is not Debian or Ubuntu; assuming that the equivalents of these are here: $*" >&2
        return
    fi
    for package; do
        [[ $(dpkg-query -W -f '${db:Status-Status}' "$package" 2>/dev/null) == installed* ]] ||
            missing+=("$package")
    done
    ((${#missing[@]})) || return 0
    echo "Installing ${missing[*]}" >&2
    ((EUID == 0)) || sudo=(sudo)
    # One stale third-party source fails the update, and need not stop the install.
    "${sudo[@]}" apt-get update -qq || true
    "${sudo[@]}" env DEBIAN_FRONTEND=noninteractive \
        apt-get install -qq -y --no-install-recommends "${missing[@]}"
}

# Installs what the build needs, and the named packages with it.
install_build_packages() {
    install_packages build-essential cmake pkg-config flac \
        libebur128-dev libflac-dev libjansson-dev libogg-dev libsndfile1-dev zlib1g-dev "$@"
}

install_sanitizers() {
    install_packages clang
    # Where their runtime is a package of its own, clang only recommends it.
    [[ -z $(apt-cache show libclang-rt-dev 2>/dev/null) ]] || install_packages libclang-rt-dev
}

# Installs the Python tools in .venv, and puts them on the PATH.
enter_venv() {
    [[ -x $root/.venv/bin/pip ]] || python3 -m venv "$root/.venv"
    export VIRTUAL_ENV=$root/.venv PATH=$root/.venv/bin:$PATH
    pip install --quiet --disable-pip-version-check -r "$root/tools/scripts/requirements.txt"
}

# build PRESET [ARGUMENT...]: configures and builds. The arguments go to `cmake --build`.
build() (
    cd "$root" || exit
    cmake --preset "$1" ${VIRTUAL_ENV:+"-DPython3_EXECUTABLE=$VIRTUAL_ENV/bin/python"}
    cmake --build --parallel "$(nproc)" --preset "$@"
)
