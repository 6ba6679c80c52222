# Defines streamdsl::streamdsl for find_package(streamdsl).
if(TARGET streamdsl::streamdsl)
  return()
endif()

include(CMakeFindDependencyMacro)
find_dependency(Boost CONFIG)
find_dependency(Vulkan)
find_dependency(Threads) # Before glslang, whose version 12 uses Threads without finding it.
find_dependency(glslang CONFIG)

include("${CMAKE_CURRENT_LIST_DIR}/streamdsl-targets.cmake")

find_package(OpenMP QUIET COMPONENTS CXX)
if(OpenMP_CXX_FOUND)
  set_property(TARGET streamdsl::streamdsl APPEND PROPERTY INTERFACE_LINK_LIBRARIES OpenMP::OpenMP_CXX)
endif()
