// Runs an expression: one kernel that stores its elements.
#pragma once

#include <cstdint>
#include <utility>

#include "streamdsl/cpu/kernel.hpp"
#include "streamdsl/expr/apply.hpp"

namespace streamdsl::detail {

// Parameter 0 is the destination.
template <Storable T, int Rank, Node Root>
struct ExpressionTracer {
  static constexpr void trace(Builder& builder) {
    builder.reserve_parameters(1 + Root::parameter_count);
    const Output<T> result(Bound{declare_element<T>(builder, ir::Role::output).at});
    result = Root::lower(Cursor{builder, Rank}, NoScope{});
  }
};

// Whether an expression gives a whole stream its shape, or is broadcast to the shape that the destination has.
enum class Destination { fixed, replaceable };

// A destination that is replaced changes only once the kernel is on its way.
STREAMDSL_DETAIL_SMALL inline void run_assignment(Call& call, const KernelInfo& kernel, Window& destination,
                                                  const Axes& shape, Destination kind) {
  Window fresh;
  const Axes& present = destination.region.extents;
  if (kind == Destination::replaceable && shape.rank == present.rank && (shape != present || !destination.buffer)) {
    fresh = allocate_window(call.backend(), destination.region.element_size, shape);
    call.regions()[0] = fresh.region;
  }
  const Axes end = call.regions()[0].extents;
  call.check_shape(0, shape, false, end, false);
  call.run(kernel, Axes::filled(end.rank, 0), end);
  if (fresh.buffer) {
    destination = std::move(fresh);
  }
}

template <Storable T, Node Root>
constexpr bool check_assignable() {
  static_assert(is_assignable<Lowered<Root>, T>,
                "streamdsl: this expression has another type than the stream, or would be narrowed; convert it with "
                "sd::cast<T>(...)");
  return is_assignable<Lowered<Root>, T>;
}

inline namespace STREAMDSL_DETAIL_ISA {

template <Storable T, int Rank, Node Root>
inline constexpr const KernelInfo& expression_kernel =
    cpu::kernel_info<&ir::program_of<ExpressionTracer<T, Rank, Root>>, Rank>;

template <Storable T, int N, Node Root>
void assign(const char* name, Window& destination, const Root& root, Destination kind = Destination::fixed) {
  static_assert(!SplitNode<Root>,
                "streamdsl: an mpi::Stream does not fit a stream of one process; use its local(), or collect(rank)");
  if constexpr (check_assignable<T, Root>()) {
    CallOf<1 + Root::parameter_count> call(name);
    call.add(destination);
    Axes shape;
    root.bind(call, shape);
    run_assignment(call, expression_kernel<T, N, Root>, destination, shape, kind);
  }
}

}  // namespace STREAMDSL_DETAIL_ISA
}  // namespace streamdsl::detail
