# The Catch2 suite, and the tests that need a process or a compiler of their own.
option(STREAMDSL_VALIDATION "Fail a test on any message from Vulkan's validation layer" OFF)
option(STREAMDSL_CHECK_HEADERS "Test that each header compiles alone" OFF)
option(STREAMDSL_CHECK_LONGEST_KERNELS "Test kernels at the limit on length, and past it" OFF)
option(STREAMDSL_SLOW_TESTS "Add the tests that are slow to compile or to run" OFF)
set(STREAMDSL_SUITE_WITHOUT "" CACHE STRING "Folders of tests/ that the suite leaves out")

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
include(support/batches.cmake)
include(support/compiler_flags.cmake)
include(support/device_test.cmake)
include(support/mpi_test.cmake)
include(support/program.cmake)

set(standalone_areas compile_errors packaging portability process reliability scripts size structure validation)
foreach(area IN LISTS standalone_areas)
  add_subdirectory(${area})
endforeach()

file(GLOB sources CONFIGURE_DEPENDS RELATIVE ${CMAKE_CURRENT_SOURCE_DIR} */*.cpp)
foreach(area IN LISTS standalone_areas STREAMDSL_SUITE_WITHOUT ITEMS examples mpi support)
  list(FILTER sources EXCLUDE REGEX "^${area}/")
endforeach()
if(STREAMDSL_NO_VULKAN)
  list(FILTER sources EXCLUDE REGEX "^vulkan/|^algorithm/primitive\\.cpp$")
elseif(NOT TARGET Vulkan::Vulkan)
  list(REMOVE_ITEM sources vulkan/interop.cpp)
endif()
if(NOT STREAMDSL_SLOW_TESTS)
  list(REMOVE_ITEM sources algorithm/large.cpp stream/large.cpp kernel/size.cpp maths/host.cpp)
endif()
list(TRANSFORM sources PREPEND ${CMAKE_CURRENT_SOURCE_DIR}/)

streamdsl_add_test_program(streamdsl_tests)
streamdsl_add_test_sources(streamdsl_tests ${sources})
target_link_libraries(streamdsl_tests PRIVATE $<TARGET_NAME_IF_EXISTS:Vulkan::Vulkan>)

# Built on request: any number of random kernels on a Vulkan device.
add_executable(differential_sweep EXCLUDE_FROM_ALL differential/sweep/main.cpp differential/arguments.cpp
                                                   differential/arithmetic.cpp differential/evaluate.cpp)
target_include_directories(differential_sweep PRIVATE ${CMAKE_CURRENT_SOURCE_DIR})
target_link_libraries(differential_sweep PRIVATE streamdsl::compiled)
set_target_properties(differential_sweep PROPERTIES DISABLE_PRECOMPILE_HEADERS ON)
if(STREAMDSL_SLOW_TESTS)
  set_target_properties(differential_sweep PROPERTIES EXCLUDE_FROM_ALL OFF)
  # Unless values are concealed, lavapipe gets the last of these kernels wrong, and NVIDIA's compiler the others.
  foreach(seed 7010808 20070587 30060291 30081600 30131253 30150054 1100031373 1100180150 1100000010)
    streamdsl_add_device_test(differential.${seed} DEVICE vulkan COMMAND differential_sweep ${seed} 1 3)
  endforeach()
endif()

add_subdirectory(docs)
if(TARGET streamdsl_example_common)
  add_subdirectory(examples)
endif()
if(TARGET streamdsl::mpi)
  add_subdirectory(mpi)
endif()

streamdsl_add_device_test(suite.cpu DEVICE cpu COMMAND streamdsl_tests "~[vulkan]~[.]")
# LeakSanitizer's own scan dies after a whole suite on Mesa 26. suite.cpu and reliability.failures look for leaks.
# The driver's compiler allocates so often that long traces of its allocations would slow it.
set(no_leak_scan ASAN_OPTIONS=detect_leaks=0:malloc_context_size=3)
streamdsl_add_device_test(suite.vulkan DEVICE vulkan COMMAND streamdsl_tests ENVIRONMENT ${no_leak_scan})
# The longest tests start first.
set(long_test PROPERTIES COST 1000 TIMEOUT 1200)
set_tests_properties(suite.cpu suite.vulkan ${long_test})
if(STREAMDSL_SLOW_TESTS)
  streamdsl_add_device_test(suite.vulkan_minimum_limits DEVICE vulkan COMMAND streamdsl_tests
                            ENVIRONMENT STREAMDSL_TEST_LIMITS=minimum ${no_leak_scan})
  set_tests_properties(suite.vulkan_minimum_limits ${long_test})
endif()
