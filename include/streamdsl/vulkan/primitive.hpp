// What the algorithms' primitives share: finding their pipelines, and describing their own memory.
#pragma once

#include <cstdint>

#include "streamdsl/glsl/module.hpp"
#include "streamdsl/ir/hash.hpp"
#include "streamdsl/vulkan/binding.hpp"

namespace streamdsl::detail::vulkan {

enum class Primitive : std::uint8_t {
  reduce,
  fold_axis,
  tile_totals,
  scan_from_table,
  scan_looking_back,
  filter,
  histogram,
  count_digits,
  move_keys,
  scatter,
};

inline constexpr const char* primitive_names[] = {
    "reduce", "fold_axis", "tile_totals",  "scan_from_table", "scan_looking_back",
    "filter", "histogram", "count_digits", "move_keys",       "scatter"};

// Their groups take one tile each, so their loops stay far below any driver's limit even when they are not unrolled.
constexpr bool has_short_loops(Primitive primitive) {
  return primitive == Primitive::tile_totals || primitive == Primitive::scan_from_table ||
         primitive == Primitive::scan_looking_back || primitive == Primitive::filter ||
         primitive == Primitive::move_keys;
}

// A primitive's shader for one source and operator, either of which may be null. `traits` has whatever else it
// depends on.
class Variant {
 public:
  STREAMDSL_DETAIL_COLD Variant(Runtime& runtime, Primitive primitive, const Launch* source, const OperatorInfo* op,
                                std::uint64_t traits = 0)
      : runtime_(runtime),
        name_(primitive_names[static_cast<int>(primitive)]),
        rolled_(runtime.target().compiles_slowly && has_short_loops(primitive)),
        wide_(source != nullptr && needs_wide_offsets(*source, runtime.target())),
        key_(ir::mix(0, traits << 9 | static_cast<std::uint64_t>(primitive) << 1 | (wide_ ? 1 : 0))) {
    if (op != nullptr) {
      key_ = ir::mix(ir::mix(key_, op->kernel->program->hash), op->commutes() ? 1 : 0);
    }
    if (source != nullptr) {
      key_ = ir::mix(ir::mix(key_, source->kernel->program->hash), static_cast<std::uint64_t>(source->kernel->rank));
    }
  }

  // Calls `write(module)` only the first time.
  template <class Write>
  STREAMDSL_DETAIL_COLD const Pipeline& pipeline(std::int64_t threads, const Write& write) const {
    if (const Pipeline* const found = runtime_.find_pipeline(key_)) {
      return *found;
    }
    glsl::Module module(runtime_.target(), wide_);
    module.constant("THREADS", threads);
    if (rolled_) {
      module.write({"#define unroll dont_unroll\n"});
    }
    write(module);
    return runtime_.add_pipeline(key_, module.finish(threads), name_);
  }

 private:
  Runtime& runtime_;
  const char* name_;
  bool rolled_;
  bool wide_;
  std::uint64_t key_;
};

constexpr std::uint64_t word(std::int64_t number) {
  return static_cast<std::uint64_t>(number);
}

constexpr Access reading(std::uint64_t address, std::uint64_t bytes) {
  return {address, address + bytes, false};
}

constexpr Access writing(std::uint64_t address, std::uint64_t bytes) {
  return {address, address + bytes, true};
}

inline Access reading(const Buffer& buffer) {
  return reading(buffer.address(), buffer.bytes());
}

inline Access writing(const Buffer& buffer) {
  return writing(buffer.address(), buffer.bytes());
}

// The instances of a source, cut into dispatches of at most `most_tiles` whole tiles.
inline Boxes tiled_boxes(const Axes& extents, std::int64_t tile, std::int64_t most_tiles) {
  return {extents, Axes::filled(extents.rank, 1), least(most_instances / tile, most_tiles) * tile};
}

STREAMDSL_DETAIL_COLD inline std::int64_t count_tiles(const Boxes& boxes, std::int64_t tile) {
  std::int64_t tiles = 0;
  for (std::int64_t number = 0; number < boxes.size(); ++number) {
    tiles += divide_up(boxes[number].units.product(), tile);
  }
  return tiles;
}

// Calls `dispatch(first, count)` for as many groups at a time as the device takes.
template <class Dispatcher>
void in_dispatches(const Runtime& runtime, std::int64_t groups, const Dispatcher& dispatch) {
  for (std::int64_t first = 0; first < groups; first += runtime.target().group_count) {
    dispatch(word(first), least(groups - first, runtime.target().group_count));
  }
}

}  // namespace streamdsl::detail::vulkan
