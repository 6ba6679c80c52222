# The library's targets and, when this is the top-level project, its examples, tests and benchmarks.
cmake_minimum_required(VERSION 3.20...3.31)
project(streamdsl VERSION 0.1.0 DESCRIPTION "Stream programming on GPUs and CPUs, in C++20" LANGUAGES CXX)

if((CMAKE_CXX_COMPILER_ID STREQUAL "GNU" AND CMAKE_CXX_COMPILER_VERSION VERSION_LESS 12)
   OR (CMAKE_CXX_COMPILER_ID STREQUAL "Clang" AND CMAKE_CXX_COMPILER_VERSION VERSION_LESS 14))
  message(FATAL_ERROR "streamdsl needs g++ 12, clang 14 or newer, and ${CMAKE_CXX_COMPILER} is version "
                      "${CMAKE_CXX_COMPILER_VERSION}. Name another compiler in the CXX environment variable.")
endif()

find_package(Boost CONFIG REQUIRED)
find_package(Vulkan REQUIRED)
find_package(Threads REQUIRED) # Before glslang, whose version 12 uses Threads without finding it.
find_package(glslang CONFIG REQUIRED)
find_package(OpenMP COMPONENTS CXX)

add_library(streamdsl INTERFACE)
add_library(streamdsl::streamdsl ALIAS streamdsl)
target_compile_features(streamdsl INTERFACE cxx_std_20)
target_include_directories(streamdsl INTERFACE $<BUILD_INTERFACE:${PROJECT_SOURCE_DIR}/include>)
target_link_libraries(streamdsl INTERFACE
  Boost::headers
  Vulkan::Vulkan
  glslang::glslang
  glslang::SPIRV
  glslang::glslang-default-resource-limits
  Threads::Threads
  ${CMAKE_DL_LIBS})
if(OpenMP_CXX_FOUND)
  # An installed copy looks again, because its user may have another compiler.
  target_link_libraries(streamdsl INTERFACE $<BUILD_INTERFACE:OpenMP::OpenMP_CXX>)
endif()

string(COMPARE EQUAL "${CMAKE_SOURCE_DIR}" "${PROJECT_SOURCE_DIR}" top_level)

option(STREAMDSL_MPI "Define streamdsl::mpi if MPI is found" ON)
if(STREAMDSL_MPI)
  if(top_level)
    set(MPI_CXX_SKIP_MPICXX ON CACHE BOOL "Leave out MPI's C++ bindings")
  endif()
  find_package(MPI QUIET COMPONENTS CXX)
endif()
if(STREAMDSL_MPI AND MPI_CXX_FOUND)
  add_library(streamdsl_mpi INTERFACE)
  add_library(streamdsl::mpi ALIAS streamdsl_mpi)
  target_link_libraries(streamdsl_mpi INTERFACE streamdsl MPI::MPI_CXX)
elseif(top_level)
  message(STATUS "MPI is missing or turned off, so streamdsl::mpi and the programs that use it are left out")
endif()

option(STREAMDSL_INSTALL "Install the headers and the CMake package" ${top_level})
if(STREAMDSL_INSTALL)
  include(cmake/install.cmake)
endif()

if(top_level)
  include(cmake/development.cmake)
  if(STREAMDSL_BUILD_EXAMPLES)
    add_subdirectory(examples)
  endif()
  if(STREAMDSL_BUILD_TESTS)
    enable_testing()
    add_subdirectory(tests)
  endif()
  if(STREAMDSL_BUILD_BENCHMARKS)
    add_subdirectory(bench)
  endif()
endif()
