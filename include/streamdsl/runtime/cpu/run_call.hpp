// Runs one call of a kernel's native code, or interprets it where the processor lacks that code's instructions.
#pragma once

#include "streamdsl/runtime/cpu/interpreter.hpp"
#include "streamdsl/runtime/cpu/parallel.hpp"
#include "streamdsl/runtime/cpu/processor.hpp"

namespace streamdsl::detail::cpu {

inline bool runs_natively(const KernelInfo& kernel) {
  return kernel.run_native != nullptr && (!kernel.needs_avx2 || has_avx2());
}

// The kernel has no Group. Its inputs' elements lie `input_step` apart.
STREAMDSL_DETAIL_COLD inline void interpret_call(const KernelInfo& kernel, const NativeCall& call, int input_step = 1) {
  const ir::Program& program = *kernel.program;
  const int last = kernel.rank - 1;
  const Scratch room(program.parameter_count * std::int64_t{sizeof(Region)} + 8 * WordLayout::with_calls(program));
  auto* const regions = reinterpret_cast<Region*>(room.data());
  const Axes origin = Axes::filled(kernel.rank, 0);
  for (int number = 0; number < program.parameter_count; ++number) {
    const ir::Resource& parameter = program.resources[number];
    if (is_elementwise(parameter.role)) {
      regions[number] = {host_address(call.elements[number]), parameter.element_size, origin, {}};
      regions[number].strides[last] = parameter.role == ir::Role::input ? input_step : 1;
    } else {
      regions[number] = call.arguments[number];
    }
  }
  Launch launch{&kernel, origin, origin, regions};
  for (int axis = 0; axis <= last; ++axis) {
    launch.begin[axis] = call.index[axis];
    launch.extents[axis] = call.domain[axis];
  }
  Interpreter instance{&program, reinterpret_cast<std::uint64_t*>(regions + program.parameter_count), &launch};
  for (instance.position = origin; instance.position[last] < call.counts[last]; ++instance.position[last]) {
    instance.next = 0;
    instance.resume();
  }
}

inline void run_call(const KernelInfo& kernel, const NativeCall& call) {
  runs_natively(kernel) ? kernel.run_native(call) : interpret_call(kernel, call);
}

}  // namespace streamdsl::detail::cpu
