// All that a workload's C++ file needs: the harness, and its bridge to the library.
#pragma once

#include <span>
#include <streamdsl/streamdsl.hpp>
#include <type_traits>

#include "harness/compare.hpp"
#include "harness/data.hpp"
#include "harness/registry.hpp"
#include "harness/trial.hpp"

namespace bench {

namespace sd = streamdsl;

inline sd::Device device_of(const Trial& trial) {
  return sd::devices()[trial.place().index];
}

/// Downloads into a scratch slot, which is much quicker than a new vector.
template <template <class, int> class StreamOrView, class T, int N>
auto fetch(const StreamOrView<T, N>& stream, int slot = 0) {
  std::span values = scratch<std::remove_const_t<T>>(stream.size(), slot);
  stream.download(values);
  return values;
}

}  // namespace bench
