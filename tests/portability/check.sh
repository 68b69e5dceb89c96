#!/bin/sh
# Builds the native core with other compilers and for other systems. Each build that can run here
# must print what GCC's does. docs/install.md lists the packages that this needs.
#   tests/portability/check.sh [clang] [aarch64] [windows]
set -eu
cd "$(dirname "$0")/../.."

build() { # a name, the compiler, further arguments for cmake
  directory=build/portability-$1 compiler=$2
  shift 2
  cmake -S . -B "$directory" --log-level=WARNING -DWELLKNIT_CORE_ONLY=ON -DCMAKE_BUILD_TYPE=None \
    -DCMAKE_CXX_COMPILER="$compiler" "$@" >/dev/null
  cmake --build "$directory" >/dev/null
}
agrees() { "$@" "$directory/digest" | diff build/portability-gcc/digest.txt -; }

export CXXFLAGS="${CXXFLAGS:--O1}"
build gcc g++
"$directory/digest" >"$directory/digest.txt"
[ $# -gt 0 ] || set -- clang aarch64 windows
for target; do
  case $target in
  clang)
    build clang "${CLANG:-clang++}" -DCMAKE_CXX_FLAGS="$CXXFLAGS -stdlib=libc++"
    agrees
    echo "clang with libc++: the same results"
    ;;
  aarch64)
    build aarch64 aarch64-linux-gnu-g++ -DCMAKE_SYSTEM_NAME=Linux -DCMAKE_SYSTEM_PROCESSOR=aarch64
    agrees qemu-aarch64 -L /usr/aarch64-linux-gnu
    echo "aarch64 under qemu-user: the same results"
    ;;
  windows)
    build windows x86_64-w64-mingw32-g++-posix -DCMAKE_SYSTEM_NAME=Windows -DCMAKE_EXE_LINKER_FLAGS=-static
    echo "Windows with MinGW-w64: compiled and linked, not run"
    ;;
  *)
    echo "unknown target $target: choose from clang, aarch64 and windows" >&2
    exit 2
    ;;
  esac
done
