# shellcheck shell=bash
# Installs packages, configures and builds, for samples/run, tests/run and .ci/run to source.
# It writes only to stderr and never reads stdin: both other streams belong to the program.

root=$(cd "$(dirname "${BASH_SOURCE[0]}")/.." && pwd)
build=${TWINVEC_BUILD_DIR:-$root/build}
installed_something=false
without_kernels=false
python_packages=(python3-dev python3-venv)

say() { echo "twinvec: $*" >&2; }

fail() {
  say "$@"
  exit 1
}

have() { command -v "$1" >/dev/null; }

# A tool counts wherever it came from; a library counts if dpkg has it.
have_package() {
  case $1 in
    g++) have "${CXX:-g++}" ;;
    ninja-build) have ninja ;;
    cmake | pkg-config | shellcheck | clang-*) have "$1" ;;
    *) dpkg-query --show --showformat='${db:Status-Status}\n' "$1" 2>/dev/null | grep -qx installed ;;
  esac
}

install_packages() {
  local package missing=() apt=(env DEBIAN_FRONTEND=noninteractive apt-get -qq)
  [[ ${TWINVEC_INSTALL_PACKAGES:-1} != 0 ]] || return 0
  for package in "$@"; do
    have_package "$package" || missing+=("$package")
  done
  ((${#missing[@]} > 0)) || return 0

  local advice="or set TWINVEC_INSTALL_PACKAGES=0 if they are here in another form"
  have apt-get || fail "there is no apt-get; install the equivalents of Debian's ${missing[*]}," \
    "then set TWINVEC_INSTALL_PACKAGES=0"
  if (($(id -u) != 0)); then
    have sudo || fail "there is no sudo; as root, run 'apt-get install ${missing[*]}', $advice"
    apt=(sudo "${apt[@]}")
  fi
  say "installing ${missing[*]}"
  # One dead source fails the update, yet the others may have all that is needed.
  "${apt[@]}" update </dev/null >&2 || true
  "${apt[@]}" install -y --no-install-recommends -o DPkg::Lock::Timeout=120 "${missing[@]}" \
    </dev/null >&2 || fail "could not install ${missing[*]}; install them as root, $advice"
  installed_something=true
}

# Succeeds if there is a CUDA toolkit of version 12.5 or later, and leaves it where CMake will look.
find_toolkit() {
  local nvcc candidates=(nvcc /usr/local/cuda/bin/nvcc)
  [[ -z ${CUDACXX:-} ]] || candidates=("$CUDACXX")
  for nvcc in "${candidates[@]}"; do
    if [[ $("$nvcc" --version 2>/dev/null) =~ release\ ([0-9]+)\.([0-9]+) ]] &&
      ((BASH_REMATCH[1] * 100 + BASH_REMATCH[2] >= 1205)); then
      CUDACXX=$(command -v "$nvcc")
      export CUDACXX
      return 0
    fi
  done
  return 1
}

have_gpu() {
  if have nvidia-smi; then
    [[ $(nvidia-smi --list-gpus 2>/dev/null) == *'GPU '[0-9]* ]]
  else
    compgen -G '/dev/nvidia[0-9]*' >/dev/null || [[ -e /dev/nvgpu || -e /dev/dxg ]]
  fi
}

# The kernels take most of a build, so a sample gets none where no GPU could run them. It is then
# built in a folder of its own, which leaves the one that tests/run uses as it is.
leave_out_idle_kernels() {
  case ${TWINVEC_CUDA:-AUTO} in
    ON) find_toolkit || fail "TWINVEC_CUDA is ON, but no toolkit of 12.5 or later was found" ;;
    AUTO)
      if find_toolkit && ! have_gpu && ! cache_has TWINVEC_CUDA OFF; then
        build=$build/no-kernels
        without_kernels=true
      fi
      ;;
    *) fail "TWINVEC_CUDA must be ON or AUTO, not '$TWINVEC_CUDA'" ;;
  esac
}

# Both take further packages as arguments.
install_sample_packages() {
  install_packages g++ cmake ninja-build libcli11-dev libcsv-dev libfmt-dev nlohmann-json3-dev "$@"
}

