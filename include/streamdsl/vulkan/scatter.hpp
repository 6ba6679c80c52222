// Folds values onto a stream, once they are sorted by their indices.
#pragma once

#include <cstdint>
#include <memory>
#include <utility>

#include "streamdsl/backend/window.hpp"
#include "streamdsl/glsl/embedded/scatter.hpp"
#include "streamdsl/glsl/splice.hpp"
#include "streamdsl/vulkan/primitive.hpp"

namespace streamdsl::detail::vulkan {

// The indices are uint32. Both buffers are used up, as the levels take turns with them.
STREAMDSL_DETAIL_COLD inline void scatter_sorted(Runtime& runtime, std::shared_ptr<Buffer> indices,
                                                 std::shared_ptr<Buffer> values, const OperatorInfo& op,
                                                 const Region& out) {
  const std::int64_t items = glsl::tuning::scatter_items;
  const std::int64_t threads = glsl::fitting_threads(runtime.target(), glsl::tuning::threads, 1);
  const Pipeline& shader =
      Variant(runtime, Primitive::scatter, nullptr, &op).pipeline(threads, [&](glsl::Module& module) {
        write_element(module, op.kernel->program->resources[0]);
        write_operator(module, *op.kernel->program);
        module.customs({"indices", "values", "next_indices", "next_values", "results", "result_step"},
                       {"result_count", "size", "first"});
        module.constant("ITEMS", items);
        module.include(glsl::embedded::scatter, "scatter");
      });
  auto size = static_cast<std::int64_t>(indices->bytes() / 4);
  std::shared_ptr<Buffer> next_indices = runtime.allocate(4 * word(divide_up(size, items)));
  std::shared_ptr<Buffer> next_values = runtime.allocate(word(divide_up(size, items) * op.element_size()));
  do {
    in_dispatches(runtime, divide_up(size, items * threads), [&](std::uint64_t first, std::int64_t groups) {
      Binding{runtime, nullptr, {}, 0, &op}.dispatch(
          shader, groups,
          {indices->address(), values->address(), next_indices->address(), next_values->address(), out.address,
           word(out.strides[0] * out.element_size), word(out.size()), word(size), first},
          {reading(*indices),
           reading(*values),
           writing(*next_indices),
           writing(*next_values),
           {out.address, out.end_address(), true}});
    });
    size = divide_up(size, items);
    indices.swap(next_indices);
    values.swap(next_values);
  } while (size > 1);
}

}  // namespace streamdsl::detail::vulkan
