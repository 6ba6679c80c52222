# A normal build on machines that lack the loader, a driver or a feature, and on a GPU with small limits.
if(STREAMDSL_NO_VULKAN)
  return()
endif()

# add_refusal(NAME REASON name=value...): the error for a missing device gives that reason.
function(add_refusal name reason)
  streamdsl_add_device_test(missing_gpus.${name} DEVICE vulkan COMMAND device_choice refused vulkan ENVIRONMENT ${ARGN})
  set_tests_properties(missing_gpus.${name} PROPERTIES PASS_REGULAR_EXPRESSION "choose from: cpu\\. ${reason}")
endfunction()

set(without_choice ${CMAKE_COMMAND} -E env --unset=STREAMDSL_DEVICE $<TARGET_FILE:device_choice>)
set(missing_file ${CMAKE_CURRENT_BINARY_DIR}/no_such_driver.json)
add_refusal(no_driver "The Vulkan loader found no driver" VK_DRIVER_FILES=${missing_file}
            VK_ICD_FILENAMES=${missing_file})

if(NOT CMAKE_SYSTEM_NAME STREQUAL "Linux")
  return()
endif()

# The search for a library ends at an empty file of its name, so a program that linked the loader would not start.
file(CONFIGURE OUTPUT no_loader/libvulkan.so.1 CONTENT "")
set(no_loader LD_LIBRARY_PATH=${CMAKE_CURRENT_BINARY_DIR}/no_loader)
add_refusal(no_loader "The Vulkan loader is missing" ${no_loader})
streamdsl_add_device_test(missing_gpus.no_loader.runs_on_the_cpu DEVICE cpu COMMAND ${without_choice} alone
                          ENVIRONMENT ${no_loader})

set(mock XDG_DATA_HOME=$<TARGET_FILE_DIR:mock_driver>)
add_refusal(features ".+ was rejected, since it lacks shaderInt64, timelineSemaphore\\." ${mock}
            MOCK_HIDE=shaderInt64,timelineSemaphore)
add_refusal(version ".+ was rejected, since it lacks Vulkan 1\\.2 \\(its driver has 1\\.1\\.0\\)" ${mock}
            MOCK_MINOR_VERSION=1)
set(moltenvk ${mock} MOCK_DRIVER=14 MOCK_DRIVER_VERSION)
set(fast_maths ".+ was rejected, since it lacks Metal's safe maths")
add_refusal(fast_maths.by_default ${fast_maths} ${moltenvk}=10300)
add_refusal(fast_maths.by_choice ${fast_maths} ${moltenvk}=10400 MVK_CONFIG_FAST_MATH_ENABLED=1)
streamdsl_add_device_test(missing_gpus.safe_maths DEVICE vulkan COMMAND smoke
                          ENVIRONMENT ${moltenvk}=10300 MVK_CONFIG_FAST_MATH_ENABLED=2)
streamdsl_add_device_test(missing_gpus.rejected.runs_on_the_cpu DEVICE cpu COMMAND ${without_choice} alone
                          ENVIRONMENT ${mock} MOCK_VENDOR=0x14e4 MOCK_HIDE=shaderInt64)

# The mock aborts at a larger request. This is less than a pool's block or a staging chunk would like.
# NVIDIA's driver is asked for more than it states, so the mock calls every driver lavapipe.
foreach(limit BUFFER ALLOCATION)
  streamdsl_add_device_test(size_limit.${limit} DEVICE vulkan COMMAND smoke
                            ENVIRONMENT ${mock} MOCK_DRIVER=13 MOCK_${limit}_BYTES=700001)
endforeach()
