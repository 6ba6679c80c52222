// Folds a source into one value: tiles into partial results, and those likewise, until one is left.
#pragma once

#include <cstdint>
#include <memory>

#include "streamdsl/glsl/embedded/reduce.hpp"
#include "streamdsl/glsl/splice.hpp"
#include "streamdsl/glsl/tuning.hpp"
#include "streamdsl/vulkan/primitive.hpp"

namespace streamdsl::detail::vulkan {

class Reducer {
 public:
  STREAMDSL_DETAIL_COLD Reducer(Runtime& runtime, const OperatorInfo& op)
      : runtime_(runtime),
        op_(op),
        element_(op.kernel->program->resources[0]),
        threads_(glsl::fitting_threads(runtime.target(), glsl::tuning::threads, glsl::held_bytes(element_))) {}

  STREAMDSL_DETAIL_COLD void reduce(const Launch& source, void* result) const {
    Readback readback(runtime_, element_.element_size);
    reduce_on_device(source, readback.address());
    readback.read(result);
  }

  STREAMDSL_DETAIL_COLD void reduce_on_device(const Launch& source, std::uint64_t result) const {
    std::shared_ptr<Buffer> partials = fold(&source, source.extents, 0, result);
    while (partials) {
      const Axes count{1, {static_cast<std::int64_t>(partials->bytes() / element_.element_size)}};
      partials = fold(nullptr, count, partials->address(), result);
    }
  }

 private:
  // Folds the source, or else the buffer at `elements`. Returns the partial results, unless one went to `total`.
  STREAMDSL_DETAIL_COLD std::shared_ptr<Buffer> fold(const Launch* source, const Axes& extents, std::uint64_t elements,
                                                     std::uint64_t total) const {
    const std::int64_t tile = threads_ * glsl::tuning::fold_items;
    const Boxes boxes = tiled_boxes(extents, tile, runtime_.target().group_count);
    const std::int64_t tiles = count_tiles(boxes, tile);
    const Pipeline& shader = pipeline(source);
    std::shared_ptr<Buffer> partials = tiles == 1 ? nullptr : runtime_.allocate(bytes(tiles));
    std::uint64_t results = partials ? partials->address() : total;
    for (std::int64_t number = 0; number < boxes.size(); ++number) {
      const Binding binding{runtime_, source, boxes[number], 0, &op_};
      const std::int64_t count = binding.box.units.product();
      const std::uint64_t read = source == nullptr ? bytes(count) : 0;
      const std::uint64_t written = bytes(divide_up(count, tile));
      binding.dispatch(shader, divide_up(count, tile), {elements, results},
                       {reading(elements, read), writing(results, written)});
      elements += read;
      results += written;
    }
    return partials;
  }

  [[nodiscard]] std::uint64_t bytes(std::int64_t count) const {
    return static_cast<std::uint64_t>(count) * element_.element_size;
  }

  STREAMDSL_DETAIL_COLD const Pipeline& pipeline(const Launch* source) const {
    return Variant(runtime_, Primitive::reduce, source, &op_).pipeline(threads_, [&](glsl::Module& module) {
      glsl::write_element(module, element_);
      glsl::write_operator(module, *op_.kernel->program);
      glsl::write_source(module, source == nullptr ? nullptr : source->kernel);
      module.custom(1, Type::u64, "results");
      module.constant("ITEMS", glsl::tuning::fold_items);
      module.constant("BATCH", glsl::fold_batch(element_));
      module.flag("COMMUTES", op_.commutes());
      module.include(glsl::embedded::reduce, "reduce");
    });
  }

  Runtime& runtime_;
  const OperatorInfo& op_;
  const ir::Resource& element_;
  std::int64_t threads_;
};

}  // namespace streamdsl::detail::vulkan
