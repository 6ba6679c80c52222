# The Catch2 suite, and the tests that need a process or a compiler of their own.
option(STREAMDSL_VALIDATION "Fail a test on any message from Vulkan's validation layer" OFF)
option(STREAMDSL_CHECK_HEADERS "Test that each header compiles alone" OFF)
option(STREAMDSL_SLOW_TESTS "Add the tests that are slow to compile or to run" OFF)

# The sources take version 3 wherever its headers are, so it is looked for first.
find_package(Catch2 3 CONFIG QUIET)
if(NOT Catch2_FOUND)
  find_package(Catch2 CONFIG QUIET)
endif()
if(NOT Catch2_FOUND)
  message(STATUS "Catch2 was not found, so the tests are left out")
  return()
endif()

streamdsl_compile_directory_with(-O1)
include(support/device_test.cmake)
include(support/mpi_test.cmake)
include(support/compiler_flags.cmake)

set(standalone_areas compile_errors packaging process reliability scripts structure validation)
foreach(area IN LISTS standalone_areas)
  add_subdirectory(${area})
endforeach()

file(GLOB sources CONFIGURE_DEPENDS RELATIVE ${CMAKE_CURRENT_SOURCE_DIR} */*.cpp)
foreach(area IN LISTS standalone_areas ITEMS examples mpi support)
  list(FILTER sources EXCLUDE REGEX "^${area}/")
endforeach()

# These are for a large GPU, and slow to compile with the sanitizers.
if(STREAMDSL_SANITIZE)
  list(FILTER sources EXCLUDE REGEX "/large\\.cpp$")
endif()

# The entry point and the backends, which the suite and the tests of MPI share.
add_library(streamdsl_test_support OBJECT support/main.cpp support/backends.cpp)
target_include_directories(streamdsl_test_support PUBLIC ${CMAKE_CURRENT_SOURCE_DIR})
target_link_libraries(streamdsl_test_support PUBLIC streamdsl::streamdsl Catch2::Catch2)
target_compile_definitions(streamdsl_test_support PUBLIC STREAMDSL_EXTERN_BACKENDS)
# In Catch2 2 this file holds the whole framework, which is slow to optimise.
set_source_files_properties(support/main.cpp PROPERTIES COMPILE_OPTIONS -O0)

if(STREAMDSL_SANITIZE)
  set(sanitizers -fsanitize=address,undefined -fno-sanitize-recover=all)
  target_compile_options(streamdsl_test_support PUBLIC ${sanitizers} $<$<CXX_COMPILER_ID:GNU>:-Og>)
  target_link_options(streamdsl_test_support PUBLIC ${sanitizers})
endif()

add_executable(streamdsl_tests ${sources})
target_link_libraries(streamdsl_tests PRIVATE streamdsl_test_support)
target_precompile_headers(streamdsl_tests PRIVATE support/catch.hpp <streamdsl/streamdsl.hpp>)

# Built on request: any number of random kernels on a Vulkan device.
add_executable(differential_sweep EXCLUDE_FROM_ALL differential/sweep/main.cpp differential/arguments.cpp
                                                   differential/arithmetic.cpp differential/evaluate.cpp)
target_include_directories(differential_sweep PRIVATE ${CMAKE_CURRENT_SOURCE_DIR})
target_link_libraries(differential_sweep PRIVATE streamdsl::streamdsl)

add_subdirectory(docs)
if(TARGET streamdsl_example_common)
  add_subdirectory(examples)
endif()
if(TARGET streamdsl::mpi)
  add_subdirectory(mpi)
endif()

streamdsl_add_device_test(suite.cpu DEVICE cpu COMMAND streamdsl_tests "~[vulkan]~[.]")
# LeakSanitizer's own scan dies after a whole suite on Mesa 26. suite.cpu and reliability.failures look for leaks.
set(no_leak_scan ASAN_OPTIONS=detect_leaks=0)
streamdsl_add_device_test(suite.vulkan DEVICE vulkan COMMAND streamdsl_tests ENVIRONMENT ${no_leak_scan})
# The longest tests start first.
set(long_test PROPERTIES COST 1000 TIMEOUT 1200)
set_tests_properties(suite.cpu suite.vulkan ${long_test})
if(STREAMDSL_SLOW_TESTS)
  streamdsl_add_device_test(suite.vulkan_minimum_limits DEVICE vulkan COMMAND streamdsl_tests
                            ENVIRONMENT STREAMDSL_TEST_LIMITS=minimum ${no_leak_scan})
  set_tests_properties(suite.vulkan_minimum_limits ${long_test})
endif()
