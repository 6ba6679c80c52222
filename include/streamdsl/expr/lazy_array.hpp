// What a lazy expression shares with a stream: its shape, its views, and a way to its elements.
#pragma once

#include "streamdsl/core/axes.hpp"
#include "streamdsl/expr/node.hpp"

namespace streamdsl {

template <class T, int N>
class Stream;

namespace detail {

// Whether a view leaves each axis where it is. Then its indices need less arithmetic.
enum class AxisOrder { kept, any };

// expr/viewed.hpp defines it, and expr/reshaped.hpp the two functions that reshape.
template <AxisOrder Order, Lazy X, class Make>
auto viewed(const char* call, const X& x, const Make& make);

// The base of an expression. Inside a lambda with captures it has rank 0, and stands for one element.
template <class Derived, class T, int N>
struct LazyArray : Expression<T, N>, LiftedOperators<Derived, T> {
  /// These four run nothing. They throw if the operands' shapes do not match.
  [[nodiscard]] auto shape() const { return Shape<N>(measure("shape", to_node(self()))); }
  [[nodiscard]] std::size_t size() const { return shape().size(); }
  [[nodiscard]] bool empty() const { return size() == 0; }
  [[nodiscard]] std::int64_t extent(std::integral auto axis) const { return shape()[axis]; }

  /// Runs the expression, waits, and returns its elements in row-major order.
  [[nodiscard]] auto to_vector() const { return Stream<T, N>(self()).to_vector(); }

  /// Runs it for one element, and waits.
  [[nodiscard]] T read(const Index<N>& index) const {
    const auto one = [&]<class Whole>(const Whole& view) { return Whole(element_of(window_of(view), axes_of(index))); };
    return Stream<T, N>(viewed<AxisOrder::kept>("read", self(), one)).read(Index<N>{});
  }

  [[nodiscard]] T read(std::integral auto... index) const {
    static_assert(sizeof...(index) == N, "streamdsl: read needs one index for each axis; or use flat().read(i)");
    return read(Index<N>(index...));
  }

  /// Each of these is as on a stream, but gives another expression.
  [[nodiscard]] auto domain(const Index<N>& begin, const Index<N>& end) const {
    return viewed<AxisOrder::kept>("domain", self(), [&](const auto& view) { return view.domain(begin, end); });
  }

  [[nodiscard]] auto slice(std::integral auto axis, std::integral auto index) const {
    return viewed<AxisOrder::any>("slice", self(), [&](const auto& view) { return view.slice(axis, index); });
  }

  [[nodiscard]] auto row(std::integral auto index) const {
    return viewed<AxisOrder::any>("row", self(), [&](const auto& view) { return view.row(index); });
  }

  [[nodiscard]] auto transposed() const {
    return viewed<AxisOrder::any>("transposed", self(), [](const auto& view) { return view.transposed(); });
  }

  [[nodiscard]] auto permuted(const Index<N>& order) const {
    return viewed<AxisOrder::any>("permuted", self(), [&](const auto& view) { return view.permuted(order); });
  }

  [[nodiscard]] auto reversed(std::integral auto axis) const {
    return viewed<AxisOrder::kept>("reversed", self(), [&](const auto& view) { return view.reversed(axis); });
  }

  [[nodiscard]] auto strided(std::integral auto axis, std::integral auto step) const {
    return viewed<AxisOrder::kept>("strided", self(), [&](const auto& view) { return view.strided(axis, step); });
  }

  [[nodiscard]] auto unsqueezed(std::integral auto axis) const {
    return viewed<AxisOrder::any>("unsqueezed", self(), [&](const auto& view) { return view.unsqueezed(axis); });
  }

  /// Unlike a view's, these two work whatever gaps the operands have.
  template <int M>
  [[nodiscard]] auto reshaped(const Shape<M>& to) const {
    return reshaped_to("reshaped", self(), to);
  }

  template <int M>
  [[nodiscard]] auto reshaped(const Coordinate (&to)[M]) const {
    return reshaped(shape_from(to));
  }

  [[nodiscard]] auto flat() const { return flattened(self()); }

  // Only a mask has it, since an implicit conversion would also trouble std::variant and users' overloads.
  template <std::same_as<bool> Truth>
  requires std::same_as<T, Truth> STREAMDSL_DETAIL_REFUSE(
      "this expression has a bool for each element, even under sd::all or sd::any; for one bool use "
      "sd::count(x != y) == 0 or sd::count(e) != 0")
  operator Truth() const;

 private:
  [[nodiscard]] const Derived& self() const { return static_cast<const Derived&>(*this); }
};

template <class Derived, class T>
struct LazyArray<Derived, T, 0> : Expression<T, 0>, LiftedOperators<Derived, T> {};

}  // namespace detail
}  // namespace streamdsl
