# The examples' code joins the suite, and their programs are run as a user would run them.
file(GLOB sources CONFIGURE_DEPENDS *.cpp)
target_sources(streamdsl_tests PRIVATE ${sources})
target_link_libraries(streamdsl_tests PRIVATE streamdsl_example_code)

# It runs on every device, and checks its own results.
streamdsl_add_device_test(examples.quickstart DEVICE vulkan COMMAND example_quickstart)

streamdsl_add_test_on_both_devices(examples.image_filter
  ${CMAKE_CURRENT_SOURCE_DIR}/image_filter_command $<TARGET_FILE:example_image_filter>)
