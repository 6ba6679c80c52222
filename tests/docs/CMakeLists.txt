# manual.cpp is part of the Catch2 suite. This checks that the manual quotes it faithfully.
add_test(NAME docs.quotes COMMAND ${CMAKE_COMMAND} -P ${CMAKE_CURRENT_SOURCE_DIR}/quotes.cmake)
