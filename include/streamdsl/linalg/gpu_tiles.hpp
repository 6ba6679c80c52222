// Writes and dispatches the shader of a product in tiles.
#pragma once

#include "streamdsl/linalg/gpu_choice.hpp"
#include "streamdsl/runtime/glsl/embedded/product_tiles.hpp"

namespace streamdsl::detail::vulkan {

class TiledProduct {
 public:
  // `a` moves along the first axis, and `b` along the second.
  TiledProduct(const DenseProduct& product, int row_axis, int column_axis)
      : product_(product), choice_(product, row_axis, column_axis), row_axis_(row_axis), column_axis_(column_axis) {}

  [[nodiscard]] std::int64_t span() const { return choice_.span; }

  // The product has taken the span by now.
  STREAMDSL_DETAIL_COLD void run() const {
    constexpr Skeleton skeleton("matmul");
    const ProductTile& tile = choice_.tile;
    const std::uint64_t traits =
        traits_of(product_.type, {tile.rows, tile.columns, tile.depth, tile.part_rows, tile.part_columns, tile.slices,
                                  tile.stages, row_axis_, column_axis_, choice_.a.runs_inward, choice_.a.is_aligned,
                                  choice_.b.runs_inward, choice_.b.is_aligned, product_.splits() > 1});
    const Pipeline& shader = Variant{product_.runtime, skeleton, &product_.finish, nullptr, traits}.pipeline(
        choice_.threads(), [&](glsl::Module& module) { write(module); });
    Axes unit = Axes::filled(product_.shape().rank, 1);
    unit[row_axis_] = tile.rows;
    unit[column_axis_] = tile.columns;
    product_.dispatch(shader, unit, 1);
  }

 private:
  STREAMDSL_DETAIL_COLD void write_side(glsl::Module& module, const char* name, SlabSide side) const {
    module.constant(glsl::join({name, "_WIDTH"}), choice_.width_of(side));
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
    // The capabilities are those of the matrices, and of their components.
    const char* const needs = part == Type::f16  ? R"(], capabilities = [6022, 9])"
                              : part == Type::i8 ? R"(], capabilities = [6022, 39])"
                                                 : R"(, "SPV_KHR_bfloat16"], capabilities = [6022, 5116, 5118])";
    int use = 0;
    const auto declare = [&](const char* name, Type component, std::uint32_t rows, std::uint32_t columns) {
      module.write({"#define ", name, R"( spirv_type(extensions = ["SPV_KHR_cooperative_matrix")", needs,
                    ", id = 4456, ", static_cast<int>(component), ", 3, ", rows, ", ", columns, ", ", use++, ")\n"});
    };
    declare("Left", part, choice_.unit.rows, choice_.unit.depth);
    declare("Right", part, choice_.unit.depth, choice_.unit.columns);
    declare("Sums", product_.type.sum_part(), choice_.unit.rows, choice_.unit.columns);
    module.write({"#pragma use_vulkan_memory_model\n#define Cell uvec", choice_.piece() * product_.type.bytes() / 4,
                  "\n#define SIGNS ", part == Type::i8 ? "15u\n" : "0u\n"});
    module.constant("UNIT_ROWS", choice_.unit.rows);
    module.constant("UNIT_COLUMNS", choice_.unit.columns);
    module.constant("UNIT_DEPTH", choice_.unit.depth);
  }

  STREAMDSL_DETAIL_COLD void write(glsl::Module& module) const {
    using glsl::Quantity;
    product_.write(module);
    const std::pair<const char*, std::int64_t> constants[] = {{"ROWS", choice_.tile.rows},
                                                              {"COLUMNS", choice_.tile.columns},
                                                              {"DEPTH", choice_.tile.depth},
                                                              {"PART_ROWS", choice_.tile.part_rows},
                                                              {"PART_COLUMNS", choice_.tile.part_columns},
                                                              {"SLICES", choice_.tile.slices},
                                                              {"STAGES", choice_.tile.stages},
                                                              {"ROW_AXIS", row_axis_},
                                                              {"COLUMN_AXIS", column_axis_},
                                                              {"BAND", product_tuning::band},
                                                              {"RUN", choice_.has_unit() ? 8 : 4}};
    for (const auto& [name, value] : constants) {
      module.constant(name, value);
    }
    module.write({"#define TILES_DOWN ", module.argument(Quantity::units, Type::u32, -1, row_axis_),
                  "\n#define TILES_ACROSS ", module.argument(Quantity::units, Type::u32, -1, column_axis_),
                  "\n#define BOX_ROWS args.box", row_axis_, "\n#define BOX_COLUMNS args.box", column_axis_,
                  "\n#define A_OUTER args.a_stride", row_axis_, "\n#define B_OUTER args.b_stride", column_axis_, "\n"});
    write_side(module, "A", choice_.a);
    write_side(module, "B", choice_.b);
    if (choice_.has_unit()) {
      write_matrix_types(module);
    } else {
      const Type part = product_.type.sum_part();
      module.write({"#define Cell ", part == Type::f64 ? "dvec2" : part == Type::f32 ? "vec4" : "ivec4", "\n"});
    }
    module.include_all(glsl::embedded::product_tiles,
                       {"pieces", choice_.has_unit() ? "subgroup_workers" : "thread_workers", "tile_product"},
                       Type::none);
  }

  const DenseProduct& product_;
  TileChoice choice_;
  int row_axis_;
  int column_axis_;
};

}  // namespace streamdsl::detail::vulkan
