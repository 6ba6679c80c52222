// The loops of a scan that have the operator inlined.
#pragma once

#include "streamdsl/backend/primitive.hpp"
#include "streamdsl/native/inline_operator.hpp"

namespace streamdsl::detail::cpu {
namespace tuning {
inline constexpr int lane_scan_cost = 24;  // An operator this cheap is repeated for each step of a scan across lanes.
inline constexpr std::int64_t scan_stretch_bytes = 4096;
}  // namespace tuning

struct ScanLoops {
  // Scans `elements` into `local`. It fetches `out` meanwhile, so that memory is busy both ways at once.
  void (*scan_tile)(const OperatorInfo& op, const std::byte* elements, std::byte* local, const std::byte* out,
                    std::int64_t count);
  CombineEach combine_each;
};

void scan_with(const ScanLoops& loops, const Launch& source, const OperatorInfo& op, const Written& out,
               bool inclusive);

STREAMDSL_DETAIL_COLD inline void scan_slowly(const OperatorInfo& op, const void* init, const std::byte* elements,
                                              std::byte* local, std::int64_t count) {
  const std::int64_t size = op.element_size();
  if (init != nullptr) {
    interpret_operator(op, local, init, elements);
  } else {
    std::memmove(local, elements, static_cast<std::size_t>(size));
  }
  for (std::int64_t offset = size; offset < count * size; offset += size) {
    interpret_operator(op, local + offset, local + offset - size, elements + offset);
  }
}

// It goes a stretch at a time, as the vectors do.
STREAMDSL_DETAIL_COLD inline void scan_tile_slowly(const OperatorInfo& op, const std::byte* elements, std::byte* local,
                                                   const std::byte* /*out*/, std::int64_t count) {
  const std::int64_t size = op.element_size();
  const std::int64_t stretch = most(1, tuning::scan_stretch_bytes / size);
  for (std::int64_t first = 0; first < count; first += stretch) {
    std::byte* const results = local + first * size;
    scan_slowly(op, nullptr, elements + first * size, results, least(stretch, count - first));
    if (first != 0) {
      combine_each_slowly(op, results, results - size, results, least(stretch, count - first));
    }
  }
}

inline namespace STREAMDSL_DETAIL_ISA {
STREAMDSL_DETAIL_BEGIN_NATIVE

// Runs of `Width` lanes are scanned already. Every other run takes in the last lane of the one before it.
template <std::size_t Width, class Operator, class Register, std::size_t... I>
STREAMDSL_DETAIL_INLINE Register scan_lanes(Operator& combine, Register pack, std::index_sequence<I...> all) {
  if constexpr (Width == lanes) {
    return pack;
  } else {
    const Register joined = combine(__builtin_shufflevector(pack, pack, ((I & ~(2 * Width - 1)) + Width - 1)...), pack);
    return scan_lanes<2 * Width>(combine,
                                 __builtin_shufflevector(pack, joined, (I + ((I & Width) != 0 ? lanes : 0))...), all);
  }
}

template <class Register, std::size_t... I>
STREAMDSL_DETAIL_INLINE Register last_lane(Register pack, std::index_sequence<I...> /*lanes*/) {
  return __builtin_shufflevector(pack, pack, (I | (lanes - 1))...);
}

template <Storable T, const ir::Program* Code>
void scan_tile(const OperatorInfo& op, const std::byte* elements, std::byte* local, const std::byte* out,
               std::int64_t count) {
  constexpr std::int64_t size = sizeof(T);
  constexpr ir::Profile profile = ir::profile_of(*Code);
  if constexpr (fills_lanes<T> && size == 4 && !profile.loops && profile.cost <= tuning::lane_scan_cost) {
    PackOperator<T, Code> combine(op);
    Pack<T> scanned = scan_lanes<1>(combine, load_pack<T, size>(elements), Lanes{});
    Pack<T> before = last_lane(scanned, Lanes{});
    store_pack<T, size>(local, scanned);
    // Each stretch is added up by itself, and so rounding errors do not grow along the whole tile.
    for (std::int64_t offset = vector_bytes, end = count * size; offset < end;) {
      const std::int64_t stop = least(end, offset + tuning::scan_stretch_bytes);
      Pack<T> within = scan_lanes<1>(combine, load_pack<T, size>(elements + offset), Lanes{});
      store_pack<T, size>(local + offset, combine(before, within));
      within = last_lane(within, Lanes{});
      for (offset += vector_bytes; offset < stop; offset += vector_bytes) {
        prefetch_beyond(elements + offset);
        __builtin_prefetch(out + offset, 1);
        scanned = scan_lanes<1>(combine, load_pack<T, size>(elements + offset), Lanes{});
        store_pack<T, size>(local + offset, combine(before, combine(within, scanned)));
        within = combine(within, last_lane(scanned, Lanes{}));
      }
      before = combine(before, within);
    }
  } else {
    ScalarOperator<T, Code> combine(op);
    const T* const from = reinterpret_cast<const T*>(elements);
    T* const to = reinterpret_cast<T*>(local);
    T running = from[0];
    to[0] = running;
    for (std::int64_t item = 1; item < count; ++item) {
      __builtin_prefetch(out + item * size, 1);
      combine(running, running, from[item]);
      to[item] = running;
    }
  }
}

STREAMDSL_DETAIL_END_NATIVE

template <Storable T, const ir::Program* Code>
ScanLoops scan_loops() {
  return {native_or<&scan_tile<T, Code>, &scan_tile_slowly>(), each_combiner<T, Code>()};
}

template <Storable T, const ir::Program* Code>
void scan(Backend& /*backend*/, const Launch& source, const OperatorInfo& op, const Written& out, bool inclusive,
          bool /*in_place*/) {
  scan_with(scan_loops<T, Code>(), source, op, out, inclusive);
}

}  // namespace STREAMDSL_DETAIL_ISA
}  // namespace streamdsl::detail::cpu
