# The programs of scripts/portability.
streamdsl_add_test_program(smoke smoke.cpp)
streamdsl_add_test_on_both_devices(smoke smoke)
streamdsl_add_test_program(every_algorithm every_algorithm.cpp)

# The part of the suite that subgroups and the tuning table bear on.
file(GLOB sources CONFIGURE_DEPENDS ${PROJECT_SOURCE_DIR}/tests/algorithm/*.cpp)
list(FILTER sources EXCLUDE REGEX "/large\\.cpp$")
streamdsl_add_test_program(subgroup_tests)
streamdsl_add_test_sources(subgroup_tests ${sources} ${PROJECT_SOURCE_DIR}/tests/kernel/groups.cpp
                           ${PROJECT_SOURCE_DIR}/tests/kernel/push.cpp ${PROJECT_SOURCE_DIR}/tests/kernel/teams.cpp
                           ${PROJECT_SOURCE_DIR}/tests/fft/fft.cpp ${PROJECT_SOURCE_DIR}/tests/linalg/matmul.cpp)
set_target_properties(every_algorithm subgroup_tests PROPERTIES EXCLUDE_FROM_ALL ON)

if(CMAKE_SYSTEM_PROCESSOR STREQUAL x86_64)
  add_test(NAME portability.wide_stencil
           COMMAND ${streamdsl_compiler} -O2 -march=x86-64-v4 -DSTREAMDSL_EXTERN_BACKENDS -c
                   ${CMAKE_CURRENT_SOURCE_DIR}/wide_stencil.cpp -o wide_stencil.o)
endif()

add_subdirectory(mock)
include(missing_gpus.cmake)

# The short forms of the targets `arithmetic` and `limits`.
if(NOT "maths" IN_LIST STREAMDSL_SUITE_WITHOUT)
  streamdsl_add_device_test(suite.loose_arithmetic DEVICE vulkan COMMAND streamdsl_tests "each function is*,whole quotients*"
                            ENVIRONMENT STREAMDSL_TEST_ARITHMETIC=high ASAN_OPTIONS=detect_leaks=0)
endif()
if(NOT "algebra" IN_LIST STREAMDSL_SUITE_WITHOUT)
  streamdsl_add_device_test(suite.loose_algebra DEVICE vulkan COMMAND streamdsl_tests "[algebra]"
                            ENVIRONMENT STREAMDSL_TEST_ARITHMETIC=high ASAN_OPTIONS=detect_leaks=0)
endif()
if(NOT "kernel" IN_LIST STREAMDSL_SUITE_WITHOUT)
  streamdsl_add_device_test(suite.no_optional_features DEVICE vulkan COMMAND streamdsl_tests "[features]"
                            ENVIRONMENT STREAMDSL_TEST_LIMITS=minimum ASAN_OPTIONS=detect_leaks=0)
endif()
