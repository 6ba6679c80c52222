# streamdsl_bench: every workload on every device, beside OpenMP and, where nvcc exists, CUDA.
set(STREAMDSL_BENCH_MARCH native CACHE STRING "The -march of the benchmarks, or empty for the compiler's default")
option(STREAMDSL_BENCH_CUDA "Build the CUDA peers if nvcc is found" ON)

find_package(benchmark CONFIG REQUIRED)
find_package(OpenMP REQUIRED COMPONENTS CXX)

# Turns measurements into tables and plots. It knows nothing of the library, so its tests need no device.
file(GLOB report_sources CONFIGURE_DEPENDS report/*.cpp)
add_library(streamdsl_bench_report STATIC ${report_sources})
target_include_directories(streamdsl_bench_report PUBLIC ${CMAKE_CURRENT_SOURCE_DIR})

# All of the program but its workloads.
file(GLOB harness_sources CONFIGURE_DEPENDS driver/*.cpp harness/*.cpp)
add_library(streamdsl_bench_harness OBJECT ${harness_sources} ${PROJECT_SOURCE_DIR}/cmake/runtime.cpp)
target_include_directories(streamdsl_bench_harness PUBLIC ${CMAKE_CURRENT_BINARY_DIR}/generated)
target_link_libraries(streamdsl_bench_harness PUBLIC streamdsl::streamdsl streamdsl_bench_report benchmark::benchmark)
target_compile_options(streamdsl_bench_harness PUBLIC -O3)
target_compile_definitions(streamdsl_bench_harness PUBLIC STREAMDSL_EXTERN_BACKENDS)
if(STREAMDSL_BENCH_MARCH)
  target_compile_options(streamdsl_bench_harness PUBLIC $<$<COMPILE_LANGUAGE:CXX>:-march=${STREAMDSL_BENCH_MARCH}>)
endif()

file(GLOB workload_sources CONFIGURE_DEPENDS workloads/*.cpp)
add_executable(streamdsl_bench ${workload_sources})
target_include_directories(streamdsl_bench PRIVATE ${CMAKE_CURRENT_SOURCE_DIR})
target_link_libraries(streamdsl_bench PRIVATE streamdsl_bench_harness)
target_precompile_headers(streamdsl_bench PRIVATE $<$<COMPILE_LANGUAGE:CXX>:<streamdsl/streamdsl.hpp$<ANGLE-R>>)
# Otherwise errno keeps the peer's simd loop over std::sqrt scalar.
set_source_files_properties(workloads/nbody.cpp PROPERTIES COMPILE_OPTIONS -fno-math-errno SKIP_PRECOMPILE_HEADERS ON)
# Like the library, the peers take the widest vectors that there are.
target_compile_options(streamdsl_bench PRIVATE $<$<STREQUAL:${CMAKE_SYSTEM_PROCESSOR},x86_64>:-mprefer-vector-width=512>)
set_source_files_properties(workloads/along_libmvec.cpp workloads/black_scholes_libmvec.cpp
                            PROPERTIES COMPILE_OPTIONS -ffast-math SKIP_PRECOMPILE_HEADERS ON)

# Debian has no static Google Benchmark. With a copy beside it, the program can be carried to another machine.
get_target_property(benchmark_type benchmark::benchmark TYPE)
if(benchmark_type STREQUAL "SHARED_LIBRARY")
  set_target_properties(streamdsl_bench PROPERTIES BUILD_RPATH "$ORIGIN")
  add_custom_command(TARGET streamdsl_bench POST_BUILD
    COMMAND ${CMAKE_COMMAND} -E copy_if_different $<TARGET_SONAME_FILE:benchmark::benchmark> ${CMAKE_CURRENT_BINARY_DIR}
    VERBATIM)
endif()

add_subdirectory(peers)
if(STREAMDSL_BENCH_CUDA)
  include(cuda.cmake)
endif()

# The report states how the program was built.
string(TOUPPER "${CMAKE_BUILD_TYPE}" build_type)
string(JOIN " " host_build ${CMAKE_CXX_COMPILER_ID} ${CMAKE_CXX_COMPILER_VERSION} ${CMAKE_CXX_FLAGS}
       ${CMAKE_CXX_FLAGS_${build_type}} -O3 ${OpenMP_CXX_FLAGS})
if(STREAMDSL_BENCH_MARCH)
  string(APPEND host_build " -march=${STREAMDSL_BENCH_MARCH}")
endif()
configure_file(driver/build_flags.hpp.in generated/build_flags.hpp @ONLY ESCAPE_QUOTES)

if(TARGET streamdsl::mpi)
  file(GLOB mpi_sources CONFIGURE_DEPENDS mpi/*.cpp)
  add_executable(streamdsl_bench_mpi ${mpi_sources})
  target_include_directories(streamdsl_bench_mpi PRIVATE ${CMAKE_CURRENT_SOURCE_DIR})
  target_link_libraries(streamdsl_bench_mpi PRIVATE streamdsl::mpi)
  target_compile_options(streamdsl_bench_mpi PRIVATE -O3 $<$<BOOL:${STREAMDSL_BENCH_MARCH}>:-march=${STREAMDSL_BENCH_MARCH}>)
endif()

if(STREAMDSL_BUILD_TESTS)
  add_subdirectory(tests)
endif()
