# The Debian and Ubuntu packages that each job needs, and their installation. Sourced by the scripts.

# glslang's CMake package refuses to load without the programs in glslang-tools.
library_packages=(g++ cmake ninja-build libboost-dev libvulkan-dev glslang-dev glslang-tools spirv-tools
  mesa-vulkan-drivers)
example_packages=(libcli11-dev libstb-dev libtinyobjloader-dev)
benchmark_packages=(libbenchmark-dev pkg-config libhwy-dev libhalide14-0-dev libopenblas-openmp-dev libfftw3-dev)
mpi_packages=(libopenmpi-dev openmpi-bin)
test_packages=(catch2 git pkg-config "${mpi_packages[@]}")

# Prints one name a line, including the names that installed packages provide.
installed_packages() {
  dpkg-query --show --showformat '${db:Status-Status} ${Package} ${Provides}\n' |
    sed -n 's/^installed //p' | tr -s ', ' '\n'
}

as_root() {
  if ((EUID == 0)); then
    "$@"
  else
    sudo "$@"
  fi
}

install_packages() {
  echo "Installing missing packages with apt-get: $*"
  if ((EUID != 0)) && ! command -v sudo >/dev/null; then
    echo "That needs root, and there is no sudo. As root, run: apt-get install $*"
    return 1
  fi
  # One unreachable third-party source fails the update, though the packages may still install.
  as_root apt-get update -qq || true
  as_root env DEBIAN_FRONTEND=noninteractive apt-get install -qq --yes --no-install-recommends "$@"
}

require_packages() {
  if ! command -v apt-get >/dev/null || ! command -v dpkg-query >/dev/null; then
    echo "This needs your system's equivalents of these Debian packages: $*" >&2
    return
  fi
  local installed package missing=()
  installed=$(installed_packages)
  for package in "$@"; do
    if ! grep --quiet --line-regexp --fixed-strings "$package" <<<"$installed"; then
      missing+=("$package")
    fi
  done
  if ((${#missing[@]} > 0)); then
    install_packages "${missing[@]}" >&2
  fi
}
