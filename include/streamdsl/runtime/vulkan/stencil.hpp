// A stencil of shifted expressions has parameters for each point. As they stand they would overflow the push constants,
// and hide from the driver what the points share. So it gets a shader in which one stream is one parameter, and in
// which short offsets and the edges are constants.
#pragma once

#include <cstring>

#include "streamdsl/backend/launch.hpp"
#include "streamdsl/ir/hash.hpp"
#include "streamdsl/ir/list.hpp"

namespace streamdsl::detail::vulkan {

class Stencil {
 public:
  explicit Stencil(const Launch& launch) : launch_(launch), program_(*launch.kernel->program) {}

  // Tells apart one kernel's shaders. It is 0 if the launch is no stencil: no stream is read at three places.
  [[nodiscard]] std::uint64_t hash() const {
    std::uint64_t hash = 0;
    int repeats = 0;
    for (int number = 0; launch_.kernel->profile.gathers && number < program_.parameter_count; ++number) {
      const int first = first_same_gather(number);
      hash = ir::mix(hash, static_cast<std::uint64_t>(first));
      repeats += first != number ? 1 : 0;
      const ir::Resource& resource = program_.resources[number];
      for (int field = 0; resource.shapes_stencil && field < resource.field_count; ++field) {
        hash = ir::mix(hash, to_bits(constant_for(number, field)));
      }
    }
    return repeats < 2 ? 0 : hash;
  }

  // The result is a view of `code`, which is empty at first.
  STREAMDSL_DETAIL_COLD ir::Program program(ir::List<ir::Instruction>& code) const {
    for (ir::Instruction instruction : program_) {
      if (instruction.op == ir::Op::uniform && program_.resources[instruction.resource].shapes_stencil) {
        if (const std::int32_t value = constant_for(instruction.resource, instruction.part); value != too_long) {
          instruction = {.op = ir::Op::constant, .type = Type::i32, .bits = to_bits(value)};
        }
      } else if (has(instruction.op, ir::is::of_resource)) {
        instruction.resource = first_same_gather(instruction.resource);
      }
      code.push(instruction);
    }
    ir::Program settled = program_;
    settled.code = code.data;
    return settled;
  }

 private:
  // Longer offsets stay uniforms, so that a sweep of them compiles few shaders.
  static constexpr std::int32_t too_long = 4;

  [[nodiscard]] std::int32_t constant_for(int number, int field) const {
    std::int32_t value = 0;
    std::memcpy(&value, host_pointer<std::int32_t>(launch_.arguments[number].address) + field, sizeof value);
    return value > -too_long && value < too_long ? value : too_long;
  }

  // The first parameter that gathers the very same elements, which may be this one.
  [[nodiscard]] int first_same_gather(int number) const {
    const ir::Resource* const resources = program_.resources;
    for (int earlier = 0; resources[number].role == ir::Role::gather && earlier < number; ++earlier) {
      if (resources[earlier].role == ir::Role::gather && resources[earlier].fields == resources[number].fields &&
          launch_.arguments[earlier].is_same_as(launch_.arguments[number])) {
        return earlier;
      }
    }
    return number;
  }

  const Launch& launch_;
  const ir::Program& program_;
};

}  // namespace streamdsl::detail::vulkan
