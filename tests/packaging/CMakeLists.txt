# Builds and runs a user's program by each route in docs/install.md.
set(routes find_package add_subdirectory fetch_content)
if(CMAKE_CXX_COMPILER_ID STREQUAL "GNU")
  list(APPEND routes compiler_line) # The documented line names g++.
endif()

foreach(route IN LISTS routes)
  set(with_mpi OFF)
  if(TARGET streamdsl::mpi AND route MATCHES "find_package|add_subdirectory")
    set(with_mpi ON)
  endif()
  streamdsl_add_device_test(packaging.${route} DEVICE cpu
    COMMAND ${CMAKE_CURRENT_SOURCE_DIR}/consume ${route} ${with_mpi}
    ENVIRONMENT CXX=${CMAKE_CXX_COMPILER} CMAKE_GENERATOR=${CMAKE_GENERATOR} ${streamdsl_mpi_environment})
  set_tests_properties(packaging.${route} PROPERTIES COST 100)
endforeach()
