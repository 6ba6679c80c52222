# Proves that a validation message fails a test, so that a missing or silent layer cannot pass for clean code.
if(NOT STREAMDSL_VALIDATION)
  return()
endif()

add_executable(validation_canary canary.cpp)
target_link_libraries(validation_canary PRIVATE Vulkan::Vulkan)

# The three runs differ in one command each, so that only the layer's message can fail the last two.
foreach(mistake none invalid_usage missing_barrier)
  streamdsl_add_device_test(validation.${mistake} DEVICE vulkan COMMAND validation_canary ${mistake})
endforeach()
set_tests_properties(validation.invalid_usage validation.missing_barrier PROPERTIES WILL_FAIL ON)
