// Native code for indices at and past the edges of a row.
#pragma once

#include "streamdsl/core/shape.hpp"
#include "streamdsl/native/memory.hpp"

STREAMDSL_DETAIL_BEGIN_NATIVE
namespace streamdsl::detail::cpu {
inline namespace STREAMDSL_DETAIL_ISA {

STREAMDSL_DETAIL_INLINE bool is_inside(std::int32_t index, std::int32_t extent) {
  return static_cast<std::uint32_t>(index) < static_cast<std::uint32_t>(extent);
}

// An empty stream clamps to position 0, where its argument points at zeros.
STREAMDSL_DETAIL_INLINE std::int32_t clamp_index(std::int32_t index, std::int32_t extent) {
  const std::int32_t below = index < extent - 1 ? index : extent - 1;
  return below < 0 ? 0 : below;
}

enum class Outside { clamp, zero, wrap, mirror };

template <Outside outside>
STREAMDSL_DETAIL_INLINE std::int32_t index_inside(std::int32_t index, std::int32_t extent) {
  if constexpr (outside == Outside::wrap || outside == Outside::mirror) {
    return ir::fold_index<(outside == Outside::wrap ? Op::wrap : Op::mirror)>(index, extent);
  } else {
    return clamp_index(index, extent);
  }
}

// For neighbouring lanes at the edge of a stream, or in one with gaps. It is a small scalar loop rather than a call,
// since a call, however seldom made, would keep the caller's vectors in memory.
template <class T, Outside outside>
STREAMDSL_DETAIL_INLINE Pack<T> load_at_edge(const std::byte* row, std::int32_t first, std::int32_t extent,
                                             std::int64_t step) {
  if constexpr (outside == Outside::wrap) {
    // The row's last vector and then its first hold every run that crosses the seam, unless its indices overflow.
    const std::int64_t start = std::int64_t{first} + lanes - (first < 0 ? 0 : extent);
    if (step == sizeof(T) && extent >= lanes && extent <= max_extent - lanes && start >= 0 && start <= lanes) {
      std::byte seam[2][lanes * sizeof(T)];
      __builtin_memcpy(seam[0], row + (extent - lanes) * step, sizeof seam[0]);
      __builtin_memcpy(seam[1], row, sizeof seam[1]);
      return load_pack<T, sizeof(T)>(reinterpret_cast<const std::byte*>(seam) + start * step);
    }
  }
  T values[lanes];
#pragma GCC unroll 1
  for (int lane = 0; lane < lanes; ++lane) {
    const std::int32_t index = ir::compute<Op::add>(first, lane);
    values[lane] = outside == Outside::zero && !is_inside(index, extent)
                       ? T{}
                       : load<T>(row + index_inside<outside>(index, extent) * step);
  }
  return load_pack<T, sizeof(T)>(reinterpret_cast<const std::byte*>(values));
}

}  // namespace STREAMDSL_DETAIL_ISA
}  // namespace streamdsl::detail::cpu
STREAMDSL_DETAIL_END_NATIVE
