// Folds a source into one host value: tiles into partial results, and those likewise, until one is left.
#pragma once

#include <cstdint>
#include <memory>

#include "streamdsl/glsl/embedded/reduce.hpp"
#include "streamdsl/glsl/splice.hpp"
#include "streamdsl/glsl/tuning.hpp"
#include "streamdsl/ir/hash.hpp"
#include "streamdsl/vulkan/binding.hpp"

namespace streamdsl::detail::vulkan {

class Reducer {
 public:
  STREAMDSL_DETAIL_COLD Reducer(Runtime& runtime, const OperatorInfo& op)
      : runtime_(runtime), op_(op), element_(op.kernel->program->resources[0]) {
    const glsl::Target& target = runtime.target();
    const std::int64_t fitting = target.shared_bytes / glsl::held_bytes(element_);
    threads_ = static_cast<std::int64_t>(
        std::bit_floor(static_cast<std::uint64_t>(least(least(glsl::tuning::threads, target.group_size), fitting))));
  }

  STREAMDSL_DETAIL_COLD void reduce(const Launch& source, void* result) const {
    Readback readback(runtime_, element_.element_size);
    std::shared_ptr<Buffer> partials = fold(&source, source.extents, 0, readback.address());
    while (partials) {
      const Axes count{1, {static_cast<std::int64_t>(partials->bytes() / element_.element_size)}};
      partials = fold(nullptr, count, partials->address(), readback.address());
    }
    readback.read(result);
  }

 private:
  // Folds the source, or else the buffer at `elements`. Returns the partial results, unless one went to `total`.
  STREAMDSL_DETAIL_COLD std::shared_ptr<Buffer> fold(const Launch* source, const Axes& extents, std::uint64_t elements,
                                                     std::uint64_t total) const {
    const std::int64_t tile = threads_ * glsl::tuning::fold_items;
    const Boxes boxes(extents, Axes::filled(extents.rank, 1),
                      least(most_instances, runtime_.target().group_count * tile));
    std::int64_t tiles = 0;
    for (std::int64_t number = 0; number < boxes.size(); ++number) {
      tiles += divide_up(boxes[number].units.product(), tile);
    }
    const Pipeline& shader = pipeline(source);
    std::shared_ptr<Buffer> partials = tiles == 1 ? nullptr : runtime_.allocate(bytes(tiles));
    std::uint64_t results = partials ? partials->address() : total;
    for (std::int64_t number = 0; number < boxes.size(); ++number) {
      const Binding binding{runtime_, source, boxes[number], 0, &op_};
      const std::int64_t count = binding.box.units.product();
      const std::uint64_t read = source == nullptr ? bytes(count) : 0;
      const std::uint64_t written = bytes(divide_up(count, tile));
      binding.dispatch(shader, divide_up(count, tile), {elements, results},
                       {{elements, elements + read, false}, {results, results + written, true}});
      elements += read;
      results += written;
    }
    return partials;
  }

  [[nodiscard]] std::uint64_t bytes(std::int64_t count) const {
    return static_cast<std::uint64_t>(count) * element_.element_size;
  }

  STREAMDSL_DETAIL_COLD const Pipeline& pipeline(const Launch* source) const {
    const bool wide = source != nullptr && needs_wide_offsets(*source, runtime_.target());
    std::uint64_t key = ir::mix(op_.kernel->program->hash, 0x100U + (wide ? 1 : 0) + (op_.commutes() ? 2 : 0));
    if (source != nullptr) {
      key = ir::mix(ir::mix(key, source->kernel->program->hash), static_cast<std::uint64_t>(source->kernel->rank));
    }
    if (const Pipeline* const found = runtime_.find_pipeline(key)) {
      return *found;
    }
    glsl::Module module(runtime_.target(), wide);
    glsl::write_element(module, element_);
    glsl::write_operator(module, *op_.kernel->program);
    glsl::write_source(module, source == nullptr ? nullptr : source->kernel);
    module.custom(1, Type::u64, "results");
    module.constant("THREADS", threads_);
    module.constant("ITEMS", glsl::tuning::fold_items);
    const auto batch = static_cast<std::uint64_t>(most(1, glsl::tuning::fold_batch_bytes / glsl::held_bytes(element_)));
    module.constant("BATCH", least(glsl::tuning::fold_items, static_cast<std::int64_t>(std::bit_floor(batch))));
    module.flag("COMMUTES", op_.commutes());
    module.include(glsl::embedded::reduce, "reduce");
    return runtime_.add_pipeline(key, module.finish(threads_));
  }

  Runtime& runtime_;
  const OperatorInfo& op_;
  const ir::Resource& element_;
  std::int64_t threads_;
};

}  // namespace streamdsl::detail::vulkan
