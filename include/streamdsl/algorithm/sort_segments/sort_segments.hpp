// Stable sorts of many segments at once: those between offsets, or the lines along an axis.
#pragma once

#include "streamdsl/algorithm/sort/sort.hpp"
#include "streamdsl/algorithm/sort_segments/bounds.hpp"
#include "streamdsl/algorithm/sort_segments/cpu.hpp"
#include "streamdsl/core/axes.hpp"
#include "streamdsl/expr/kernel.hpp"

namespace streamdsl {
namespace detail {
namespace vulkan {
// The keys are dense, and of rank 1. There are bounds of at least one segment if `row_length` is 0, and otherwise none.
void sort_segments(Runtime& runtime, const Written& keys, const Written& bounds, std::int64_t row_length, Type key);
}  // namespace vulkan

// Labels each position with the start of its segment, or with itself if it has none.
struct LabelSegments {
  constexpr void operator()(Instance it, Gather<std::int32_t> bounds, Out<std::int32_t> label) const {
    const auto position = it.index(0);
    auto passed = it.var(0);  // The bounds up to the position.
    for (auto bit : it.range(31)) {
      const auto probe = passed + ((1 << 30) >> bit);
      passed = streamdsl::select(probe <= bounds.extent(0) && bounds.get_or(0, probe - 1) <= position, probe, passed);
    }
    label = streamdsl::select(passed == 0 || passed == bounds.extent(0), position, bounds.get_or(0, passed - 1));
  }
};

// The same elements, with the axis moved to the end.
inline Window with_axis_last(Window window, int axis) {
  Region& region = window.region;
  for (; axis + 1 < region.extents.rank; ++axis) {
    std::swap(region.extents[axis], region.extents[axis + 1]);
    std::swap(region.strides[axis], region.strides[axis + 1]);
  }
  return window;
}

inline namespace STREAMDSL_DETAIL_ISA {

template <Scalar Key>
void sort_scalars(const char* name, const Window& keys, const Window& bounds, std::int64_t row_length) {
  keys.backend()->run({name, cpu::sort_segments<Key>, STREAMDSL_DETAIL_GPU_METHOD(vulkan::sort_segments),
                       Written(keys, Use::updates), Written(bounds, Use::reads), row_length, type_of<Key>});
}

// Any key at all: a sort of the whole, and then a stable one by the labels, which never fall along the keys.
template <Storable Key>
void sort_by_labels(const View<Key>& keys, Stream<std::int32_t>& labels) {
  streamdsl::sort_by_key(keys, labels);
  streamdsl::sort_by_key(labels, keys);
}

// Sorts along the last axis of a dense window with elements. Batches keep the scratch small, and positions in 31 bits.
template <Storable Key>
void sort_dense_rows(const Window& rows) {
  constexpr std::int64_t batch_elements = 1 << 28;
  const Region& region = rows.region;
  const std::int64_t length = region.extents[region.extents.rank - 1];
  const std::int64_t batch = most(1, batch_elements / length) * length;
  for (std::int64_t first = 0; first < region.size() && length > 1; first += batch) {
    const std::int64_t size = least(batch, region.size() - first);
    const std::uint64_t address = region.address + static_cast<std::uint64_t>(first) * sizeof(Key);
    const Window keys{rows.buffer, Region::dense(address, sizeof(Key), {1, {size}})};
    if constexpr (Scalar<Key>) {
      sort_scalars<Key>("sort_along", keys, {}, length);
    } else {
      const View<Key> view(keys);
      Stream<Dependent<std::int32_t, Key>> labels =
          iota<Dependent<std::int32_t, Key>>(size, view.device()) / static_cast<std::int32_t>(length);
      sort_by_labels(view, labels);
    }
  }
}

template <Storable Key, int N>
void sort_along(const Window& keys, std::int64_t axis) {
  const Window lines = with_axis_last(keys, to_axis("sort_along", axis, N));
  if constexpr (N == 1) {
    streamdsl::sort(View<Key>(lines));
  } else if (lines.region.size() != 0) {
    const DenseOutput<Key, N> dense(lines);
    dense.load();
    sort_dense_rows<Key>(dense.window());
    dense.finish();
  }
}

template <Storable Key, Lazy Offsets>
void sort_segments(const Window& keys, const Offsets& offsets) {
  constexpr const char* name = "sort_segments";
  const View<std::int32_t> bounds = segment_bounds(name, offsets, keys.region.size(), keys);
  if (keys.region.size() < 2 || bounds.size() < 2) {
    return;
  }
  if constexpr (Scalar<Key>) {
    const DenseOutput<KeyBits<Key>> dense(keys);
    dense.load();
    sort_scalars<Key>(name, dense.window(), window_of(bounds), 0);
    dense.finish();
  } else {
    Stream<std::int32_t> labels(Shape<1>(keys.region.extents), uninitialized, bounds.device());
    streamdsl::kernel(Dependent<LabelSegments, Key>{})(bounds, labels);
    sort_by_labels(View<Key>(keys), labels);
  }
}

}  // namespace STREAMDSL_DETAIL_ISA

// How sort_along writes its Keys. A layer with streams of its own may specialise it.
template <class Keys>
struct SortAlong {
  static void run(Keys& keys, std::int64_t axis) {
    if constexpr (check_output<Keys>()) {
      sort_along<ElementOf<Keys>, rank_of<Keys>>(window_of(keys), axis);
    }
  }
};

}  // namespace detail

/// Sorts each line along an axis, as `sort` would. A negative axis counts from the last.
/// Example: `sd::sort_along(m, 0)` turns the rows {3, 1} and {2, 4} into {2, 1} and {3, 4}.
template <class Keys>
void sort_along(Keys&& keys, std::integral auto axis) {
  detail::require_lasting<Keys>();
  detail::SortAlong<Keys>::run(keys, detail::to_coordinate(axis));
}

template <class Keys, class Less>
STREAMDSL_DETAIL_REFUSE("sd::sort_along takes no comparator; for a falling order, sort keys.reversed(axis)")
void sort_along(Keys&& keys, std::int64_t axis, const Less& less);

/// Sorts each segment [offsets[i], offsets[i + 1]), as `sort` would, and leaves the other keys alone. Each offset is
/// first clamped to [0, size], and raised to the greatest before it.
/// Example: the offsets {0, 2, 5} turn {9, 8, 3, 1, 2, 0} into {8, 9, 1, 2, 3, 0}.
template <class Keys, Lazy Offsets>
void sort_segments(Keys&& keys, const Offsets& offsets) {
  detail::require_lasting<Keys>();
  if constexpr (detail::check_flat_output<Keys>() && detail::check_offsets<Offsets>()) {
    detail::sort_segments<ElementOf<Keys>>(window_of(keys), offsets);
  }
}

}  // namespace streamdsl
