// A stencil of shifted expressions gathers from one stream through a parameter for each point. Their addresses, extents
// and strides would overflow the push constants, which halves its speed. So its shader reads them all through the
// first.
#pragma once

#include "streamdsl/backend/launch.hpp"
#include "streamdsl/ir/hash.hpp"
#include "streamdsl/ir/list.hpp"

namespace streamdsl::detail::vulkan {

// The first parameter that gathers the very same elements, which may be this one.
inline int first_same_gather(const Launch& launch, int number) {
  const ir::Resource* const resources = launch.kernel->program->resources;
  for (int earlier = 0; resources[number].role == ir::Role::gather && earlier < number; ++earlier) {
    if (resources[earlier].role == ir::Role::gather && resources[earlier].fields == resources[number].fields &&
        launch.arguments[earlier].is_same_as(launch.arguments[number])) {
      return earlier;
    }
  }
  return number;
}

// Tells apart the ways in which one kernel's gathers repeat. It is 0 if too few do to be worth another shader.
inline std::uint64_t hash_repeated_gathers(const Launch& launch) {
  std::uint64_t hash = 0;
  int repeats = 0;
  for (int number = 0; launch.kernel->profile.gathers && number < launch.kernel->program->parameter_count; ++number) {
    const int first = first_same_gather(launch, number);
    hash = ir::mix(hash, static_cast<std::uint64_t>(first));
    repeats += first != number ? 1 : 0;
  }
  return repeats < 2 ? 0 : hash;
}

// The result is a view of `code`, which is empty at first.
STREAMDSL_DETAIL_COLD inline ir::Program share_gathers(const Launch& launch, ir::List<ir::Instruction>& code) {
  ir::Program program = *launch.kernel->program;
  for (ir::Instruction instruction : program) {
    if (has(instruction.op, ir::is::of_resource)) {
      instruction.resource = first_same_gather(launch, instruction.resource);
    }
    code.push(instruction);
  }
  program.code = code.data;
  return program;
}

}  // namespace streamdsl::detail::vulkan
