// The sorts that stay within the rows of a split stream, so that each rank does its own.
#pragma once

#include "streamdsl/algorithm/top_k/top_k.hpp"
#include "streamdsl/mpi/operands.hpp"

namespace streamdsl {
namespace mpi {
template <class T, int N>
class Stream;
}  // namespace mpi

namespace detail {

template <Split Keys>
struct SortAlong<Keys> {
  static void run(Keys& keys, std::int64_t axis) {
    constexpr bool writable = requires {
      slab_of(keys);
    };
    static_assert(writable, "streamdsl: an algorithm writes to a stream or a view, and not a const one");
    if constexpr (writable) {
      static_cast<void>(slab_of(keys).checked_communicator("sort_along"));
      if (to_axis("sort_along", axis, rank_of<Keys>) == 0) {
        fail(ErrorCode::invalid_argument,
             {"sort_along: axis 0 of an mpi::Stream is split over the ranks; sort another axis, or its local()"});
      }
      streamdsl::sort_along(keys.local(), axis);
    }
  }
};

template <Split X>
struct TopOf<X> {
  static_assert(rank_of<X> > 1,
                "streamdsl: the one axis of this mpi::Stream is split over the ranks; pass its local()");

  template <class T>
  using Result = streamdsl::mpi::Stream<T, rank_of<X>>;

  // An expression is evaluated first, which checks it on all ranks.
  static auto run(const Result<ElementOf<X>>& x, std::int64_t k) {
    if (x.communicator() == MPI_COMM_NULL) {
      mpi::refuse_placeholder("top_k");
    }
    const Shape<rank_of<X>> shape(shape_of_top(axes_of(x.shape()), k));
    TopK<Result<ElementOf<X>>, Result<std::int64_t>> top{{x.communicator(), shape, 0, x.device()},
                                                         {x.communicator(), shape, 0, x.device()}};
    const auto own = streamdsl::top_k(x.local(), k);
    top.values.local() = own.values;
    top.positions.local() = own.positions;
    return top;
  }
};

}  // namespace detail
}  // namespace streamdsl
