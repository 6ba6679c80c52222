# Tests of the commands in scripts/ that need no build.
add_test(NAME scripts.unknown_example COMMAND ${CMAKE_CURRENT_SOURCE_DIR}/unknown_example ${PROJECT_SOURCE_DIR})
