// Products of matrices and vectors.
#pragma once

#include "streamdsl/algorithm/common/output.hpp"
#include "streamdsl/expr/map.hpp"
#include "streamdsl/linalg/cpu_loops.hpp"
#include "streamdsl/linalg/cpu_sparse_loop.hpp"
#include "streamdsl/linalg/csr.hpp"

namespace streamdsl {
namespace detail {

inline namespace STREAMDSL_DETAIL_ISA {

template <class A>
struct LeftFactor {};

template <Lazy A>
struct LeftFactor<A> {
  using Element = ElementOf<A>;
  static constexpr int rank = rank_of<A>;
  static constexpr int highest_right_rank = max_rank;

  Window window;

  explicit LeftFactor(const A& a) : window(stored(a)) {}
  [[nodiscard]] const Axes& shape() const { return window.region.extents; }
  [[nodiscard]] Backend* device() const { return window.backend(); }

  void multiply(const Finishing& finishing, const Window& b) const {
    detail::multiply(finishing, FactorType::of<Element>(), window, b, cpu::dense_loops<Element>());
  }
};

template <class T>
struct LeftFactor<Csr<T>> {
  using Element = T;
  static constexpr int rank = 2;
  static constexpr int highest_right_rank = 2;

  SparseWindows windows;

  explicit LeftFactor(const Csr<T>& a) : windows(windows_of(a)) {}
  [[nodiscard]] const Axes& shape() const { return windows.shape; }
  [[nodiscard]] Backend* device() const { return windows.starts.backend(); }

  void multiply(const Finishing& finishing, const Window& b) const {
    detail::multiply(finishing, {FactorType::of<T>(), &cpu::multiply_rows<T>}, windows, b);
  }
};

template <class A>
concept Multiplies = requires {
  LeftFactor<A>::rank;
};

// 0 for two vectors.
template <Multiplies A, Lazy X>
inline constexpr int product_rank = highest_of({LeftFactor<A>::rank, rank_of<X>, 2}) -
                                    (LeftFactor<A>::rank == 1 ? 1 : 0) - (rank_of<X> == 1 ? 1 : 0);

template <Multiplies A, Lazy X>
constexpr bool check_factors() {
  constexpr bool agree = std::same_as<typename LeftFactor<A>::Element, ElementOf<X>>;
  constexpr bool fits = rank_of<X> <= LeftFactor<A>::highest_right_rank;
  static_assert(agree, "streamdsl: the factors of matmul need one type of element; convert one with sd::cast<T>(...)");
  static_assert(!agree || Factor<ElementOf<X>>,
                "streamdsl: matmul takes float, double, half, bfloat16, int8_t, int or complex elements; convert "
                "others with sd::cast<T>(...)");
  static_assert(fits, "streamdsl: a Csr multiplies a vector or one matrix; take each of a batch with row(i)");
  return agree && fits && Factor<ElementOf<X>>;
}

struct AsItIs {};

template <Storable T, int N, class A, class F, class... Extras>
void multiply_into(const Window& out, const LeftFactor<A>& a, const Window& b, const F& f, const Extras&... extras) {
  using Sum = ProductOf<typename LeftFactor<A>::Element>;
  const StreamLeaf<Sum, N> product{{}, {nullptr, {0, sizeof(Sum), out.region.extents, {}}}};
  const auto root = [&] {
    if constexpr (std::same_as<F, AsItIs>) {
      return product;
    } else {
      return to_node(streamdsl::map(f, product, extras...));
    }
  }();
  using Root = std::remove_const_t<decltype(root)>;
  static_assert(OperandCheck<Root>::passes);
  if constexpr (check_assignable<Lowered<Root>, T>()) {
    CallOf<1 + Root::parameter_count> call("matmul");
    call.add(out);
    Axes shape;
    root.bind(call, shape);
    a.multiply({call, expression_kernel<T, N, Root>, copy_kernel<Sum, N>, shape}, b);
  }
}

}  // namespace STREAMDSL_DETAIL_ISA
}  // namespace detail

/// Stores `f(product, extras...)` in `out`, in the kernel that makes the product. `f` is a lambda as `map` takes it,
/// and the extras are broadcast to `out`, which may be one of them. Example: `sd::matmul(c, a, b, [](auto p, auto old)
/// { return 2 * p + old; }, c)` adds twice the product to `c`.
template <class Output, detail::Multiplies A, Lazy X, class F, class... Extras>
void matmul(Output&& out, const A& a, const X& b, const F& f, const Extras&... extras) {
  detail::require_lasting<Output>();
  static_assert(std::is_class_v<F>, "streamdsl: after its factors matmul takes a lambda, such as one that scales");
  if constexpr (detail::check_output<Output>() && detail::check_factors<A, X>() && std::is_class_v<F>) {
    constexpr int rank = detail::highest_of({detail::product_rank<A, X>, 1});
    static_assert(
        detail::rank_of<Output> == rank,
        "streamdsl: the output of matmul needs the product's rank, and a factor of rank 1 takes an axis away");
    if constexpr (detail::rank_of<Output> == rank) {
      detail::multiply_into<ElementOf<Output>, rank>(window_of(out), detail::LeftFactor<A>(a), detail::stored(b), f,
                                                     extras...);
    }
  }
}

/// Stores the product of `a` and `b` in `out`, which has its shape. As with NumPy's `@`, the last two axes are
/// matrices, those before them are broadcast, and a factor of rank 1 is a vector. `a` may be a Csr.
template <class Output, detail::Multiplies A, Lazy X>
void matmul(Output&& out, const A& a, const X& b) {
  streamdsl::matmul(std::forward<Output>(out), a, b, detail::AsItIs{});
}

/// The product as a new stream, whose elements are float for the half types and int for int8_t. For two vectors it
/// waits, and gives a number.
template <detail::Multiplies A, Lazy X>
[[nodiscard]] auto matmul(const A& a, const X& b) {
  if constexpr (detail::check_factors<A, X>()) {
    using Sum = detail::ProductOf<ElementOf<X>>;
    constexpr int rank = detail::highest_of({detail::product_rank<A, X>, 1});
    if constexpr (detail::product_rank<A, X> == 0) {
      detail::refuse_while_recording("matmul", ", or give it an output of one element");
    }
    const detail::LeftFactor<A> left(a);
    const View<const ElementOf<X>, detail::rank_of<X>> right(detail::stored(b));
    const Shape<rank> shape(detail::product_shape(left.shape(), axes_of(right.shape())));
    Stream<Sum, rank> out(shape, uninitialized,
                          left.device() != nullptr ? Device(left.device()->shared_from_this()) : right.device());
    detail::multiply_into<Sum, rank>(window_of(out), left, window_of(right), detail::AsItIs{});
    if constexpr (detail::product_rank<A, X> == 0) {
      return out.read(0);
    } else {
      return out;
    }
  }
}

template <class A, class T>
STREAMDSL_DETAIL_REFUSE("a Csr can only be the first factor; for x times A, multiply A's transpose by x.transposed()")
Stream<T, 2> matmul(const A& a, const Csr<T>& b);

}  // namespace streamdsl
