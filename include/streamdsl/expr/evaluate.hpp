// Runs an expression: one kernel that stores its elements.
#pragma once

#include "streamdsl/expr/apply.hpp"
#include "streamdsl/native/kernel.hpp"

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

// Whether a tree of elementwise functions has a reduction along an axis among its leaves.
template <class X>
inline constexpr bool holds_reduction = false;
template <class F, class... Nodes>
inline constexpr bool holds_reduction<Apply<F, Nodes...>> = (holds_reduction<Nodes> || ...);

inline namespace STREAMDSL_DETAIL_ISA {

// Defined in algorithm/along/shortcut.hpp.
template <Storable T, class Root>
void offer_shortcut(Call& call, const Root& root);

template <Storable T, int Rank, Node Root>
inline constexpr const KernelInfo& expression_kernel =
    cpu::kernel_info<&ir::program_of<ExpressionTracer<T, Rank, Root>>, Rank>;

template <Storable T, int Rank>
inline constexpr const KernelInfo& copy_kernel = expression_kernel<T, Rank, StreamLeaf<T, Rank>>;

template <Storable T, int N, Node Root>
void assign(const char* name, const Window& destination, const Root& root, Owning<Window>* owner = nullptr) {
  static_assert(!SplitNode<Root>,
                "streamdsl: an mpi::Stream does not fit a stream of one process; use its local(), or collect(rank)");
  if constexpr (check_assignable<Lowered<Root>, T>()) {
    CallOf<1 + Root::parameter_count> call(name);
    call.add(destination);
    Axes shape;
    root.bind(call, shape);
    if constexpr (holds_reduction<Root>) {
      offer_shortcut<T>(call, root);
    }
    run_assignment(call, expression_kernel<T, N, Root>, destination, shape, owner);
  }
}

}  // namespace STREAMDSL_DETAIL_ISA
}  // namespace streamdsl::detail
