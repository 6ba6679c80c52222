// Evaluates an expression into a split stream. Each rank computes its own rows.
#pragma once

#include <memory>
#include <utility>

#include "streamdsl/expr/evaluate.hpp"
#include "streamdsl/mpi/agreement.hpp"
#include "streamdsl/mpi/operands.hpp"

namespace streamdsl::detail::mpi {

// As a stream does, a slab takes the shape of an expression of its own rank.
inline bool takes_shape(const Slab& destination, const Axes& shape) {
  return shape.rank == destination.shape().rank && (shape != destination.shape() || !destination.communicator);
}

STREAMDSL_DETAIL_COLD inline Slab replacement_for(const Slab& old, std::shared_ptr<const Communicator> communicator,
                                                  Backend& backend, const Axes& shape) {
  Slab fresh = Slab::allocate(std::move(communicator), backend, old.whole.region.element_size, shape, old.halo);
  if (fresh.halo != 0) {
    backend.zero(*fresh.whole.buffer);
  }
  return fresh;
}

inline namespace STREAMDSL_DETAIL_ISA {

// The ranks compared the shapes of their split streams when they made them. So an assignment among those alone is
// refused on all ranks or on none, and sends no message unless it allocates.
template <Storable T, int N, Node Root>
void assign_rows(const char* name, Slab& destination, const Root& root, Destination kind = Destination::fixed) {
  if constexpr (check_assignable<T, Root>()) {
    const std::shared_ptr<const Communicator> communicator = communicator_of(name, root, destination.communicator);
    constexpr const KernelInfo& kernel = expression_kernel<T, N, Root>;
    CallOf<1 + Root::parameter_count> call(name);
    Launch launch;
    Slab fresh;
    const Slab* target = &destination;
    Agreement agreement(*communicator, name);
    agreement.attempt([&] {
      call.add(destination.whole);
      Axes shape;
      root.bind(call, shape);
      if (kind == Destination::replaceable && takes_shape(destination, shape)) {
        target = &fresh;
        fresh = replacement_for(destination, communicator, call.backend(), shape);
        call.regions()[0] = fresh.whole.region;
      }
      call.check_shape(0, shape, false, target->shape(), false);
      check_same_rows(name, root, target->shape());
      const Portion portion = own_portion(*communicator, target->shape());
      launch = call.prepare(kernel, portion.begin, portion.end);
      call.check_overlaps(*kernel.program);
    });
    if (target == &fresh || has_unsplit_shape(root)) {
      agreement.insist_on(target->shape(), sizeof(T));
      agreement.reach();
    } else {
      agreement.throw_own_failure();
    }
    if (launch.extents.product() != 0) {
      call.backend().launch(launch);
    }
    if (target == &fresh) {
      destination = std::move(fresh);
    }
  }
}

}  // namespace STREAMDSL_DETAIL_ISA
}  // namespace streamdsl::detail::mpi
