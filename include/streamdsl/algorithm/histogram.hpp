// Counts how often each index occurs.
#pragma once

#include <concepts>
#include <cstdint>

#include "streamdsl/algorithm/output.hpp"
#include "streamdsl/algorithm/source.hpp"
#include "streamdsl/cpu/histogram.hpp"
#include "streamdsl/cpu/perform.hpp"
#include "streamdsl/expr/map.hpp"
#include "streamdsl/vulkan/histogram.hpp"

namespace streamdsl {
namespace detail {

struct ToIndex {
  constexpr Value<std::int32_t> operator()(const auto& index) const { return to_index(index); }
};

// The counts are uint64. It is a template so that only files which use it compile the saved work.
template <class = void>
STREAMDSL_DETAIL_COLD Window count_indices(Backend& backend, const Launch& source, const Axes& bins) {
  Window counts = allocate_window(backend, sizeof(std::uint64_t), bins);
  if (source.extents.product() == 0) {
    backend.zero(*counts.buffer);
  } else if (backend.kind() == BackendKind::cpu) {
    const auto work = [&backend, to = counts.region.address, bins](const Launch& from) {
      cpu::histogram(backend, from, to, bins[0]);
    };
    cpu::perform(backend, "histogram", {counts.region.address}, work, source);
  } else {
    vulkan::histogram(static_cast<vulkan::Runtime&>(backend), source, *counts.buffer);
  }
  return counts;
}

template <class T, Lazy X>
void histogram(const Window& out, const X& indices) {
  constexpr const char* name = "histogram";
  static_assert(Scalar<T> && !std::same_as<T, bool>, "streamdsl: a histogram's counts are integers or floats");
  const auto narrowed = streamdsl::map(ToIndex{}, indices);
  BoundSource<decltype(narrowed)> source(name, narrowed, out.backend());
  check_apart(name, out.region, source.launch(), InPlace::refused);
  if (out.region.size() != 0) {
    const Window counts = count_indices(source.backend(), source.launch(), out.region.extents);
    assign_to<T, 1>(name, out, cast<T>(StreamLeaf<std::uint64_t, 1>{{}, counts}));
  }
}

}  // namespace detail

/// Sets element i of `counts` to the number of indices that equal i. Indices out of range are dropped.
template <class Output, detail::Lazy X>
void histogram(Output&& counts, const X& indices) {
  if constexpr (detail::check_flat_output<Output>()) {
    detail::histogram<detail::ElementOf<Output>>(window_of(counts), indices);
  }
}

}  // namespace streamdsl
