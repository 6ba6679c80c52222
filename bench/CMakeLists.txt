# streamdsl_bench: every workload on every device, beside OpenMP and, where nvcc exists, CUDA.
set(STREAMDSL_BENCH_MARCH native CACHE STRING "The -march of the benchmarks, or empty for the compiler's default")
option(STREAMDSL_BENCH_CUDA "Build the CUDA peers if nvcc is found" ON)

find_package(benchmark CONFIG REQUIRED)
find_package(OpenMP REQUIRED COMPONENTS CXX)

file(GLOB sources CONFIGURE_DEPENDS harness/*.cpp workloads/*.cpp)
add_executable(streamdsl_bench ${sources})
target_include_directories(streamdsl_bench PRIVATE ${CMAKE_CURRENT_SOURCE_DIR})
# These workloads time the examples' own code.
set(examples ${PROJECT_SOURCE_DIR}/examples)
target_sources(streamdsl_bench PRIVATE
  ${examples}/fft/fft.cpp ${examples}/gmres/csr.cpp ${examples}/matmul/matmul.cpp ${examples}/sgemv/sgemv.cpp)
target_include_directories(streamdsl_bench PRIVATE ${examples})
target_link_libraries(streamdsl_bench PRIVATE streamdsl::streamdsl benchmark::benchmark)
target_compile_options(streamdsl_bench PRIVATE -O3)
target_compile_definitions(streamdsl_bench PRIVATE STREAMDSL_EXTERN_BACKENDS)
# Otherwise errno keeps the peer's simd loop over std::sqrt scalar.
set_source_files_properties(workloads/nbody.cpp PROPERTIES COMPILE_OPTIONS -fno-math-errno)
if(STREAMDSL_BENCH_MARCH)
  target_compile_options(streamdsl_bench PRIVATE $<$<COMPILE_LANGUAGE:CXX>:-march=${STREAMDSL_BENCH_MARCH}>)
endif()

# Debian has no static Google Benchmark. With a copy beside it, the program can be carried to another machine.
get_target_property(benchmark_type benchmark::benchmark TYPE)
if(benchmark_type STREQUAL "SHARED_LIBRARY")
  set_target_properties(streamdsl_bench PROPERTIES BUILD_RPATH "$ORIGIN")
  add_custom_command(TARGET streamdsl_bench POST_BUILD
    COMMAND ${CMAKE_COMMAND} -E copy_if_different $<TARGET_SONAME_FILE:benchmark::benchmark> ${CMAKE_CURRENT_BINARY_DIR}
    VERBATIM)
endif()

if(STREAMDSL_BENCH_CUDA)
  include(cuda.cmake)
endif()

if(STREAMDSL_BUILD_TESTS)
  # It fails on a wrong result, and never on a slow one.
  add_test(NAME bench.results COMMAND streamdsl_bench)
  set_tests_properties(bench.results PROPERTIES
    ENVIRONMENT "STREAMDSL_DEVICE=vulkan;OMP_WAIT_POLICY=passive" TIMEOUT 600)
endif()
