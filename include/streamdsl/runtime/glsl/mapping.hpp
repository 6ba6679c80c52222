// How a kernel's instances are spread over threads. No shape takes part, so none recompiles it.
#pragma once

#include "streamdsl/backend/region.hpp"
#include "streamdsl/ir/profile.hpp"
#include "streamdsl/runtime/glsl/target.hpp"
#include "streamdsl/runtime/glsl/tuning.hpp"

namespace streamdsl::detail::glsl {

struct Mapping {
  enum class Kind { flat, tiled, grouped, turned };

  Kind kind = Kind::flat;
  int threads = 0;
  int items = 1;   // Instances that a thread loads together.
  int rounds = 1;  // Above 1 only for the packed path.
  int tile_shift = 0;
  bool harmless = false;     // A thread past the edge may run the kernel, and discard the result.
  std::uint64_t staged = 0;  // A bit for each parameter that passes through shared memory.
  int stage_words = 0;       // In the largest of their elements.

  [[nodiscard]] int instances() const { return threads * items * rounds; }
  [[nodiscard]] bool stages(int number) const { return number < 64 && (staged >> number & 1) != 0; }
};

// What a program does with the fields of one elementwise parameter.
struct FieldUse {
  std::uint32_t bytes = 0;
  bool has_small_field = false;
  bool stores_part = false;  // It writes some fields but not all, so whole words may not be stored.
};

STREAMDSL_DETAIL_COLD inline FieldUse use_of(const ir::Program& program, int number) {
  FieldUse use;
  int written = 0;
  for (const ir::Instruction& instruction : program) {
    if (instruction.op == ir::Op::element && instruction.resource == number) {
      written += instruction.flags != 0 ? 1 : 0;
      use.bytes += size_of(instruction.type);
      use.has_small_field |= size_of(instruction.type) < 4;
    }
  }
  use.stores_part = written != 0 && written != program.resources[number].field_count;
  return use;
}

// Whether four elements of each elementwise parameter make 1, 2 or 4 words, and whole words may be stored.
STREAMDSL_DETAIL_COLD inline bool is_worth_packing(const ir::Program& program) {
  bool has_small_field = false;
  for (int number = 0; number < program.parameter_count; ++number) {
    const ir::Resource& resource = program.resources[number];
    const FieldUse use = use_of(program, number);
    if (is_elementwise(resource.role) && (resource.element_size > 4 || resource.element_size == 3 || use.stores_part)) {
      return false;
    }
    has_small_field |= use.has_small_field;
  }
  return has_small_field;
}

// Stages each large element of which at least half is used, if there is room for those of half a usual group.
STREAMDSL_DETAIL_COLD inline void choose_staged(Mapping& mapping, const ir::Program& program, const Tuning& tuning) {
  for (int number = 0; number < program.parameter_count && number < 64; ++number) {
    const auto size = static_cast<int>(program.resources[number].element_size);
    const FieldUse use = use_of(program, number);
    const int room = tuning.stage_bytes / (size | 4);
    if (size > tuning.direct_bytes && size % 4 == 0 && 2 * static_cast<int>(use.bytes) >= size && !use.stores_part &&
        2 * room >= tuning.staged_threads) {
      mapping.staged |= std::uint64_t{1} << number;
      mapping.stage_words = static_cast<int>(most(mapping.stage_words, size / 4));
      mapping.threads =
          static_cast<int>(least(mapping.threads, least(tuning.staged_threads, floor_power_of_two(room))));
    }
  }
}

STREAMDSL_DETAIL_COLD inline Mapping choose_mapping(const ir::Program& program, const ir::Profile& profile, int rank,
                                                    const Target& target) {
  if (program.group.rank != 0) {
    return {Mapping::Kind::grouped, static_cast<int>(program.group.product())};
  }
  const Tuning& tuning = target.tuning;
  Mapping mapping{rank > 1 && (profile.gathers || profile.loops) ? Mapping::Kind::tiled : Mapping::Kind::flat,
                  static_cast<int>(least(tuning.threads, std::bit_floor(target.group_size)))};
  mapping.harmless = !profile.loops && !profile.scatters;
  mapping.tile_shift = profile.gathers ? tuning.tile_shift : tuning.divergent_tile_shift;
  std::int64_t bytes = 0;
  for (const ir::Instruction& instruction : program) {
    bytes += instruction.op == ir::Op::element ? size_of(instruction.type) : 0;
  }
  const bool flat = mapping.kind == Mapping::Kind::flat;
  if (!flat && !profile.loops && profile.scatters && profile.cost > tuning.light_cost) {
    mapping.tile_shift = tuning.lone_tile_shift;  // Its stores would keep a thread's rows from sharing loads.
  } else if (!profile.loops && profile.cost <= (flat ? tuning.light_cost : tuning.stencil_cost) &&
             bytes <= tuning.light_bytes) {
    const bool packs = flat && is_worth_packing(program);
    mapping.items =
        flat && !packs && !profile.gathers && bytes <= tuning.lightest_bytes ? tuning.most_items : tuning.items;
    mapping.rounds = packs ? tuning.packed_rounds : 1;
  } else if (flat && !profile.loops && bytes > tuning.light_bytes) {
    choose_staged(mapping, program, tuning);
  } else if (flat && mapping.harmless && !profile.gathers && profile.cost <= tuning.narrow_cost &&
             bytes <= tuning.narrow_bytes) {
    mapping.items = tuning.items;
  }
  return mapping;
}

}  // namespace streamdsl::detail::glsl
