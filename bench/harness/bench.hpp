// All that a workload's C++ file needs: the harness, and its bridge to the library.
#pragma once

#include <span>
#include <streamdsl/streamdsl.hpp>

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
template <class T, auto N>
std::span<T> fetch(const sd::Stream<T, N>& stream, int slot = 0) {
  std::span<T> values = scratch<T>(static_cast<std::size_t>(stream.size()), slot);
  stream.download(values);
  return values;
}

}  // namespace bench
