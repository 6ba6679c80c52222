// The closing table, which sets each workload beside its peers.
#pragma once

#include <cstdio>
#include <deque>
#include <string>
#include <vector>

#include "harness/registry.hpp"

namespace bench {

/// What became of one contender on one device.
struct Outcome {
  const Contender* contender = nullptr;
  std::vector<Measurement> repetitions{};
  std::string failure{};
  std::string reason_skipped{};
};

struct Comparison {
  Place place;
  Outcome ours;
  std::deque<Outcome> peers{};
};

/// Leaves out what did not run.
void print_table(std::FILE* output, const std::deque<Comparison>& comparisons);

}  // namespace bench
