# Tests of the benchmark suite. They fail on a wrong result, and never on a slow one.
add_test(NAME bench.results COMMAND streamdsl_bench --sizes=small --slow --software --no-report)

add_executable(streamdsl_bench_faulty faulty_workloads.cpp)
target_link_libraries(streamdsl_bench_faulty PRIVATE streamdsl_bench_harness)
add_test(NAME bench.command_line COMMAND ${CMAKE_CURRENT_SOURCE_DIR}/command_line $<TARGET_FILE:streamdsl_bench>
                                         $<TARGET_FILE:streamdsl_bench_faulty>)
set_tests_properties(bench.results bench.command_line PROPERTIES ENVIRONMENT OMP_WAIT_POLICY=passive TIMEOUT 300)

find_package(Catch2 3 CONFIG QUIET)
if(NOT Catch2_FOUND)
  find_package(Catch2 CONFIG QUIET)
endif()
if(Catch2_FOUND)
  add_executable(streamdsl_bench_tests curve.cpp report.cpp sweep.cpp trial.cpp ../harness/sweep.cpp ../harness/trial.cpp
                                       ${PROJECT_SOURCE_DIR}/tests/support/main.cpp)
  target_include_directories(streamdsl_bench_tests PRIVATE ${PROJECT_SOURCE_DIR}/tests)
  target_link_libraries(streamdsl_bench_tests PRIVATE streamdsl_bench_report Catch2::Catch2)
  add_test(NAME bench.harness COMMAND streamdsl_bench_tests)
endif()
