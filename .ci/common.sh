# What the scripts of this folder share.

export CARGO_INCREMENTAL=0

step() {
    printf '\n== [%4d s] %s\n' "$SECONDS" "$*"
    "$@"
}

# Installs the Debian packages that are missing. It takes turns with other callers, since apt does not.
debian() (
    exec 9>"${TMPDIR:-/tmp}/kke-apt.lock"
    flock 9
    ! dpkg -s "$@" &>/dev/null || return 0
    root=()
    ((EUID == 0)) || root=(sudo)
    "${root[@]}" apt-get update -qq
    "${root[@]}" env DEBIAN_FRONTEND=noninteractive apt-get install -qq --yes --no-install-recommends "$@" >/dev/null
)

# usage: conda_forge FOLDER PACKAGE...
conda_forge() {
    micromamba create --quiet --yes --prefix "$1" --override-channels --channel conda-forge "${@:2}"
}
