// Prefix folds. Each tile is scanned by itself, and then joined to the carry, which also keeps floats accurate.
#pragma once

#include <cstddef>
#include <cstdint>
#include <utility>

#include "streamdsl/cpu/inline_operator.hpp"
#include "streamdsl/cpu/relay.hpp"

STREAMDSL_DETAIL_BEGIN_STRICT
namespace streamdsl::detail::cpu {
inline namespace STREAMDSL_DETAIL_ISA {

// A thread's scratch memory holds the reader's, and the scan of one tile.
template <Storable T, const ir::Program* Code>
class Scanner final : Relay {
 public:
  Scanner(const Launch& source, const OperatorInfo& op, bool inclusive, T* out)
      : Relay(source.extents.product(), size, size), reader_(source), op_(op), shift_(inclusive ? 0 : 1), out_(out) {}

  void scan(const T& first) {
    run(&first, reader_.is_worth_threads(), reader_.scratch_bytes() + room_for(longest_tile(), size));
  }

 private:
  static constexpr std::int64_t size = sizeof(T);
  static constexpr ir::Profile profile = ir::profile_of(*Code);
  // Other elements cost more to move in and out of packs than packs save.
  static constexpr bool fills_lanes = Scalar<T> && size >= 4;
  static constexpr bool scans_across_lanes =
      fills_lanes && size == 4 && !profile.loops && profile.cost <= tuning::lane_scan_cost;

  [[nodiscard]] T* local_of(const Tile& tile) const {
    return reinterpret_cast<T*>(tile.scratch + reader_.scratch_bytes());
  }
  [[nodiscard]] T* shifted_out(const Tile& tile) const { return out_ + tile.first + shift_; }

  void start(const Tile& tile, std::byte* total) const override {
    std::byte* const local = tile.scratch + reader_.scratch_bytes();
    const std::byte* const elements = reader_.read(tile.first, tile.count, tile.scratch, local);
    if constexpr (scans_across_lanes) {
      scan_packs(tile, elements, local);
    } else {
      scan_serially(tile, reinterpret_cast<const T*>(elements), local_of(tile));
    }
    copy_bytes(total, local_of(tile) + tile.count - 1, size);
  }

  void finish(const Tile& tile, const std::byte* carry) const override { join(tile, carry, local_of(tile)); }

  // The source may be the output, so it cannot be read again.
  void suspend(const Tile& tile) const override {
    copy_bytes(shifted_out(tile), local_of(tile), (tile.count - shift_) * size);
  }

  void resume(const Tile& tile, const std::byte* carry) const override { join(tile, carry, shifted_out(tile)); }

  void add(std::byte* carry, const std::byte* total) const override {
    T* const sum = reinterpret_cast<T*>(carry);
    combine_each(sum, *sum, reinterpret_cast<const T*>(total), 1);
  }

  // Both scans fetch the output meanwhile, so that memory is busy both ways at once.
  void scan_serially(const Tile& tile, const T* elements, T* local) const {
    ScalarOperator<T, Code> combine(op_);
    T running = elements[0];
    local[0] = running;
    const T* const out = out_ + tile.first;
    for (std::int64_t item = 1, count = tile.count; item < count; ++item) {
      __builtin_prefetch(out + item, 1);
      combine(running, running, elements[item]);
      local[item] = running;
    }
  }

  void scan_packs(const Tile& tile, const std::byte* elements, std::byte* local) const {
    PackOperator<T, Code> combine(op_);
    const std::byte* const out = reinterpret_cast<std::byte*>(out_ + tile.first);
    Pack<T> scanned = scan_lanes<1>(combine, load_pack<T, size>(elements), Lanes{});
    Pack<T> before = last_lane(scanned, Lanes{});
    store_pack<T, size>(local, scanned);
    for (std::int64_t offset = lanes * size, end = tile.count * size; offset < end; offset += lanes * size) {
      __builtin_prefetch(host_pointer<void>(host_address(elements + offset) + tuning::prefetch_bytes));
      __builtin_prefetch(out + offset, 1);
      scanned = scan_lanes<1>(combine, load_pack<T, size>(elements + offset), Lanes{});
      store_pack<T, size>(local + offset, combine(before, scanned));
      before = combine(before, last_lane(scanned, Lanes{}));
    }
  }

  // Runs of `Width` lanes are scanned already. Every other run takes in the last lane of the one before it.
  template <std::size_t Width, class Operator, class Register, std::size_t... I>
  STREAMDSL_DETAIL_INLINE static Register scan_lanes(Operator& combine, Register pack, std::index_sequence<I...> all) {
    if constexpr (Width == lanes) {
      return pack;
    } else {
      const Register joined =
          combine(__builtin_shufflevector(pack, pack, ((I & ~(2 * Width - 1)) + Width - 1)...), pack);
      return scan_lanes<2 * Width>(combine,
                                   __builtin_shufflevector(pack, joined, (I + ((I & Width) != 0 ? lanes : 0))...), all);
    }
  }

  template <class Register, std::size_t... I>
  STREAMDSL_DETAIL_INLINE static Register last_lane(Register pack, std::index_sequence<I...> /*lanes*/) {
    return __builtin_shufflevector(pack, pack, (I | (lanes - 1))...);
  }

  void join(const Tile& tile, const std::byte* carry, const T* local) const {
    copy_bytes(out_ + tile.first, carry, shift_ * size);
    combine_each(shifted_out(tile), *reinterpret_cast<const T*>(carry), local, tile.count - shift_);
  }

  // `left` is a copy, so that no store can seem to change it.
  [[gnu::noinline]] void combine_each(T* results, const T left, const T* rights, std::int64_t count) const {
    std::int64_t item = 0;
    if constexpr (fills_lanes) {
      PackOperator<T, Code> combine(op_);
      for (; item + lanes <= count; item += lanes) {
        const Pack<T> right = load_pack<T, size>(reinterpret_cast<const std::byte*>(rights + item));
        store_pack<T, size>(reinterpret_cast<std::byte*>(results + item), combine(splat(left), right));
      }
    }
    ScalarOperator<T, Code> combine(op_);
    for (; item < count; ++item) {
      combine(results[item], left, rights[item]);
    }
  }

  Reader reader_;
  const OperatorInfo& op_;
  std::int64_t shift_;  // An exclusive scan is an inclusive one, a place later.
  T* out_;
};

// `first` is folded in once, in front. `out` may be the very elements that the source reads.
template <Storable T, const ir::Program* Code>
void scan(const Launch& source, const OperatorInfo& op, const T& first, bool inclusive, std::uint64_t out) {
  Scanner<T, Code>(source, op, inclusive, host_pointer<T>(out)).scan(first);
}

}  // namespace STREAMDSL_DETAIL_ISA
}  // namespace streamdsl::detail::cpu
STREAMDSL_DETAIL_END_STRICT
