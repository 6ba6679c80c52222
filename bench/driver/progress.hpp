// Tells on standard error how far the run has come.
#pragma once

#include <cstddef>
#include <set>
#include <string>

#include "report/results.hpp"

namespace bench {

/// On a terminal it keeps to one line. In a log it writes a line for each workload and device.
class Progress {
 public:
  Progress(std::size_t total, bool in_place) : total_(total), in_place_(in_place) {}

  /// Repetitions of one benchmark count once.
  void start(const Outcome& outcome);

  /// For work besides the benchmarks.
  void start(const std::string& activity) const;

  /// Leaves the terminal's line free for other output.
  void finish() const;

 private:
  std::size_t total_;
  bool in_place_;
  std::set<std::string> started_;
  std::set<std::string> logged_;
};

}  // namespace bench
