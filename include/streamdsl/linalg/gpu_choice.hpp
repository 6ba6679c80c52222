// Chooses the tiles of a dense product, and how to split its inner axis, by an estimate of its time.
#pragma once

#include <span>

#include "streamdsl/linalg/gpu_dense.hpp"
#include "streamdsl/linalg/gpu_tuning.hpp"

namespace streamdsl::detail::vulkan {

// How a factor's slabs are fetched. shaders/product_tiles.glsl describes it.
struct SlabSide {
  bool runs_inward;
  bool is_aligned;
};

class TileChoice {
 public:
  glsl::MatrixUnit unit;
  SlabSide a{};
  SlabSide b{};
  ProductTile tile{};
  std::int64_t span = 0;

  // `a` moves along the first axis, and `b` along the second.
  STREAMDSL_DETAIL_COLD TileChoice(const DenseProduct& product, int row_axis, int column_axis)
      : unit(unit_for(product.runtime.target(), product.type.part)),
        product_(product),
        target_(product.runtime.target()),
        row_axis_(row_axis),
        column_axis_(column_axis) {
    using namespace product_tuning;
    if (!has_unit() || !choose(subgroup_tiles)) {
      unit = {};
      product.type.sum_bytes() == 4 ? choose(word_tiles) : choose(long_tiles);
    }
  }

  [[nodiscard]] bool has_unit() const { return unit.depth != 0; }
  [[nodiscard]] std::int64_t threads() const { return threads_of(tile); }

  // The elements that a thread fetches at once.
  [[nodiscard]] std::int64_t width_of(SlabSide side) const { return side.is_aligned || has_unit() ? piece() : 1; }

  [[nodiscard]] std::int64_t piece() const {
    return has_unit() ? least(16 / product_.type.bytes(), least(least(unit.rows, unit.columns), unit.depth))
                      : 16 / product_.type.sum_bytes();
  }

 private:
  static glsl::MatrixUnit unit_for(const glsl::Target& target, Type part) {
    return part == Type::f16    ? target.half_unit
           : part == Type::bf16 ? target.bfloat16_unit
           : part == Type::i8   ? target.byte_unit
                                : glsl::MatrixUnit{};
  }

  [[nodiscard]] SlabSide side_of(const DenseFactor& factor, int outer_axis) const {
    const Walk& walk = factor.walk;
    const std::int64_t bytes = product_.type.bytes();
    const bool runs_inward = walk.inner != 0 && magnitude(walk.inner) < magnitude(walk.strides[outer_axis]);
    const std::int64_t length = runs_inward ? product_.depth : product_.shape()[outer_axis];
    std::uint64_t offsets = factor.address | word(length * bytes) | word(runs_inward ? 0 : walk.inner);
    for (int axis = 0; axis < max_rank; ++axis) {
      offsets |= word(runs_inward || axis != outer_axis ? walk.strides[axis] : 0);
    }
    const bool is_dense = (runs_inward ? walk.inner : walk.strides[outer_axis]) == bytes;
    return {runs_inward, is_dense && offsets % word(piece() * bytes) == 0};
  }

  [[nodiscard]] std::int64_t worker_threads() const { return has_unit() ? target_.subgroup_size : 1; }

  [[nodiscard]] std::int64_t threads_of(const ProductTile& of) const {
    return of.rows * of.columns / (of.part_rows * of.part_columns) * of.slices * worker_threads();
  }

  // No less than the shader's slabs, or the results that it stages.
  [[nodiscard]] std::int64_t shared_bytes_of(const ProductTile& of) const {
    const std::int64_t sum_bytes = product_.type.sum_bytes();
    const std::int64_t elements = (of.rows + of.columns) * of.depth;
    if (!has_unit()) {
      return most(of.stages * (elements * sum_bytes + 2 * 16 * of.depth), threads_of(of) * of.part_columns * sum_bytes);
    }
    const std::int64_t lines = most(of.rows, of.depth) + most(of.columns, of.depth);
    return most(of.stages * (elements * product_.type.bytes() + 16 * lines),
                of.rows / of.part_rows * unit.rows * (of.columns + 8) * sum_bytes);
  }

  [[nodiscard]] bool fits(const ProductTile& of) const {
    const std::int64_t sums = of.part_rows * of.part_columns / worker_threads();
    const std::int64_t unrolled =
        has_unit() ? 0 : sums * of.depth / of.slices * product_.type.parts * product_.type.parts;
    return unrolled <= product_tuning::most_unrolled && threads_of(of) <= target_.group_size &&
           shared_bytes_of(of) <= target_.shared_bytes &&
           (sums <= 16 || sums * product_.type.sum_bytes() <= target_.tuning.product_bytes);
  }

  // In terms of a sum on one of the device's processors.
  [[nodiscard]] double time_of(const ProductTile& of, std::int64_t groups, std::int64_t share,
                               std::int64_t splits) const {
    using namespace product_tuning;
    const std::int64_t turns = divide_up(groups * splits, target_.tuning.processors);
    const std::int64_t busy =
        of.part_rows * of.part_columns * product_.type.sum_bytes() > 256 ? busy_heavy_threads : busy_threads;
    const auto resident = static_cast<double>(least(turns * threads_of(of), busy));
    const double speed =
        (a.is_aligned && b.is_aligned ? of.speed : of.ragged_speed) * (1 + resident / static_cast<double>(busy)) / 2;
    const double terms = static_cast<double>(turns * of.rows * of.columns) * static_cast<double>(share + tile_overhead);
    const std::int64_t shares = splits * product_.shape().product() / target_.tuning.processors;
    return terms / speed + (splits == 1 ? 0 : static_cast<double>(join_terms + share_terms * shares));
  }

  STREAMDSL_DETAIL_COLD bool choose(std::span<const ProductTile> tiles) {
    a = side_of(product_.a, row_axis_);
    b = side_of(product_.b, column_axis_);
    const std::int64_t depth = product_.depth;
    double best = 0;
    for (ProductTile next : tiles) {
      next.depth /= has_unit() ? product_.type.bytes() : product_.type.sum_bytes();
      Axes counts = product_.shape();
      counts[row_axis_] = divide_up(counts[row_axis_], next.rows);
      counts[column_axis_] = divide_up(counts[column_axis_], next.columns);
      const std::int64_t most_waves = !fits(next)                                 ? -1
                                      : depth < product_tuning::least_split_depth ? 0
                                                                                  : product_tuning::most_split_waves;
      for (std::int64_t waves = 0; waves <= most_waves; ++waves) {
        const std::int64_t wanted = most(1, waves * target_.tuning.processors / counts.product());
        const std::int64_t share = round_up(divide_up(depth, wanted), next.depth);
        if (const double time = time_of(next, counts.product(), share, divide_up(depth, share));
            best == 0 || time < best) {
          best = time;
          tile = next;
          span = share;
        }
      }
    }
    return best != 0;
  }

  const DenseProduct& product_;
  const glsl::Target& target_;
  int row_axis_;
  int column_axis_;
};

}  // namespace streamdsl::detail::vulkan
