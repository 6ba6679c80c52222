# One source, built with several sets of flags and linked together in several orders.

# add_build(NAME flag...)
function(add_build name)
  add_library(flags_${name} OBJECT work.cpp)
  target_compile_definitions(flags_${name} PRIVATE WORK=${name} STREAMDSL_EXTERN_BACKENDS)
  target_compile_options(flags_${name} PRIVATE -march=x86-64 -ffunction-sections -fdata-sections ${ARGN})
  target_link_libraries(flags_${name} PRIVATE streamdsl::streamdsl)
endfunction()

# add_program(NAME build...) links the builds in that order.
function(add_program name)
  list(TRANSFORM ARGN REPLACE ".+" "$<TARGET_OBJECTS:flags_\\0>")
  add_executable(${name} ${ARGN})
  target_link_libraries(${name} PRIVATE streamdsl::streamdsl)
endfunction()

add_library(flags_main OBJECT main.cpp)
target_compile_definitions(flags_main PRIVATE STREAMDSL_EXTERN_BACKENDS)
target_compile_options(flags_main PRIVATE -march=x86-64 -O0)
target_link_libraries(flags_main PRIVATE streamdsl::streamdsl)

# Nothing is inlined at -O0, so the linker has the most to merge.
add_build(baseline -O0 -DSTREAMDSL_NO_DISPATCH)
add_build(avx2 -O1 -mavx2 -mfma)
if(CMAKE_CXX_COMPILER_ID STREQUAL "GNU")
  add_build(fast_math -O2 -ffast-math)
  set(narrow baseline fast_math)
else()
  set(narrow baseline)
endif()
list(GET narrow -1 with_backends)
target_compile_definitions(flags_${with_backends} PRIVATE STREAMDSL_DEFINE_BACKENDS)

set(wide avx2)
include(CheckCXXSourceRuns)
check_cxx_source_runs("int main() { return !__builtin_cpu_supports(\"avx2\"); }" STREAMDSL_CPU_HAS_AVX2)
check_cxx_source_runs("int main() { return !__builtin_cpu_supports(\"avx512dq\"); }" STREAMDSL_CPU_HAS_AVX512)
if(STREAMDSL_CPU_HAS_AVX512)
  add_build(avx512 -O1 -mavx512f -mavx512dq)
  list(APPEND wide avx512)
endif()

set(narrow_reversed ${narrow})
list(REVERSE narrow_reversed)
add_program(flags_baseline_first main ${narrow} ${wide})
add_program(flags_fast_math_first ${narrow_reversed} ${wide} main)
add_program(flags_wide_first ${wide} ${narrow} main)
target_link_options(flags_fast_math_first PRIVATE -ffast-math) # Its start-up code flushes denormals to zero.

set(orders baseline_first fast_math_first)
if(STREAMDSL_CPU_HAS_AVX2)
  list(APPEND orders wide_first)
endif()
foreach(order IN LISTS orders)
  streamdsl_add_test_on_both_devices(reliability.flags.${order} flags_${order})
endforeach()
streamdsl_add_device_test(reliability.flags.checked DEVICE cpu COMMAND flags_fast_math_first
                          ENVIRONMENT STREAMDSL_CHECK=1)

# The linker keeps only what the baseline build and the static initialisers can reach.
add_program(flags_reach_of_baseline_first ${narrow} ${wide})
add_program(flags_reach_of_wide_first ${wide} ${narrow})
foreach(program flags_reach_of_baseline_first flags_reach_of_wide_first)
  target_sources(${program} PRIVATE reach.cpp)
  target_compile_options(${program} PRIVATE -march=x86-64)
  target_link_options(${program} PRIVATE LINKER:--gc-sections)
endforeach()
add_test(NAME reliability.flags.baseline_reaches_no_avx
         COMMAND ${CMAKE_CURRENT_SOURCE_DIR}/count_avx $<TARGET_FILE:flags_reach_of_baseline_first>
                 $<TARGET_FILE:flags_reach_of_wide_first>)
