// Prints progress.
#include "driver/progress.hpp"

#include <cstdio>

namespace bench {

void Progress::start(const Outcome& outcome) {
  started_.insert(outcome.name());
  const std::string group = outcome.workload + "/" + outcome.device;
  if (in_place_) {
    start(outcome.name());
  } else if (logged_.insert(group).second) {
    start(group);
  }
}

void Progress::start(const std::string& activity) const {
  const int width = static_cast<int>(std::to_string(total_).size());
  std::fflush(stdout);
  // A line that wrapped could not be erased, so on a terminal it is cut short.
  std::fprintf(stderr, in_place_ ? "\r\033[K[%*zu of %zu] %.60s" : "[%*zu of %zu] %s\n", width, started_.size(), total_,
               activity.c_str());
}

void Progress::finish() const {
  if (in_place_) {
    std::fputs("\r\033[K", stderr);
  }
}

}  // namespace bench
