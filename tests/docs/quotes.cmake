# Checks that each C++ block of the manual is in a file that the suite runs. Run by `cmake -P`.
cmake_minimum_required(VERSION 3.20)

set(pages README.md docs/algorithms.md docs/brook.md docs/install.md docs/interop.md docs/language.md
          docs/streams.md docs/debugging.md docs/graphs.md docs/mpi.md docs/internals/architecture.md)

# Reads a file without its indentation, which a quotation drops.
function(read_flush_left path result)
  file(READ "${path}" text)
  string(REGEX REPLACE "\n +" "\n" text "${text}")
  set(${result} "${text}" PARENT_SCOPE)
endfunction()

function(check_page page tested)
  read_flush_left("${CMAKE_CURRENT_LIST_DIR}/../../${page}" rest)
  while(rest MATCHES "```cpp(\n.*)")
    set(rest "${CMAKE_MATCH_1}")
    string(FIND "${rest}" "```" length)
    string(SUBSTRING "${rest}" 0 ${length} block)
    string(FIND "${tested}" "${block}" position)
    if(position EQUAL -1)
      message(SEND_ERROR "${page} quotes code that is in no tested file:${block}")
    endif()
  endwhile()
endfunction()

file(GLOB sources "${CMAKE_CURRENT_LIST_DIR}/*.cpp" "${CMAKE_CURRENT_LIST_DIR}/../vulkan/interop.cpp"
     "${CMAKE_CURRENT_LIST_DIR}/../../examples/particles/*.cpp" "${CMAKE_CURRENT_LIST_DIR}/../mpi/manual.cpp")
foreach(source IN LISTS sources)
  read_flush_left("${source}" code)
  string(APPEND tested "${code}")
endforeach()

foreach(page IN LISTS pages)
  check_page(${page} "${tested}")
endforeach()
