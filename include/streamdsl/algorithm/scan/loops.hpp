// The loops of a scan that have the operator inlined.
#pragma once

#include "streamdsl/backend/primitive.hpp"
#include "streamdsl/native/inline_operator.hpp"

STREAMDSL_DETAIL_BEGIN_STRICT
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

inline namespace STREAMDSL_DETAIL_ISA {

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

template <Storable T, const ir::Program* Code>
void scan(Backend& /*backend*/, const Launch& source, const OperatorInfo& op, const Written& out, bool inclusive,
          bool /*in_place*/) {
  scan_with({&scan_tile<T, Code>, &combine_each<T, Code>}, source, op, out, inclusive);
}

}  // namespace STREAMDSL_DETAIL_ISA
}  // namespace streamdsl::detail::cpu
STREAMDSL_DETAIL_END_STRICT
