// Exits without waiting for the device.
#include <cstdlib>

#include "pending_work.hpp"

int main() {
  return leave_work_pending() ? EXIT_SUCCESS : EXIT_FAILURE;
}
