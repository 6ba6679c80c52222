# Defines streamdsl::streamdsl for find_package(streamdsl), and streamdsl::mpi where there is MPI.
if(NOT TARGET streamdsl::streamdsl)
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
endif()

if(NOT TARGET streamdsl::mpi AND (STREAMDSL_MPI OR NOT DEFINED STREAMDSL_MPI))
  find_package(MPI QUIET COMPONENTS CXX)
  if(MPI_CXX_FOUND)
    add_library(streamdsl::mpi INTERFACE IMPORTED)
    target_link_libraries(streamdsl::mpi INTERFACE streamdsl::streamdsl MPI::MPI_CXX)
  endif()
endif()

if(TARGET streamdsl::mpi)
  set(streamdsl_mpi_FOUND TRUE)
elseif(streamdsl_FIND_REQUIRED_mpi OR streamdsl_FIND_REQUIRED_MPI)
  set(streamdsl_FOUND FALSE)
  set(streamdsl_NOT_FOUND_MESSAGE "Its component mpi needs MPI, such as Debian's libopenmpi-dev, and STREAMDSL_MPI on.")
endif()
