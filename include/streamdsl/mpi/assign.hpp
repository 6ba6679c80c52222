// Evaluates an expression into a split stream. Each rank computes its own rows.
#pragma once

#include <utility>

#include "streamdsl/expr/evaluate.hpp"
#include "streamdsl/mpi/agreement.hpp"
#include "streamdsl/mpi/operands.hpp"

namespace streamdsl::detail::mpi {

// As a stream does, a slab takes the shape of an expression of its own rank.
inline bool takes_shape(const Slab& destination, const Axes& shape) {
  return shape.rank == destination.shape().rank && (shape != destination.shape() || !destination.layout.communicator);
}

inline namespace STREAMDSL_DETAIL_ISA {

// It sends no message, unless one rank could fail alone.
template <Storable T, int N, Node Root>
void assign_rows(const char* name, Slab& destination, const Root& root, Destination kind = Destination::fixed) {
  if constexpr (check_assignable<T, Root>()) {
    const Survey survey = survey_of(name, root, destination.layout);
    const Communicator& communicator = *survey.layout.communicator;
    CallOf<1 + Root::parameter_count> call(name);
    Slab fresh;
    const Slab* target = &destination;
    Agreement agreement(communicator, name);
    agreement.attempt([&] {
      check_leaves(name, root, communicator);
      call.add(destination.whole);
      Axes shape;
      root.bind(call, shape);
      if (kind == Destination::replaceable && takes_shape(destination, shape)) {
        target = &fresh;
        fresh = Slab::allocate(survey.layout, call.backend(), sizeof(T), shape);
        fresh.zero_halos();
        call.regions()[0] = fresh.whole.region;
      }
      call.check_shape(0, shape, false, target->shape(), false);
      check_same_rows(name, root, target->shape());
    });
    if (survey.ends_alike && target != &fresh) {
      agreement.throw_own_failure();
    } else {
      agreement.insist_on(target->shape(), sizeof(T));
      agreement.reach();
    }
    const Portion portion = own_portion(communicator, target->shape());
    call.run(expression_kernel<T, N, Root>, portion.begin, portion.end);
    if (target == &fresh) {
      destination = std::move(fresh);
    }
  }
}

}  // namespace STREAMDSL_DETAIL_ISA
}  // namespace streamdsl::detail::mpi
