// The stream or view that an algorithm writes.
#pragma once

#include "streamdsl/algorithm/common/source.hpp"
#include "streamdsl/backend/primitive.hpp"
#include "streamdsl/stream/stream.hpp"

namespace streamdsl::detail {

template <class Out>
constexpr bool check_output() {
  constexpr bool writable = Writable<std::remove_reference_t<Out>>;
  static_assert(OperandCheck<Out>::passes);
  static_assert(writable, "streamdsl: an algorithm writes to a stream or a view, and not a const one");
  return writable;
}

template <Lazy X>
constexpr bool check_flat() {
  static_assert(rank_of<X> == 1, "streamdsl: this algorithm takes streams of rank 1; use flat(), or row(i)");
  return rank_of<X> == 1;
}

template <class Out>
constexpr bool check_flat_output() {
  if constexpr (check_output<Out>()) {
    return check_flat<Out>();
  }
  return false;
}

[[noreturn]] STREAMDSL_DETAIL_COLD inline void refuse_shapes(const char* name, const Axes& out, const Axes& in,
                                                             const char* remedy) {
  fail(ErrorCode::shape_mismatch,
       {name, ": the output has the shape ", to_text(out), ", but the input has ", to_text(in), "; ", remedy});
}

// For an algorithm that takes an output of any length, and so would drop every index.
inline void require_storage(const char* name, const Window& out) {
  if (!out.buffer) {
    refuse_missing_storage(name);
  }
}

inline namespace STREAMDSL_DETAIL_ISA {

template <Storable T, int N = 1>
void copy_window(Window to, const Window& from) {
  assign<T, N>("copy", to, StreamLeaf<T, N>{{}, from});
}

// For a primitive that reads a stream or a view where it lies. An expression is stored first.
template <Lazy X>
Window stored(const X& x) {
  static_assert(OperandCheck<X>::passes);
  if constexpr (Windowed<X>) {
    return window_of(x);
  } else {
    return window_of(streamdsl::eval(x));
  }
}

// Calls `fold` with `out`, which has elements. The half types fold in float, so theirs has a stand-in of floats.
template <Storable T, int N = 1, Use use = Use::replaces>
void fold_onto(const char* name, const Window& out, const auto& fold) {
  if constexpr (std::same_as<T, Widened<T>>) {
    fold(out);
  } else {
    const Window wide = allocate_window(*out.backend(), sizeof(Widened<T>), out.region.extents);
    if constexpr (use == Use::updates) {
      assign<Widened<T>, N>(name, wide, StreamLeaf<T, N>{{}, out});
    }
    fold(wide);
    assign<T, N>(name, out, StreamLeaf<Widened<T>, N>{{}, wide});
  }
}

// Primitives write their elements side by side, so a window with gaps has a stand-in until `finish`. It is not empty.
template <Storable T, int N = 1>
class DenseOutput {
 public:
  explicit DenseOutput(const Window& out)
      : out_(out),
        dense_(out.region.is_contiguous() ? out : allocate_window(*out.backend(), sizeof(T), out.region.extents)) {}

  [[nodiscard]] const Window& window() const { return dense_; }

  // For an algorithm that also reads the output.
  void load() const {
    if (stands_in()) {
      copy_window<T, N>(dense_, out_);
    }
  }

  void finish() const {
    if (stands_in()) {
      copy_window<T, N>(out_, dense_);
    }
  }

 private:
  [[nodiscard]] bool stands_in() const { return dense_.buffer != out_.buffer; }

  Window out_;
  Window dense_;
};

}  // namespace STREAMDSL_DETAIL_ISA
}  // namespace streamdsl::detail
