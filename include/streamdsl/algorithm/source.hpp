// Binds the input of an algorithm, which its primitives evaluate as they go.
#pragma once

#include <concepts>
#include <cstdint>

#include "streamdsl/expr/evaluate.hpp"

namespace streamdsl::detail {

enum class InPlace { allowed, refused };

// Throws if `out` overlaps what a source reads. Returns whether it is one of the source's elementwise inputs.
STREAMDSL_DETAIL_COLD inline bool check_apart(const char* name, const Region& out, const Launch& source,
                                              InPlace in_place) {
  const ir::Program& program = *source.kernel->program;
  bool same = false;
  for (int number = 1; number < program.parameter_count; ++number) {
    const ir::Role role = program.resources[number].role;
    const Region& input = source.arguments[number];
    if (role == ir::Role::input && in_place == InPlace::allowed && out.is_same_as(input)) {
      same = true;
    } else if (role != ir::Role::uniform && overlap(out, input)) {
      fail(ErrorCode::overlap,
           {name, ": the destination is written, and overlaps an operand (their shapes are ", to_text(out.extents),
            " and ", to_text(input.extents), "); write to another stream, or copy the input with sd::eval"});
    }
  }
  return same;
}

template <Lazy X>
Axes shape_of(const char* name, const X& x) {
  const NodeOf<X> root = to_node(x);
  CallOf<NodeOf<X>::parameter_count> call(name);
  Axes shape;
  root.bind(call, shape);
  return shape;
}

// The half-open box of a source that this process evaluates.
struct Portion {
  Axes begin;
  Axes end;
};

inline Portion whole_portion(const Axes& shape) {
  return {Axes::filled(shape.rank, 0), shape};
}

inline namespace STREAMDSL_DETAIL_ISA {

// The elements of X, converted to T.
template <Lazy X, Storable T = ElementOf<X>>
class BoundSource {
  using Root = NodeOf<X>;
  static_assert(is_assignable<Lowered<Root>, T>,
                "streamdsl: this expression has another type than the output, or would be narrowed; convert it with "
                "sd::cast<T>(...)");

 public:
  // `device` is that of the algorithm's output, if it has one.
  BoundSource(const char* name, const X& x, Backend* device = nullptr) : BoundSource(name, x, device, whole_portion) {
    static_assert(!Split<X>, "streamdsl: this call works within one process; pass the mpi::Stream's local()");
  }

  template <std::invocable<const Axes&> Choose>
  BoundSource(const char* name, const X& x, Backend* device, const Choose& portion_of)
      : root_(to_node(x)), call_(name) {
    Axes shape;
    call_.use_device(device);
    call_.skip();
    root_.bind(call_, shape);
    const Portion portion = portion_of(shape);
    launch_ = call_.prepare(expression_kernel<T, rank_of<X>, Root>, portion.begin, portion.end);
    // Primitives have no checks of their own, so checked mode first evaluates the source for nothing.
    if (size() != 0 && backend().instruments(launch_)) {
      backend().launch(launch_);
    }
  }

  [[nodiscard]] Backend& backend() { return call_.backend(); }
  [[nodiscard]] const Launch& launch() const { return launch_; }
  [[nodiscard]] std::int64_t size() const { return launch_.extents.product(); }

  // Evaluates the elements, of which there are some, into a region of their shape.
  void store(const Region& out) {
    call_.regions()[0] = out;
    backend().launch(launch_);
    call_.regions()[0] = {};
  }

 private:
  Root root_;
  CallOf<1 + Root::parameter_count> call_;
  Launch launch_;
};

}  // namespace STREAMDSL_DETAIL_ISA
}  // namespace streamdsl::detail
