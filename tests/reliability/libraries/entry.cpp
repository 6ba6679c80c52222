// The one function that a library exports, which the macro ENTRY names.
#include "library.hpp"

const Library* ENTRY() {
  return &this_library();
}