install_test_packages() {
  if find_toolkit; then set -- libboost-context-dev "$@"; fi
  install_sample_packages doctest-dev libmpfr-dev libgmp-dev libopenmpi-dev openmpi-bin \
    libblas-test libopenblas0-openmp pkg-config "${python_packages[@]}" "$@"
}

# Installs from PyPI, given pip's arguments, into an environment in the build folder. Sets `python`.
install_python_packages() {
  python=$(command -v python3 || true)
  [[ ${TWINVEC_INSTALL_PACKAGES:-1} != 0 ]] || return 0
  local environment=$build/python-environment
  if [[ ! -x $environment/bin/pip ]]; then
    say "making $environment"
    python3 -m venv "$environment" >&2 || fail "could not make $environment"
  fi
  python=$environment/bin/python
  "$python" -m pip install --quiet --no-compile "$@" </dev/null >&2 ||
    fail "could not install $*; set TWINVEC_INSTALL_PACKAGES=0 to use what python3 has"
}

is_configured() { [[ -f $build/build.ninja || -f $build/Makefile ]]; }

cache_has() { grep -qsE "^$1:[A-Z]+=($2)\$" "$build/CMakeCache.txt"; }

# Configures with the given CMake arguments, and shows CMake's progress only if it fails.
configure() {
  local log defaults=(-DCMAKE_EXPORT_COMPILE_COMMANDS=ON)
  [[ -f $build/CMakeCache.txt ]] || defaults+=(-G Ninja)
  if ! is_configured; then
    say "configuring $build"
    if $without_kernels || ! find_toolkit; then defaults+=(-DTWINVEC_CUDA=OFF); fi
    if have ccache; then
      local -x CMAKE_CXX_COMPILER_LAUNCHER=${CMAKE_CXX_COMPILER_LAUNCHER-ccache}
      local -x CMAKE_CUDA_COMPILER_LAUNCHER=${CMAKE_CUDA_COMPILER_LAUNCHER-ccache}
    fi
  fi
  log=$(cmake -S "$root" -B "$build" "${defaults[@]}" "$@" </dev/null) ||
    fail "CMake could not configure $build:"$'\n'"$log"
}

# The same, with the Python package if `python` can build it.
configure_with_python() { configure -DTWINVEC_PYTHON=AUTO "-DPython_EXECUTABLE=$python" "$@"; }

# Configures a new folder without the tests, and an old one only if it has more to find now.
configure_for_samples() {
  if ! is_configured; then
    configure -DTWINVEC_SAMPLES=ON -DTWINVEC_TESTS=OFF
  elif $installed_something || cache_has TWINVEC_SAMPLES OFF; then
    configure -DTWINVEC_SAMPLES=ON
  fi
}

has_kernels() {
  cache_has CMAKE_CUDA_COMPILER '/.*' && ! cache_has TWINVEC_CUDA OFF &&
    ! cache_has TWINVEC_CUDA_PROBLEM '.+'
}

say_if_cpu_alone() {
  if has_kernels; then return 0; fi
  if $without_kernels; then
    say "no GPU was found, so no kernel is compiled: $build has the cpu back end alone;" \
      "TWINVEC_CUDA=ON compiles them anyway"
  elif cache_has TWINVEC_CUDA_PROBLEM '.+' && find_toolkit; then
    say "$build has the cpu back end alone, because" \
      "$(sed -n 's/^TWINVEC_CUDA_PROBLEM:INTERNAL=//p' "$build/CMakeCache.txt");" \
      "to try another toolkit, set CUDACXX and remove that folder"
  elif find_toolkit; then
    say "$build has the cpu back end alone; remove that folder to try $CUDACXX"
  else
    say "no CUDA toolkit of version 12.5 or later was found; building the cpu back end alone"
  fi
}

# Builds a target, and prints nothing if it is up to date.
build_target() {
  local idle='Re-checking globbed directories|^ninja: no work to do|Built target '
  say_if_cpu_alone
  # The lock lets two runs share a pipeline without building the same files at once.
  flock "$build" cmake --build "$build" --target "$1" \
    --parallel "${CMAKE_BUILD_PARALLEL_LEVEL:-$(nproc)}" </dev/null 2>&1 |
    sed -uE "/$idle/d" >&2
  ((PIPESTATUS[0] == 0))
}
