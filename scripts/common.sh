# shellcheck shell=bash
# What the scripts share: installing missing packages, choosing a compiler, configuring and building.

source_dir=$(CDPATH='' cd -- "$(dirname -- "${BASH_SOURCE[0]}")/.." && pwd)
build_dir=$(realpath -ms -- "${ORIME_BUILD_DIR:-$source_dir/build}")
test_report=$build_dir/test_report.xml
# nproc would answer with OpenMP's settings.
cores=$(env -u OMP_NUM_THREADS -u OMP_THREAD_LIMIT nproc)

say() { printf 'orime: %s\n' "$*" >&2; }

fail() {
    say "$@"
    exit 1
}

have() { command -v -- "$1" >/dev/null; }

apt_get() {
    local command=(env DEBIAN_FRONTEND=noninteractive apt-get -q -o DPkg::Lock::Timeout=300 "$@")
    if ((EUID == 0)); then "${command[@]}"; else sudo "${command[@]}"; fi
}

# Takes PACKAGE, or PACKAGE=PROGRAM where that program from any source will do. A failure is not fatal: the user may
# have a library from elsewhere, and the step that needs it says so if not.
install_missing() {
    local need missing=()
    for need; do
        if [[ $need == *=* ]]; then
            have "${need#*=}" || missing+=("${need%=*}")
        elif have dpkg-query && [[ $(dpkg-query -W -f '${Status}' "$need" 2>/dev/null) != *'ok installed'* ]]; then
            missing+=("$need")
        fi
    done
    ((${#missing[@]} > 0)) || return 0
    say "installing ${missing[*]}"
    if have apt-get; then
        # One unreachable source fails the update, although the others may serve.
        apt_get update >&2 || true
        apt_get install -y --no-install-recommends "${missing[@]}" >&2 && return 0
    fi
    say "could not install ${missing[*]}; going on without"
}

install_build_packages() {
    install_missing clang=clang++ cmake=cmake ninja-build=ninja libboost-dev libfmt-dev libcli11-dev nlohmann-json3-dev zlib1g-dev \
        opencl-c-headers ocl-icd-libopencl1 "$@"
}

install_test_packages() { install_build_packages doctest-dev python3=python3 "$@"; }

# Without these, the build leaves out MPI and some tests and examples, and the linter does not see them.
optional_libraries=(libopenmpi-dev=mpicxx libmetis-dev libstb-dev libeigen3-dev libmpfr-dev)

# Installs packages that Debian lacks from conda-forge into a folder, and prints its path. Without micromamba, or if that
# fails, it prints nothing.
install_from_conda() {
    local folder=$build_dir/conda/$1
    shift
    if [[ ! -d $folder/conda-meta ]] && have micromamba; then
        say "installing $* in $folder"
        micromamba create --quiet --yes --prefix "$folder" --override-channels --channel conda-forge "$@" >&2 ||
            rm -rf -- "$folder"
    fi
    [[ ! -d $folder/conda-meta ]] || echo "$folder"
}

# Prints the value of a preprocessor expression under a compiler, or 0. As in CXX, words may follow its name.
compiler_value() {
    local compiler=("$1") value
    have "$1" || read -ra compiler <<<"$1"
    value=$("${compiler[@]}" -E -P -x c++ - <<<"$2" 2>/dev/null) || value=0
    # To the shell, as to the preprocessor, an unknown name is 0.
    (set +u && echo $((value)))
}

clang_version() { compiler_value "$1" __clang_major__; }

# 1204 stands for 12.4.
gcc_version() { compiler_value "$1" '__clang__ ? 0 : __GNUC__ * 100 + __GNUC_MINOR__'; }

# Prints the default g++ if it has at least this version, else the newest installed one that has.
find_gcc() {
    local name
    for name in g++ $(compgen -c g++- | grep -Ex 'g\+\+-[0-9]+' | sort -Vru); do
        if (($(gcc_version "$name") >= $1)); then
            echo "$name"
            return 0
        fi
    done
    return 1
}

choose_compiler() {
    if [[ -z ${CXX:-} ]]; then
        # g++ 12.2 ignores -ffp-contract=off in one vectoriser pattern, and the library's cure for that costs speed.
        CXX=$(find_gcc 1204 || find_gcc 1200) || install_missing g++=g++
        [[ -n $CXX ]] || CXX=$(find_gcc 1200) || install_missing g++-12=g++-12
        export CXX=${CXX:-g++-12}
    fi
    local clang
    clang=$(clang_version "$CXX")
    ((clang >= 14 || $(gcc_version "$CXX") >= 1200)) ||
        fail "the compiler '$CXX' is missing or too old; set CXX to g++ 12, clang++ 14 or later"
    if ((clang > 0 && $(compiler_value "$CXX" $'#if __has_include(<omp.h>)\n1\n#endif') == 0)); then
        install_missing "libomp-$clang-dev"
    fi
}

# CMake reads CXX only for a new cache.
forget_other_compiler() {
    local cached
    [[ -n ${CXX:-} && -f $build_dir/CMakeCache.txt ]] || return 0
    cached=$(sed -n 's/^CMAKE_CXX_COMPILER:[A-Z]*=//p' "$build_dir/CMakeCache.txt")
    if [[ ! $cached -ef $(command -v -- "$CXX" || command -v -- "${CXX%% *}") ]]; then
        choose_compiler
        say "configuring $build_dir anew for $CXX"
        rm -rf -- "$build_dir"/{CMakeCache.txt,CMakeFiles,build.ninja}
    fi
}

is_configured() { [[ -f $build_dir/build.ninja ]]; }

# Arguments go to CMake. A folder keeps its compiler unless CXX names another.
configure() {
    forget_other_compiler
    is_configured || choose_compiler
    cmake -S "$source_dir" -B "$build_dir" -G Ninja "$@" >&2
}

export NINJA_STATUS=${NINJA_STATUS:-'[%f/%t, %e s] '}
build() { cmake --build "$build_dir" --parallel "${CMAKE_BUILD_PARALLEL_LEVEL:-$cores}" --target "$@" >&2; }

test_has_run() { grep -qs "<testcase name=\"$1\".* status=\"\(run\|fail\)\"" "$test_report"; }
