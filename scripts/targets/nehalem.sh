# A build with no -m flags, on an emulated x86-64 processor that has no AVX

emulate() {
  STREAMDSL_DEVICE=cpu OMP_WAIT_POLICY=passive qemu-x86_64 -cpu Nehalem "$@"
}

# try_loops COMPILER OPTION...
try_loops() {
  "$@" -std=c++20 -fopenmp "${strict_warnings[@]}" -DSTREAMDSL_NO_VULKAN -I "$root/include" \
    "$root/tests/portability/every_loop.cpp" -o "$work/every_loop"
  "$work/every_loop"
  emulate "$work/every_loop" | tee "$work/output"
  grep --quiet 'no AVX2' "$work/output"
}

quick() {
  require_packages qemu-user
  try_loops g++ -O2
  echo "Each of the CPU's loops was right with AVX2 and without"
}

full() {
  require_packages qemu-user clang libomp-dev
  try_loops g++ -O0
  try_loops g++ -O2
  try_loops clang++ -O0
  try_loops clang++ -O2
  echo "Each of the CPU's loops was right with AVX2 and without, built by g++ and clang"
}
