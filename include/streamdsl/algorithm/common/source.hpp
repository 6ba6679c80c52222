// Binds the input of an algorithm, which its primitives evaluate as they go.
#pragma once

#include <memory>

#include "streamdsl/backend/verdict.hpp"
#include "streamdsl/expr/evaluate.hpp"

namespace streamdsl::detail {

// Every algorithm names this for each operand, so a layer with streams of its own can specialise it to refuse them.
template <class X>
struct OperandCheck {
  static constexpr bool passes = true;
};

template <Lazy X>
Axes shape_of(const char* name, const X& x) {
  return measure(name, to_node(x));
}

inline namespace STREAMDSL_DETAIL_ISA {

// The elements of X, converted to T.
template <Lazy X, Storable T = ElementOf<X>>
class BoundSource {
  using Root = NodeOf<X>;
  static_assert(is_assignable<Lowered<Root>, T>,
                "streamdsl: this expression has another type than the output or the fold, or would be narrowed; "
                "convert it with sd::cast<T>(...)");

 public:
  // `device` is that of the algorithm's output, if it has one.
  BoundSource(const char* name, const X& x, Backend* device = nullptr)
      : BoundSource(name, x, device, [](Axes& /*begin*/, Axes& /*end*/) {}) {
    static_assert(OperandCheck<X>::passes);
  }

  // `narrow` is given the corners of the whole shape, and may move them to evaluate less.
  template <std::invocable<Axes&, Axes&> Narrow>
  BoundSource(const char* name, const X& x, Backend* device, const Narrow& narrow) : root_(to_node(x)), call_(name) {
    Axes end;
    call_.use_device(device);
    call_.skip();
    root_.bind(call_, end);
    Axes begin = Axes::filled(end.rank, 0);
    narrow(begin, end);
    launch_ = call_.prepare(expression_kernel<T, rank_of<X>, Root>, begin, end);
    if (size() != 0) {
      witness_ = check_source(backend(), launch_, call_.site);
    }
  }

  [[nodiscard]] Backend& backend() { return call_.backend(); }
  [[nodiscard]] const Launch& launch() const { return launch_; }
  [[nodiscard]] std::int64_t size() const { return launch_.extents.product(); }

  // Throws if `out` overlaps what the source reads. Returns whether it is one of the elementwise inputs.
  bool check_overlaps(const Region& out, InPlace rule) {
    call_.regions()[0] = out;
    const bool in_place = call_.check_overlaps(*launch_.kernel->program, rule);
    call_.regions()[0] = {};
    return in_place;
  }

 private:
  Root root_;
  CallOf<1 + Root::parameter_count> call_;
  Launch launch_;
  std::shared_ptr<Buffer> witness_;
};

}  // namespace STREAMDSL_DETAIL_ISA
}  // namespace streamdsl::detail
