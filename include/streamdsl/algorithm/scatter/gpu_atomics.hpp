// Applies a source's values to the places that it names, by atomics.
#pragma once

#include "streamdsl/algorithm/common/gpu_dispatch.hpp"
#include "streamdsl/algorithm/scatter/accumulation.hpp"
#include "streamdsl/runtime/glsl/embedded/accumulate.hpp"

namespace streamdsl::detail::vulkan {

// A loop of compare-and-swap would serve on any device, but is slower than a sort where indices repeat.
STREAMDSL_DETAIL_ENTRY bool has_atomics(const Runtime& runtime, const Accumulation& how) {
  const glsl::Target& target = runtime.target();
  return how.type == Type::f32   ? target.buffer_float32_add && target.shared_float32_add
         : how.type == Type::f64 ? target.buffer_float64_add && target.shared_float64_add
                                 : size_of(how.type) == 4 || (target.buffer_atomics64 && target.shared_atomics64);
}

// The first field of the source's element is the index, and the others are the value. With no others, the value is 1.
class Accumulator {
 public:
  STREAMDSL_DETAIL_COLD Accumulator(Runtime& runtime, const Launch& source, const Accumulation& how)
      : runtime_(runtime), source_(source), how_(how) {}

  [[nodiscard]] Boxes boxes() const { return tiled_boxes(source_.extents, tile_, runtime_.target().group_count); }

  STREAMDSL_DETAIL_COLD void apply(const Box& box, const Region& out) const {
    constexpr Skeleton skeleton("accumulate");
    constexpr std::int64_t banks = 32;
    const Pipeline& shader =
        Variant{runtime_, skeleton, &source_, nullptr, static_cast<std::uint64_t>(how_.kind)}.pipeline(
            threads_, [&](glsl::Module& module) { write(module); });
    const std::int64_t span = divide_up(out.size(), count_passes(box, out));
    for (std::int64_t lowest = 0; lowest < out.size(); lowest += span) {
      const Region part = out.box({1, {lowest}}, {1, {least(span, out.size() - lowest)}});
      const Parameters passed = {{"results", part.address},
                                 {"result_step", out.strides[0] * out.element_size},
                                 {"lowest", lowest},
                                 {"places", part.size()},
                                 {"copy_shift", floor_log2(most(1, least(banks, cells_ / part.size())))},
                                 {"tile", tile_}};
      Binding{runtime_, &source_, box}.dispatch(shader, divide_up(box.units.product(), tile_), passed, {writing(out)});
    }
  }

 private:
  // Atomics that range over much memory are slower than reading a light source again, for a part of the output each
  // time.
  [[nodiscard]] std::int64_t count_passes(const Box& box, const Region& out) const {
    const std::int64_t parts = divide_up(out.size() * out.element_size, tuning_.accumulate_span);
    return is_light_ && box.units.product() >= out.size() ? least(parts, tuning_.accumulate_passes) : 1;
  }

  STREAMDSL_DETAIL_COLD void write(glsl::Module& module) const {
    const ir::Resource& entry = source_.kernel->program->resources[0];
    if (is_float(how_.type) || size_of(how_.type) == 8) {
      module.extension(is_float(how_.type) ? "GL_EXT_shader_atomic_float" : "GL_EXT_shader_atomic_int64");
    }
    write_element(module, entry);
    write_source(module, source_.kernel);
    glsl::Text amounts = entry.field_count == 1 ? "1u" : "";
    for (int field = 1; field < entry.field_count; ++field) {
      glsl::extend(amounts, ", ", {"entry.f", field});
    }
    const glsl::Text operands[] = {"a", "b"};
    module.write({"#define Number ", module.held(how_.type), "\n#define NUMBER_BYTES ", size_of(how_.type),
                  "\n#define AMOUNTS(entry) Number[](", amounts, ")\n#define IDENTITY ",
                  glsl::literal_text(how_.type, how_.identity), "\n#define UPDATE ", row_of(how_.kind).glsl,
                  "\nNumber combine(Number a, Number b) { return ", glsl::spelled(row_of(how_.kind).op, operands),
                  "; }\n"});
    module.parameters({"results"}, {"lowest", "places", "copy_shift", "tile"}, {"result_step"});
    module.constant("FIELDS", how_.fields);
    module.constant("CELL_BITS", floor_log2(cells_));
    module.constant("BATCH", batch_);
    module.include(glsl::embedded::accumulate, "accumulate");
  }

  Runtime& runtime_;
  const Launch& source_;
  Accumulation how_;
  const glsl::Tuning& tuning_ = runtime_.target().tuning;
  std::int64_t threads_ = glsl::fitting_threads(runtime_.target(), tuning_.accumulate_threads, 1);
  std::int64_t cells_ = floor_power_of_two(least(tuning_.accumulate_bytes, runtime_.target().shared_bytes) /
                                           (4 + how_.fields * std::int64_t{size_of(how_.type)}));
  bool is_light_ = source_.kernel->profile.cost <= tuning_.light_cost;
  std::int64_t batch_ = is_light_ ? most(1, tuning_.accumulate_batch / how_.fields) : 1;
  std::int64_t tile_ = round_up(
      least(divide_up(source_.extents.product(), tuning_.accumulate_groups), threads_* tuning_.accumulate_items),
      threads_* batch_);
};

STREAMDSL_DETAIL_ENTRY void accumulate(Runtime& runtime, const Launch& entries, const Accumulation& how,
                                       const Region& out) {
  const Accumulator accumulator(runtime, entries, how);
  const Boxes boxes = accumulator.boxes();
  for (std::int64_t number = 0; number < boxes.size(); ++number) {
    accumulator.apply(boxes[number], out);
  }
}

}  // namespace streamdsl::detail::vulkan
