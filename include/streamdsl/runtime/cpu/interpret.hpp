// Runs a launch that has no native code for this processor, or whose program was made at run time, to print or to
// check.
#pragma once

#include <cstring>

#include "streamdsl/runtime/cpu/interpreter.hpp"
#include "streamdsl/runtime/cpu/parallel.hpp"

namespace streamdsl::detail::cpu {

// A group's instances take turns from barrier to barrier. Without a Group, each is alone in one.
STREAMDSL_DETAIL_COLD inline void interpret_group(const Launch& launch, const Axes& group, const Axes& id,
                                                  std::byte* scratch, std::int64_t shared_words,
                                                  std::int64_t own_words) {
  const std::int64_t members = group.product();
  auto* const shared = reinterpret_cast<std::uint64_t*>(scratch);
  auto* const instances = reinterpret_cast<Interpreter*>(shared + shared_words + members * own_words);
  std::memset(shared, 0, 8 * static_cast<std::size_t>(shared_words));
  for (std::int64_t member = 0; member < members; ++member) {
    std::uint64_t* const words = shared + shared_words + member * own_words;
    Interpreter& instance = instances[member];
    instance = {launch.kernel->program, words, &launch, nullptr, shared, id, position_of(member, group), group};
    for (int axis = 0; axis < group.rank; ++axis) {
      instance.position[axis] = instance.group_id[axis] * group[axis] + instance.group_index[axis];
      instance.active = instance.active && instance.position[axis] < launch.extents[axis];
    }
  }
  for (bool ended = false; !ended;) {
    for (std::int64_t member = 0; member < members; ++member) {
      ended = instances[member].resume();
    }
  }
}

STREAMDSL_DETAIL_COLD inline void interpret(const Launch& launch, bool parallel) {
  const ir::Program& program = *launch.kernel->program;
  const Axes group = program.group.rank != 0 ? program.group : Axes::filled(launch.extents.rank, 1);
  Axes groups = group;
  for (int axis = 0; axis < group.rank; ++axis) {
    groups[axis] = divide_up(launch.extents[axis], group[axis]);
  }
  const std::int64_t members = group.product();
  const std::int64_t shared_words = WordLayout::arrays(program, ir::Role::shared_array, program.resource_count);
  const std::int64_t own_words = WordLayout::with_calls(program);
  const std::int64_t words = shared_words + members * own_words;
  const Schedule schedule{groups.product(), parallel, true, 1, 8 * words + members * std::int64_t{sizeof(Interpreter)}};
  in_parallel(schedule, [&](std::int64_t first, std::int64_t last, std::byte* scratch) {
    for (std::int64_t number = first; number < last; ++number) {
      interpret_group(launch, group, position_of(number, groups), scratch, shared_words, own_words);
    }
  });
}

}  // namespace streamdsl::detail::cpu
