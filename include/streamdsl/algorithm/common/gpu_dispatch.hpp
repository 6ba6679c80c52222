// What the algorithms' GPU methods share: finding their pipelines, and describing their own memory.
#pragma once

#include "streamdsl/algorithm/common/gpu_splice.hpp"
#include "streamdsl/runtime/vulkan/binding.hpp"

namespace streamdsl::detail::vulkan {

constexpr std::uint64_t word(std::int64_t number) {
  return static_cast<std::uint64_t>(number);
}

// The hand-written part of a shader. Its key also covers the folder and file that declare it, so two algorithms may
// choose the same name.
struct Skeleton {
  // Short loops stay far below any driver's limit even when they are not unrolled, as when each group takes one tile.
  enum class Loops { any, short_ones };

  const char* name;  // In a trace.
  Loops loops;
  std::uint64_t key;

  constexpr explicit Skeleton(const char* called, Loops kind = Loops::any, const char* path = __builtin_FILE())
      : name(called), loops(kind), key(ir::hash_text(0, called)) {
    const char* tail = path + __builtin_strlen(path);
    for (int slashes = 0; tail != path && slashes < 2;) {
      slashes += *--tail == '/' ? 1 : 0;
    }
    key = ir::hash_text(key, tail);
  }

  bool operator==(const Skeleton& other) const { return key == other.key; }
};

// A skeleton's shader for one source and operator, either of which may be null. `traits` has whatever else it
// depends on.
struct Variant {
  Runtime& runtime;
  const Skeleton& skeleton;
  const Launch* source;
  const OperatorInfo* op = nullptr;
  std::uint64_t traits = 0;

  // Calls `write(module)` only the first time.
  template <class Write>
  STREAMDSL_DETAIL_COLD const Pipeline& pipeline(std::int64_t threads, const Write& write) const {
    const bool wide = is_wide();
    const std::uint64_t key = key_for(wide);
    if (const Pipeline* const found = runtime.find_pipeline(key)) {
      return *found;
    }
    glsl::Module module(runtime.target(), wide);
    module.constant("THREADS", threads);
    if (runtime.target().compiles_slowly && skeleton.loops == Skeleton::Loops::short_ones) {
      module.write({"#define unroll dont_unroll\n"});
    }
    write(module);
    return runtime.add_pipeline(key, module.finish(threads), skeleton.name);
  }

  [[nodiscard]] bool is_compiled() const { return runtime.find_pipeline(key_for(is_wide())) != nullptr; }

 private:
  [[nodiscard]] bool is_wide() const { return source != nullptr && needs_wide_offsets(*source, runtime.target()); }

  [[nodiscard]] STREAMDSL_DETAIL_COLD std::uint64_t key_for(bool wide) const {
    std::uint64_t key = ir::mix(skeleton.key, traits << 1 | (wide ? 1 : 0));
    key = op == nullptr ? key : ir::mix(ir::mix(key, op->kernel->program->hash), op->commutes() ? 1 : 0);
    return source == nullptr ? key : ir::mix(ir::mix(key, source->kernel->program->hash), word(source->kernel->rank));
  }
};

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

inline Access reading(const Region& region) {
  return {region.begin_address(), region.end_address(), false};
}

inline Access writing(const Region& region) {
  return {region.begin_address(), region.end_address(), true};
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
    dispatch(first, least(groups - first, runtime.target().group_count));
  }
}

}  // namespace streamdsl::detail::vulkan
