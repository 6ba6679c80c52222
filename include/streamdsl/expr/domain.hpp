// The instances that one call of a statement kernel runs.
#pragma once

#include <initializer_list>

#include "streamdsl/core/axes.hpp"
#include "streamdsl/expr/arguments.hpp"

namespace streamdsl::detail {

// The box that `over` chose. Its rank is 0 when the arguments decide.
struct Domain {
  Axes begin;
  Axes end;
  SourceLine source{};  // Of the kernel.
  Axes steps{};         // Of rank 0 if none were given.
};

// An argument of `over` whose rank an earlier one has settled: an Index, a Shape, or integers in braces.
template <int N>
struct Coordinates {
  Axes axes;

  constexpr Coordinates(const Index<N>& index) : axes(axes_of(index)) {}
  constexpr Coordinates(const Shape<N>& shape) : axes(axes_of(shape)) {}

  template <std::integral... Integers>
  constexpr Coordinates(Integers... given) : axes{N, {to_coordinate(given)...}} {
    static_assert(sizeof...(Integers) == N, "streamdsl: give over's begin, end and step one number for each axis");
  }
};

template <int N>
using Later = std::type_identity_t<Coordinates<N>>;

// Empty braces, which have no rank of their own.
struct Origin {};

Domain chosen_domain(const Axes& begin, const Axes& end, const SourceLine& source);
Domain strided_domain(const Axes& begin, const Axes& end, const Axes& steps, const SourceLine& source);

// The domain of a call, which every elementwise argument must fit.
Domain checked_domain(Call& call, const Domain& chosen, std::initializer_list<ArgumentShape> shapes);

#if STREAMDSL_DETAIL_HAS_RUNTIME

// A default-constructed output would make the domain empty, as if the call had worked. That is right only if an input
// is empty too.
STREAMDSL_DETAIL_COLD inline void require_storage(Call& call, int number, std::initializer_list<ArgumentShape> shapes) {
  for (const ArgumentShape& shape : shapes) {
    if (!shape.written && shape.extents.product() == 0) {
      return;
    }
  }
  for (int parameter = 0; parameter < call.reserve(0); ++parameter) {
    if (call.site.origins[parameter] == number && call.regions()[parameter].address == 0) {
      fail(ErrorCode::shape_mismatch,
           {call.name(), ": argument ", number,
            " is a default-constructed or moved-from stream, and a kernel does not resize its outputs; construct it "
            "with a shape"});
    }
  }
}

// The shape of the elementwise outputs, else of the elementwise inputs.
inline Domain implied_domain(Call& call, std::initializer_list<ArgumentShape> shapes) {
  Axes end;
  for (const ArgumentShape& shape : shapes) {
    if (shape.written && shape.extents.rank != 0) {
      if (shape.extents.product() == 0) {
        require_storage(call, shape.number, shapes);
      }
      return {Axes::filled(shape.extents.rank, 0), shape.extents};
    }
  }
  for (const ArgumentShape& shape : shapes) {
    call.broadcast(end, shape.extents);
  }
  return {Axes::filled(end.rank, 0), end};
}

STREAMDSL_DETAIL_ENTRY Domain chosen_domain(const Axes& begin, const Axes& end, const SourceLine& source) {
  for (int axis = 0; axis < end.rank; ++axis) {
    if (begin[axis] < 0 || begin[axis] > end[axis] || end[axis] > max_extent) {
      fail(ErrorCode::out_of_range, {"over: the box from ", to_text(begin), " to ", to_text(end),
                                     " is not valid; keep 0 <= begin <= end < 2^31 on each axis"});
    }
  }
  check_size(end);
  return {begin, end, source};
}

STREAMDSL_DETAIL_ENTRY Domain strided_domain(const Axes& begin, const Axes& end, const Axes& steps,
                                             const SourceLine& source) {
  Domain domain = chosen_domain(begin, end, source);
  domain.steps = steps;
  for (int axis = 0; axis < steps.rank; ++axis) {
    if (steps[axis] < 1) {
      fail(ErrorCode::invalid_argument,
           {"over: the step ", to_text(steps), " is not valid; make it 1 or more on each axis"});
    }
    domain.steps[axis] = least(steps[axis], max_extent);
  }
  return domain;
}

STREAMDSL_DETAIL_ENTRY Domain checked_domain(Call& call, const Domain& chosen,
                                             std::initializer_list<ArgumentShape> shapes) {
  call.site.source = chosen.source;
  call.site.steps = chosen.steps;
  const Domain domain = chosen.end.rank != 0 ? chosen : implied_domain(call, shapes);
  for (const ArgumentShape& shape : shapes) {
    if (shape.extents.rank != 0) {
      call.check_shape(shape.number, shape.extents, shape.written, domain.end, chosen.end.rank != 0);
    }
  }
  return domain;
}

#endif

}  // namespace streamdsl::detail
