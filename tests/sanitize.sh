#!/bin/sh
# Builds the extension with the address and undefined-behaviour sanitizers, and with the thread
# sanitizer, and runs every native function under each. Any report fails the run.
# Needs Linux, GCC, cmake, and a Python with wellknit installed:  tests/sanitize.sh [PYTHON]
set -eu
cd "$(dirname "$0")/.."
python=$(command -v "${1:-python}")
compiler=${CXX:-c++}

check() { # the sanitizers, their runtime library
  directory=build/sanitize-$2
  cmake -S . -B "$directory" --log-level=WARNING -DCMAKE_BUILD_TYPE=None \
    -DCMAKE_CXX_COMPILER="$compiler" -DPython_EXECUTABLE="$python" \
    -Dpybind11_DIR="$("$python" -m pybind11 --cmakedir)" \
    -DCMAKE_CXX_FLAGS="-O0 -g1 -fsanitize=$1 -fno-sanitize-recover=all -D_GLIBCXX_ASSERTIONS"
  cmake --build "$directory" --parallel 2
  # Python itself is not instrumented, so the runtime is preloaded, and Python's leaks are ignored.
  runtime="$("$compiler" -print-file-name="lib$2.so")"
  cxx_library="$("$python" -c 'import sys; print(sys.base_prefix)')/lib/libstdc++.so.6"
  [ -e "$cxx_library" ] || cxx_library="$("$compiler" -print-file-name=libstdc++.so)"
  ASAN_OPTIONS=detect_leaks=0 OPENBLAS_NUM_THREADS=1 PYTHONPATH=benchmarks \
    TSAN_OPTIONS=halt_on_error=1:suppressions=tests/thread_sanitizer.supp \
    env LD_PRELOAD="$runtime $cxx_library" "$python" tests/native_workload.py "$directory"/_native*.so
  echo "clean: $1"
}

check address,undefined asan &
address=$!
check thread tsan &
thread=$!
failed=0
wait $address || failed=1
wait $thread || failed=1
exit $failed
