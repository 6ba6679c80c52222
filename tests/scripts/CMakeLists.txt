# Tests of the commands in scripts/ that need no build.
add_test(NAME scripts.unknown_example COMMAND ${CMAKE_CURRENT_SOURCE_DIR}/unknown_example ${PROJECT_SOURCE_DIR})
add_test(NAME scripts.bad_ranks COMMAND ${CMAKE_CURRENT_SOURCE_DIR}/bad_ranks ${PROJECT_SOURCE_DIR})
