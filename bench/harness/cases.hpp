// Workloads that differ only in their shapes and types, and so come from a table of cases.
#pragma once

#include <cstddef>
#include <span>
#include <string>

#include "harness/registry.hpp"

namespace bench {

/// For a case with no sweep. Every device also runs the software driver's size, which serves as the small one.
constexpr Sweep without_sweep(PerKind<std::size_t> full) {
  return {.full = full, .first = full.software, .last = full.software};
}

/// Where the type of a case's elements is known only at run time, they travel as bytes.
template <class T>
std::span<const T> elements_in(std::span<const std::byte> bytes) {
  return {reinterpret_cast<const T*>(bytes.data()), bytes.size() / sizeof(T)};
}

/// Registers a workload for each case, which has a `name` and a `sweep`. A problem is made from a trial and a case.
template <class Problem>
struct CaseWorkloads {
  template <class Cases>
  CaseWorkloads(const Cases& cases, void (*run)(Trial&, const Problem&)) {
    for (const auto& each : cases) {
      Workload{each.name, [each, run](Trial& trial) { run(trial, Problem(trial, each)); }, each.sweep};
    }
  }
};

/// Registers a peer for each case, with the case's `target`.
template <class Problem>
struct CasePeers {
  template <class Cases>
  CasePeers(const Cases& cases, const std::string& name, void (*run)(Trial&, const Problem&),
            bool (*runs_on)(const Place&)) {
    for (const auto& each : cases) {
      const auto run_case = [each, run](Trial& trial) { run(trial, Problem(trial, each)); };
      peers().push_back({each.name, name, run_case, {}, runs_on, each.target});
    }
  }
};

}  // namespace bench
