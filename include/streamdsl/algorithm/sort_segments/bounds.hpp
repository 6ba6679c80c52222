// Turns a user's offsets into the bounds of segments that lie within their stream and never overlap.
#pragma once

#include "streamdsl/algorithm/scan/scan.hpp"
#include "streamdsl/lang/extreme_operators.hpp"

namespace streamdsl::detail {

struct ClampOffset {
  constexpr Value<std::int32_t> operator()(const auto& offset, const Value<std::int32_t>& size) const {
    return streamdsl::clamp(to_index(offset), 0, size);
  }
};

template <Lazy Offsets>
constexpr bool check_offsets() {
  constexpr bool valid = rank_of<Offsets> == 1 && std::integral<ElementOf<Offsets>>;
  static_assert(OperandCheck<Offsets>::passes);
  static_assert(valid, "streamdsl: the offsets are integers of rank 1; use sd::cast<int>(...), or flat()");
  return valid;
}

inline namespace STREAMDSL_DETAIL_ISA {

// Each offset is clamped to [0, size], and then raised to the greatest before it. They must not overlap `written`.
template <Lazy Offsets>
View<std::int32_t> segment_bounds(const char* name, const Offsets& offsets, std::int64_t size, const Window& written) {
  const auto clamped = streamdsl::map(ClampOffset{}, offsets, static_cast<std::int32_t>(size));
  BoundSource<decltype(clamped)> source(name, clamped, written.backend());
  source.check_overlaps(written.region, InPlace::refused);
  const View<std::int32_t> bounds(allocate_window(source.backend(), sizeof(std::int32_t), source.launch().extents));
  streamdsl::inclusive_scan(bounds, clamped, 0, maximum<>{});
  return bounds;
}

}  // namespace STREAMDSL_DETAIL_ISA
}  // namespace streamdsl::detail
