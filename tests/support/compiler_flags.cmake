# Sets streamdsl_compiler to the command that compiles against the library, for tests that run the compiler.
set(streamdsl_flags_file ${CMAKE_CURRENT_BINARY_DIR}/compiler_flags.txt)
file(GENERATE OUTPUT ${streamdsl_flags_file} CONTENT "${CMAKE_CXX_FLAGS} -std=c++20 ${OpenMP_CXX_FLAGS}
-I\"$<JOIN:$<TARGET_PROPERTY:streamdsl,INTERFACE_INCLUDE_DIRECTORIES>,\" -I\">\"
")
set(streamdsl_compiler ${CMAKE_CXX_COMPILER} @${streamdsl_flags_file})
