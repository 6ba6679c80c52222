# The .cpp files are part of the Catch2 suite. This checks that the manual quotes them faithfully.
add_test(NAME docs.quotes COMMAND ${CMAKE_COMMAND} -P ${CMAKE_CURRENT_SOURCE_DIR}/quotes.cmake)
