# Tests of how the headers are put together.
add_test(NAME structure.layers COMMAND ${CMAKE_COMMAND} -P ${CMAKE_CURRENT_SOURCE_DIR}/layers.cmake)
add_test(NAME structure.embedded_shaders
         COMMAND ${CMAKE_COMMAND} -DCHECK=ON -P ${PROJECT_SOURCE_DIR}/cmake/embed_shaders.cmake)

if(STREAMDSL_CHECK_HEADERS)
  set(library ${PROJECT_SOURCE_DIR}/include/streamdsl)
  file(GLOB_RECURSE headers CONFIGURE_DEPENDS RELATIVE ${library} ${library}/*.hpp)
  if(NOT TARGET streamdsl::mpi)
    list(FILTER headers EXCLUDE REGEX "^mpi")
  endif()
  foreach(header IN LISTS headers)
    add_test(NAME structure.alone.${header}
             COMMAND ${streamdsl_compiler} ${streamdsl_warnings} -fsyntax-only -include ${library}/${header}
                     -x c++ /dev/null)
  endforeach()
endif()
