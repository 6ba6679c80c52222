// What the shaders of a dense product share: where the factors lie, and where a split product keeps its shares.
#pragma once

#include "streamdsl/linalg/gpu_splice.hpp"

namespace streamdsl::detail::vulkan {

struct DenseFactor {
  std::uint64_t address;
  Walk walk;
  Access access;
};

struct DenseProduct {
  Runtime& runtime;
  const Launch& finish;
  FactorType type;
  std::int64_t depth;
  DenseFactor a;
  DenseFactor b;
  std::int64_t span = depth;  // Of the inner axis, in one share.
  Region shares{};            // If there are several.

  [[nodiscard]] const Axes& shape() const { return finish.extents; }
  [[nodiscard]] std::int64_t splits() const { return divide_up(depth, span); }

  static constexpr glsl::Name a_strides[] = {"a_stride0", "a_stride1", "a_stride2", "a_stride3"};
  static constexpr glsl::Name b_strides[] = {"b_stride0", "b_stride1", "b_stride2", "b_stride3"};

  STREAMDSL_DETAIL_COLD void write(glsl::Module& module) const {
    using glsl::Text;
    glsl::write_factors(module, type);
    glsl::write_finish(module, *finish.kernel, type);
    module.argument(glsl::Quantity::count, Type::u32);
    module.parameters({"a", "b", "shares"}, {"depth", "span", "results"}, {"a_inner", "b_inner"});
    Text from_a = "args.a";
    Text from_b = "args.b";
    Text flat = "0u";
    for (int axis = 0; axis < shape().rank; ++axis) {
      module.parameters({}, {}, {a_strides[axis], b_strides[axis]});
      glsl::extend(from_a, {" + at[", axis, "] * args.a_stride", axis});
      glsl::extend(from_b, {" + at[", axis, "] * args.b_stride", axis});
      flat = glsl::join(
          {"(", flat, ") * ", module.argument(glsl::Quantity::box, Type::u32, -1, axis), " + at[", axis, "]"});
    }
    module.write({"uint64_t start_of_a(uvec4 at) { return ", from_a, "; }\nuint64_t start_of_b(uvec4 at) { return ",
                  from_b, "; }\nuint flat_number(uvec4 at) { return ", flat, "; }\n"});
    module.flag("SPLITS", splits() > 1);
    module.include(glsl::embedded::product, "deliver");
  }

  // A group takes `taken` units of the output. A split product is small enough for one box.
  STREAMDSL_DETAIL_COLD void dispatch(const Pipeline& shader, const Axes& unit, std::int64_t taken) const {
    const Boxes boxes(shape(), unit, least(most_instances, runtime.target().group_count / splits() * taken));
    for (std::int64_t number = 0; number < boxes.size(); ++number) {
      const Binding binding{.runtime = runtime, .launch = &finish, .box = boxes[number], .leads = splits() > 1};
      const Parameters passed = {{"a", a.address + word(a.walk.offset_of(binding.box.corner))},
                                 {"b", b.address + word(b.walk.offset_of(binding.box.corner))},
                                 {"shares", shares.address},
                                 {"depth", depth},
                                 {"span", span},
                                 {"results", shape().product()},
                                 {"a_inner", a.walk.inner},
                                 {"b_inner", b.walk.inner},
                                 {a_strides[0], a.walk.strides[0]},
                                 {a_strides[1], a.walk.strides[1]},
                                 {a_strides[2], a.walk.strides[2]},
                                 {a_strides[3], a.walk.strides[3]},
                                 {b_strides[0], b.walk.strides[0]},
                                 {b_strides[1], b.walk.strides[1]},
                                 {b_strides[2], b.walk.strides[2]},
                                 {b_strides[3], b.walk.strides[3]}};
      binding.dispatch(shader, divide_up(binding.box.units.product(), taken) * splits(), passed,
                       {a.access, b.access, splits() > 1 ? writing(shares) : a.access});
    }
  }
};

}  // namespace streamdsl::detail::vulkan
