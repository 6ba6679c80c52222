// Chooses the tiles of a dense product by its shape, and writes their shader.
#pragma once

#include <span>

#include "streamdsl/linalg/gpu_dense.hpp"
#include "streamdsl/linalg/gpu_tuning.hpp"
#include "streamdsl/runtime/glsl/embedded/product_tiles.hpp"

namespace streamdsl::detail::vulkan {

class TiledProduct {
 public:
  // `a` moves along the first axis, and `b` along the second.
  STREAMDSL_DETAIL_COLD TiledProduct(const DenseProduct& product, int row_axis, int column_axis)
      : product_(product), target_(product.runtime.target()), row_axis_(row_axis), column_axis_(column_axis) {
    const Type part = product.type.part;
    unit_ = part == Type::f16    ? target_.half_unit
            : part == Type::bf16 ? target_.bfloat16_unit
            : part == Type::i8   ? target_.byte_unit
                                 : unit_;
    if (!has_unit() || !choose(product_tuning::subgroup_tiles)) {
      unit_ = {};
      const std::int64_t bytes = product.type.sum_bytes();
      bytes == 4 ? choose(product_tuning::word_tiles) : choose(product_tuning::long_tiles);
    }
  }

  [[nodiscard]] std::int64_t span() const { return span_; }

  // The product has taken the span by now.
  STREAMDSL_DETAIL_COLD void run() const {
    constexpr Skeleton skeleton("matmul");
    const Side a = side_of(product_.a, row_axis_);
    const Side b = side_of(product_.b, column_axis_);
    const std::uint64_t traits =
        traits_of(product_.type, {tile_.rows, tile_.columns, tile_.depth, tile_.part_rows, tile_.part_columns,
                                  tile_.slices, tile_.stages, row_axis_, column_axis_, a.runs_inward, a.is_aligned,
                                  b.runs_inward, b.is_aligned, product_.splits() > 1});
    const Pipeline& shader = Variant{product_.runtime, skeleton, &product_.finish, nullptr, traits}.pipeline(
        threads_of(tile_), [&](glsl::Module& module) { write(module, a, b); });
    product_.dispatch(shader, unit_of(tile_), 1);
  }

 private:
  struct Side {
    bool runs_inward;
    bool is_aligned;
  };

  [[nodiscard]] bool has_unit() const { return unit_.depth != 0; }

  [[nodiscard]] Axes unit_of(const ProductTile& tile) const {
    Axes unit = Axes::filled(product_.shape().rank, 1);
    unit[row_axis_] = tile.rows;
    unit[column_axis_] = tile.columns;
    return unit;
  }

  [[nodiscard]] std::int64_t threads_of(const ProductTile& tile) const {
    return tile.rows / tile.part_rows * (tile.columns / tile.part_columns) * tile.slices * worker_threads();
  }
  [[nodiscard]] std::int64_t worker_threads() const { return has_unit() ? target_.subgroup_size : 1; }

  // The bytes that a thread fetches at once.
  [[nodiscard]] std::int64_t piece_bytes() const {
    const std::int64_t shortest = has_unit() ? least(least(unit_.rows, unit_.columns), unit_.depth) : 4;
    return least(16, shortest * product_.type.bytes());
  }

  [[nodiscard]] bool fits(const ProductTile& tile) const {
    const std::int64_t sum_bytes = product_.type.sum_bytes();
    const std::int64_t lines = tile.rows + tile.columns;
    const std::int64_t slab = has_unit() ? lines * tile.depth * product_.type.bytes() +
                                               16 * (most(tile.rows, tile.depth) + most(tile.columns, tile.depth))
                                         : (lines + 8) * tile.depth * sum_bytes;
    const std::int64_t staged = has_unit() ? tile.rows / tile.part_rows * unit_.rows * (tile.columns + 8) * sum_bytes
                                           : threads_of(tile) * tile.part_columns * sum_bytes;
    const std::int64_t sums = tile.part_rows * tile.part_columns / worker_threads();
    return threads_of(tile) <= target_.group_size && most(tile.stages * slab, staged) <= target_.shared_bytes &&
           (sums <= 16 || sums * sum_bytes <= target_.tuning.product_bytes);
  }

  // Takes the tile and the split that an estimate finds quickest. Its unit is one term on one of the device's
  // processors.
  STREAMDSL_DETAIL_COLD bool choose(std::span<const ProductTile> tiles) {
    using namespace product_tuning;
    const Axes& shape = product_.shape();
    const std::int64_t processors = target_.tuning.processors;
    double best = 0;
    for (ProductTile tile : tiles) {
      tile.depth /= has_unit() ? product_.type.bytes() : product_.type.sum_bytes();
      const std::int64_t count = count_tiles(tile);
      for (std::int64_t waves = 0; fits(tile) && waves <= most_split_waves; ++waves) {
        const std::int64_t wanted = most(1, waves * processors / count);
        const std::int64_t span = round_up(divide_up(product_.depth, wanted), tile.depth);
        const std::int64_t splits = divide_up(product_.depth, span);
        const std::int64_t turns = divide_up(count * splits, processors);
        const double terms =
            static_cast<double>(turns * tile.rows * tile.columns) * static_cast<double>(span + tile_overhead);
        const double scale = has_unit() ? unit_gain : 1;
        const double joining =
            splits == 1 ? 0
                        : scale * static_cast<double>(join_terms + share_terms * splits * shape.product() / processors);
        const double time = terms * 100 / (turns == 1 ? tile.lone_speed : tile.speed) + joining;
        if (best == 0 || time < best) {
          best = time;
          tile_ = tile;
          span_ = span;
        }
      }
    }
    return best != 0;
  }

