# Two shared libraries with hidden visibility, each of which holds a copy of streamdsl.
set(CMAKE_CXX_VISIBILITY_PRESET hidden)
set(CMAKE_VISIBILITY_INLINES_HIDDEN ON)
add_compile_options(-O0)

add_library(library_code OBJECT library.cpp)
set_target_properties(library_code PROPERTIES POSITION_INDEPENDENT_CODE ON)
target_link_libraries(library_code PUBLIC streamdsl::streamdsl)

foreach(library first_library second_library)
  add_library(${library} SHARED entry.cpp)
  target_compile_definitions(${library} PRIVATE ENTRY=${library})
  target_link_libraries(${library} PRIVATE library_code)
endforeach()

add_executable(libraries_linked main.cpp)
target_compile_definitions(libraries_linked PRIVATE LINKED)
target_link_libraries(libraries_linked PRIVATE first_library second_library)
streamdsl_add_test_on_both_devices(reliability.libraries.linked libraries_linked)

add_executable(libraries_opened main.cpp)
target_link_libraries(libraries_opened PRIVATE ${CMAKE_DL_LIBS})
streamdsl_add_test_on_both_devices(reliability.libraries.opened libraries_opened $<TARGET_FILE:first_library>
                                   $<TARGET_FILE:second_library>)
