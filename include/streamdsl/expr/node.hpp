// The leaves of an expression, and what every node offers.
//
// A node's type lowers to instructions at compile time, and its value binds their parameters at run time. Both visit
// the operands in one order. An inner node also has `for_each_operand`.
#pragma once

#include "streamdsl/expr/call.hpp"
#include "streamdsl/lang/function.hpp"

namespace streamdsl::detail {

// Where an expression is being evaluated: at this instance's own position, or at computed indices.
struct Cursor {
  Builder& builder;
  int rank;
  const Value<std::int32_t>* indices = nullptr;

  [[nodiscard]] constexpr Value<std::int32_t> coordinate(int axis) const {
    if (axis < 0 || axis >= rank) {
      return 0;
    }
    return indices != nullptr
               ? indices[axis]
               : value_of<std::int32_t>(emit(builder, {.op = Op::index, .type = Type::i32, .part = axis}));
  }

  // On an axis of a node, whose last axes line up with the cursor's. A node of a higher rank has one element.
  [[nodiscard]] constexpr Value<std::int32_t> coordinate(int axis, int node_rank) const {
    return coordinate(axis + rank - node_rank);
  }
};

constexpr int highest_of(std::initializer_list<int> ranks) {
  int highest = 0;
  for (const int rank : ranks) {
    highest = rank > highest ? rank : highest;
  }
  return highest;
}

// The values of the placeholders in scope. At the top there are none.
struct NoScope {};

template <class X>
concept Node = requires(const X& node, Call& call, Axes& shape) {
  { X::parameter_count } -> std::convertible_to<int>;
  { X::node_count } -> std::convertible_to<int>;
  node.bind(call, shape);
};

// A tree that reads a stream whose rows are split over processes.
template <class X>
concept SplitNode = Node<X> && X::is_split;

// The shape of a node. Nothing runs.
template <Node X>
Axes measure(Call& scratch, const X& node) {
  Axes shape;
  node.bind(scratch, shape);
  return shape;
}

template <Node X>
Axes measure(const char* name, const X& node) {
  CallOf<X::parameter_count> scratch(name);
  return measure(scratch, node);
}

// What `lower` returns: a Value, a HostScalar or a HostComplex.
template <class X>
using Lowered = typename X::Lowered;

template <Storable T>
constexpr Fields<T> declare_uniform(Builder& builder) {
  return emit_fields<T>(builder,
                        {.op = Op::uniform, .resource = builder.add_parameter(ir::resource_of<T>(ir::Role::uniform))});
}

template <Storable T, int N>
struct StreamLeaf : Expression<T, N> {
  using Lowered = Value<T>;
  static constexpr int rank = N;
  static constexpr int parameter_count = 1;
  static constexpr int node_count = 1;

  Window window;

  // At computed indices it is a gather, whose clamping also broadcasts.
  static constexpr Value<T> lower(const Cursor& cursor, const auto& /*scope*/) {
    if (cursor.indices == nullptr) {
      return declare_input<T>(cursor.builder);
    }
    const Memory memory{&cursor.builder, cursor.builder.add_parameter(ir::resource_of<T>(ir::Role::gather, {N, {}})),
                        ir::stretches};
    return [&]<int... Axis>(std::integer_sequence<int, Axis...>) {
      return Value<T>(memory.load<T, N>(cursor.coordinate(Axis, N)...));
    }
    (std::make_integer_sequence<int, N>{});
  }

  void bind(Call& call, Axes& shape) const {
    call.add(window);
    call.broadcast(shape, window.region.extents);
  }
};

template <Storable T>
struct UniformLeaf {
  using Lowered = decltype(to_argument(T{}));
  static constexpr int rank = 0;
  static constexpr int parameter_count = 1;
  static constexpr int node_count = 1;

  // g++ prints a note about its ABI for a small struct in which a complex float straddles two words.
  alignas(Complex<T> ? 8 : alignof(T)) T value;

  static constexpr Lowered lower(const Cursor& cursor, const auto& /*scope*/) {
    return Value<T>(declare_uniform<T>(cursor.builder));
  }

  void bind(Call& call, Axes& /*shape*/) const { call.add_uniform(&value); }
};

// A double travels with its float twin. See HostScalar.
struct DoubleLeaf {
  using Lowered = HostScalar<double>;
  static constexpr int rank = 0;
  static constexpr int parameter_count = 2;
  static constexpr int node_count = 1;

  double value;

  static constexpr Lowered lower(const Cursor& cursor, const auto& /*scope*/) {
    const Operand wide = declare_uniform<double>(cursor.builder).at[0];
    const int twin = cursor.builder.add_parameter(ir::resource_of<float>(ir::Role::uniform));
    return {wide,
            emit(cursor.builder, {.op = Op::uniform, .type = Type::f32, .resource = twin, .flags = ir::float_twin})};
  }

  void bind(Call& call, Axes& /*shape*/) const {
    call.add_uniform(&value);
    call.add_copy(static_cast<float>(value));
  }
};

template <Complex Z>
struct ComplexDoubleLeaf {
  using Lowered = HostComplex<Z>;
  static constexpr int rank = 0;
  static constexpr int parameter_count = 2 * DoubleLeaf::parameter_count;
  static constexpr int node_count = 1;

  DoubleLeaf re;
  DoubleLeaf im;

  static constexpr Lowered lower(const Cursor& cursor, const auto& scope) {
    const HostScalar<double> first = DoubleLeaf::lower(cursor, scope);
    return {first, DoubleLeaf::lower(cursor, scope)};
  }

  void bind(Call& call, Axes& shape) const {
    re.bind(call, shape);
    im.bind(call, shape);
  }
};

// Streams and views.
template <class X>
concept Windowed = Lazy<X> && requires(const X& x) {
  window_of(x);
};

// X keeps its const, which makes a stream read-only, but not a view.
template <class X>
concept Writable = Windowed<std::remove_cvref_t<X>> && decltype(std::declval<X&>().flat())::writable;

template <class X>
requires Lazy<X> || OnHost<X>
auto to_node(const X& x) {
  if constexpr (Windowed<X>) {
    return StreamLeaf<ElementOf<X>, rank_of<X>>{{}, window_of(x)};
  } else if constexpr (requires { leaf_of(x); }) {
    return leaf_of(x);
  } else if constexpr (Lazy<X>) {
    return x;
  } else if constexpr (std::same_as<X, double>) {
    return DoubleLeaf{x};
  } else if constexpr (is_weak_complex<X>) {
    return ComplexDoubleLeaf<X>{{x.real()}, {x.imag()}};
  } else {
    return UniformLeaf<X>{x};
  }
}

template <class X>
using NodeOf = decltype(to_node(std::declval<const std::remove_cvref_t<X>&>()));

// An mpi::Stream, or an expression of one.
template <class X>
concept Split = Lazy<X> && SplitNode<NodeOf<X>>;

// A host value as a T, or a refusal that names the call.
template <Storable T, OnHost X>
T host_value_as(const char* call, const X& x) {
  require_fit<T>(call, x);
  return to_host(read_as<T>(x));
}

// As to_node, but a host value first converts to T, or is refused.
template <Storable T, class X>
auto to_node_of(const char* call, const X& x) {
  if constexpr (OnHost<X>) {
    return UniformLeaf<T>{host_value_as<T>(call, x)};
  } else {
    return to_node(x);
  }
}

}  // namespace streamdsl::detail
