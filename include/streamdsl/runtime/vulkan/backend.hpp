// Turns launches into dispatches.
#pragma once

#include <atomic>
#include <bit>

#include "streamdsl/ir/hash.hpp"
#include "streamdsl/runtime/debug/diagnostics.hpp"
#include "streamdsl/runtime/glsl/kernel.hpp"
#include "streamdsl/runtime/vulkan/binding.hpp"
#include "streamdsl/runtime/vulkan/stencil.hpp"
#include "streamdsl/runtime/vulkan/trials.hpp"
#include "streamdsl/runtime/vulkan/turned.hpp"

namespace streamdsl::detail::vulkan {

inline std::uint64_t key_of(const KernelInfo& kernel, bool wide) {
  return ir::mix(kernel.program->hash, 2 * static_cast<std::uint64_t>(kernel.rank) + (wide ? 1 : 0));
}

inline const Pipeline& pipeline_for(Runtime& runtime, const KernelInfo& kernel, bool wide) {
  const std::uint64_t key = key_of(kernel, wide);
  const Pipeline* const found = runtime.find_pipeline(key);
  return found != nullptr ? *found
                          : runtime.add_pipeline(key, glsl::write_kernel(*kernel.program, kernel.profile, kernel.rank,
                                                                         runtime.target(), wide));
}

inline const Pipeline& pipeline_for(Runtime& runtime, const Launch& launch) {
  const bool wide = needs_wide_offsets(launch, runtime.target());
  const KernelInfo& kernel = *launch.kernel;
  const Stencil stencil(launch);
  const std::uint64_t variant = stencil.hash();
  if (variant == 0) {
    return pipeline_for(runtime, kernel, wide);
  }
  const std::uint64_t key = ir::mix(key_of(kernel, wide), variant);
  if (const Pipeline* const found = runtime.find_pipeline(key)) {
    return *found;
  }
  ir::List<ir::Instruction> code;
  return runtime.add_pipeline(
      key, glsl::write_kernel(stencil.program(code), kernel.profile, kernel.rank, runtime.target(), wide));
}

class VulkanBackend final : public Runtime, glsl::Trials {
 public:
  STREAMDSL_DETAIL_COLD explicit VulkanBackend(const Adapter& adapter, const Options& options = {})
      : Runtime(adapter, options) {
    set_trials(*this);
  }

  STREAMDSL_DETAIL_COLD void start_launch(const Launch& launch) override {
    using Kind = glsl::Mapping::Kind;
    if (instruments(launch)) {
      launch_with_report(*this, launch);
      return;
    }
    if (Tiling::pays(launch) && is_worth_turning(*launch.kernel->program, launch.kernel->profile, target().tuning)) {
      if (const TurnedLaunch turned(*this, launch); turned.fits()) {
        turned.run();
        return;
      }
    }
    const Pipeline& pipeline = pipeline_for(*this, launch);
    const glsl::Mapping& mapping = pipeline.interface.mapping;
    const int rank = launch.extents.rank;
    Axes unit = mapping.kind == Kind::grouped ? launch.kernel->program->group : Axes::filled(rank, 1);
    int tile_shift = 0;
    if (mapping.kind == Kind::tiled) {
      tile_shift = choose_tile_shift(launch.extents[rank - 2], launch.extents[rank - 1], mapping);
      unit[rank - 2] = mapping.instances() >> tile_shift;
      unit[rank - 1] = std::int64_t{1} << tile_shift;
    }
    const std::int64_t units_per_group = mapping.kind == Kind::flat ? mapping.instances() : 1;
    const Boxes boxes(launch.extents, unit, least(most_instances, target().group_count * units_per_group));
    follow(*this, launch);
    for (std::int64_t number = 0; number < boxes.size(); ++number) {
      const Binding binding{*this, &launch, boxes[number], tile_shift};
      binding.dispatch(pipeline, divide_up(binding.box.units.product(), units_per_group));
    }
  }

  [[nodiscard]] std::int64_t longest_row(bool is_dense, std::int64_t bytes) const override {
    const glsl::Tuning& tuning = target().tuning;
    const std::int64_t lanes = floor_power_of_two(least(target().group_size, 1024));
    const std::int64_t items = least(tuning.row_items, tuning.row_bytes / bytes);
    return items < 8 ? 0 : lanes / (is_dense ? 1 : tuning.rows_abreast) * floor_power_of_two(items);
  }

 private:
  enum class Passing : std::uint8_t { untried, no, yes };

  // Threads that race here each run the trial.
  STREAMDSL_DETAIL_COLD bool passes(Type type) override {
    std::atomic<Passing>& known = passing_[type == Type::f16 ? 2 : type == Type::f64 ? 1 : 0];
    if (known.load() == Passing::untried) {
      known.store((adapter().loan == nullptr ? run_trial(*this, type) : run_trial_apart(type)) ? Passing::yes
                                                                                               : Passing::no);
    }
    return known.load() == Passing::yes;
  }

  // An application's queue may be waiting for a signal that this very thread will give later. So the trial gets a
  // logical device of its own.
  STREAMDSL_DETAIL_COLD bool run_trial_apart(Type type) const {
    Adapter same_hardware = adapter();
    same_hardware.loan = nullptr;
    const std::shared_ptr<Backend> twin(new VulkanBackend(same_hardware, {.trace = nullptr}));
    return run_trial(static_cast<Runtime&>(*twin), type);
  }

  // A tile takes the shape of a domain that is narrow or low, so that few threads idle.
  static int choose_tile_shift(std::int64_t rows, std::int64_t columns, const glsl::Mapping& mapping) {
    const auto bits = [](std::int64_t count) {
      return std::countr_zero(std::bit_ceil(static_cast<std::uint64_t>(count)));
    };
    const int filling = bits(mapping.threads) - bits(divide_up(rows, mapping.items));
    constexpr int narrowest_shift =
        5;  // Down to this, a tile gives up width before it idles a sixteenth of its threads.
    std::int64_t shift = least(mapping.tile_shift, bits(mapping.threads));
    while (shift > narrowest_shift && 16 * round_up(columns, std::int64_t{1} << shift) > 17 * columns) {
      --shift;
    }
    return static_cast<int>(least(bits(columns), most(shift, filling)));
  }

  std::atomic<Passing> passing_[3] = {};  // For float and double.
};

}  // namespace streamdsl::detail::vulkan