  [[nodiscard]] std::int64_t count_tiles(const ProductTile& tile) const {
    Axes counts = product_.shape();
    counts[row_axis_] = divide_up(counts[row_axis_], tile.rows);
    counts[column_axis_] = divide_up(counts[column_axis_], tile.columns);
    return counts.product();
  }

  [[nodiscard]] Side side_of(const DenseFactor& factor, int outer_axis) const {
    const Walk& walk = factor.walk;
    const bool runs_inward = walk.inner != 0 && magnitude(walk.inner) < magnitude(walk.strides[outer_axis]);
    const std::int64_t length = runs_inward ? product_.depth : product_.shape()[outer_axis];
    std::uint64_t offsets = factor.address | word(length * product_.type.bytes()) | word(runs_inward ? 0 : walk.inner);
    for (int axis = 0; axis < max_rank; ++axis) {
      offsets |= word(runs_inward || axis != outer_axis ? walk.strides[axis] : 0);
    }
    const bool is_dense = (runs_inward ? walk.inner : walk.strides[outer_axis]) == product_.type.bytes();
    return {runs_inward, is_dense && offsets % word(piece_bytes()) == 0};
  }

  STREAMDSL_DETAIL_COLD void write_side(glsl::Module& module, const char* name, const Side& side) const {
    module.constant(glsl::join({name, "_WIDTH"}),
                    side.is_aligned || has_unit() ? piece_bytes() / product_.type.bytes() : 1);
    module.flag(glsl::join({name, "_RUNS_INWARD"}), side.runs_inward);
    module.flag(glsl::join({name, "_IS_ALIGNED"}), side.is_aligned);
  }

  STREAMDSL_DETAIL_COLD void write_matrix_types(glsl::Module& module) const {
    module.require_full_subgroups();
    for (const char* name :
         {"GL_EXT_spirv_intrinsics", "GL_KHR_memory_scope_semantics", "GL_KHR_shader_subgroup_basic"}) {
      module.extension(name);
    }
    const Type part = product_.type.part;
    const char* const needs = part == Type::f16  ? R"(], capabilities = [6022, 9])"
                              : part == Type::i8 ? R"(], capabilities = [6022, 39])"
                                                 : R"(, "SPV_KHR_bfloat16"], capabilities = [6022, 5116, 5118])";
    int use = 0;
    const auto declare = [&](const char* name, Type component, std::uint32_t rows, std::uint32_t columns) {
      module.write({"#define ", name, R"( spirv_type(extensions = ["SPV_KHR_cooperative_matrix")", needs,
                    ", id = 4456, ", static_cast<int>(component), ", 3, ", rows, ", ", columns, ", ", use++, ")\n"});
    };
    declare("Left", part, unit_.rows, unit_.depth);
    declare("Right", part, unit_.depth, unit_.columns);
    declare("Sums", product_.type.sum_part(), unit_.rows, unit_.columns);
    module.write({"#pragma use_vulkan_memory_model\n#define Cell uvec", piece_bytes() / 4, "\n#define SIGNS ",
                  part == Type::i8 ? "15u\n" : "0u\n"});
    module.constant("UNIT_ROWS", unit_.rows);
    module.constant("UNIT_COLUMNS", unit_.columns);
    module.constant("UNIT_DEPTH", unit_.depth);
  }

  STREAMDSL_DETAIL_COLD void write(glsl::Module& module, const Side& a, const Side& b) const {
    using glsl::Quantity;
    product_.write(module);
    const std::pair<const char*, std::int64_t> constants[] = {{"ROWS", tile_.rows},
                                                              {"COLUMNS", tile_.columns},
                                                              {"DEPTH", tile_.depth},
                                                              {"PART_ROWS", tile_.part_rows},
                                                              {"PART_COLUMNS", tile_.part_columns},
                                                              {"SLICES", tile_.slices},
                                                              {"STAGES", tile_.stages},
                                                              {"ROW_AXIS", row_axis_},
                                                              {"COLUMN_AXIS", column_axis_},
                                                              {"BAND", product_tuning::band},
                                                              {"RUN", has_unit() ? 8 : 4}};
    for (const auto& [name, value] : constants) {
      module.constant(name, value);
    }
    module.write({"#define TILES_DOWN ", module.argument(Quantity::units, Type::u32, -1, row_axis_),
                  "\n#define TILES_ACROSS ", module.argument(Quantity::units, Type::u32, -1, column_axis_),
                  "\n#define BOX_ROWS args.box", row_axis_, "\n#define BOX_COLUMNS args.box", column_axis_,
                  "\n#define A_OUTER args.a_stride", row_axis_, "\n#define B_OUTER args.b_stride", column_axis_, "\n"});
    write_side(module, "A", a);
    write_side(module, "B", b);
    if (has_unit()) {
      write_matrix_types(module);
    }
    module.include_all(glsl::embedded::product_tiles,
                       {"pieces", has_unit() ? "subgroup_workers" : "thread_workers", "tile_product"}, Type::none);
  }

  const DenseProduct& product_;
  const glsl::Target& target_;
  int row_axis_;
  int column_axis_;
  glsl::MatrixUnit unit_;
  ProductTile tile_{};
  std::int64_t span_ = 0;
};

}  // namespace streamdsl::detail::vulkan
