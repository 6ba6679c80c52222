// The singular value decomposition, and the eigenvalues of a symmetric matrix, for 2 x 2 and 3 x 3.
#pragma once

#include "streamdsl/lang/algebra/jacobi.hpp"
#include "streamdsl/lang/algebra/matrix_functions.hpp"
#include "streamdsl/lang/algebra/scale.hpp"

namespace streamdsl {
namespace detail {

template <class T, int N, int Columns>
constexpr bool require_decomposable(const Mat<T, N, Columns>* /*type*/) {
  constexpr bool has_size = N == Columns && (N == 2 || N == 3);
  static_assert(has_size, "streamdsl: sd::svd and sd::symmetric_eigen take a 2 x 2 or 3 x 3 matrix");
  require_floating_entries<T>();
  return has_size && std::floating_point<T>;
}

// After a refusal another matrix stands in, so that no errors follow.
template <class F, class X>
constexpr auto decompose(const X& m) {
  if constexpr (require_decomposable(static_cast<const ElementOf<X>*>(nullptr))) {
    return detail::invoke<F>(m);
  } else {
    return detail::invoke<F>(float2x2{});
  }
}

// A matrix with its largest entry brought near 1.
template <class T, int N>
struct Balanced {
  Scale<T> scale;
  Value<Mat<T, N, N>> matrix;
  Value<T> size;

  constexpr explicit Balanced(const Value<Mat<T, N, N>>& m)
      : scale(m), matrix(m * scale.down()), size(sum_of_squares(matrix)) {
    for (const Operand& entry : read(matrix).at) {
      if (entry.builder != nullptr) {
        entry.builder->code[entry.id].flags = ir::unknown_slope;
      }
    }
  }

  // What undoes that. It is NaN unless every entry is finite.
  [[nodiscard]] constexpr Value<T> unit() const { return scale.up() + T{0} * size; }
};

// Sorts the columns, and their keys, by rising key. An exchange is a quarter turn, so a rotation stays one.
template <class T, int N>
constexpr void sort_columns(Value<Turned<T, N>>& m, Value<Mat<T, 1, N>>& keys) {
  for (int first = 0; first < N; ++first) {
    for (int second = first + 1; second < N; ++second) {
      const Value<T> key = keys(0, first);
      const Value<bool> exchanges = keys(0, second) < key;
      keys(0, first) = pick<T>(exchanges, keys(0, second), key);
      keys(0, second) = pick<T>(exchanges, key, keys(0, second));
      for (int i = 0; i < 2 * N; ++i) {
        const Value<T> entry = m(i, first);
        m(i, first) = pick<T>(exchanges, m(i, second), entry);
        m(i, second) = pick<T>(exchanges, -entry, m(i, second));
      }
    }
  }
}

// Gives the eigenvalues in one row, above the vectors.
struct SymmetricEigen {
  template <class T, int N>
  constexpr Value<Mat<T, N + 1, N>> operator()(const Value<Mat<T, N, N>>& m) const {
    const Balanced<T, N> given(matrix_of<T, N, N>([&](int i, int j) { return i < j ? m(j, i) : m(i, j); }));
    auto turned = turn_until_uncoupled<SymmetricStep>(given.matrix, given.size);
    auto values = matrix_of<T, 1, N>([&](int, int j) { return turned(j, j); });
    sort_columns<T, N>(turned, values);
    const Value<T> unit = given.unit();
    return matrix_of<T, N + 1, N>([&](int i, int j) { return i == 0 ? values(0, j) * unit : turned(N + i - 1, j); });
  }
};

// Gives the singular values in one row, above u and then v.
struct SingularValues {
  template <class T, int N>
  constexpr Value<Mat<T, 2 * N + 1, N>> operator()(const Value<Mat<T, N, N>>& m) const {
    const Balanced<T, N> given(m);
    auto turned = turn_until_uncoupled<OneSidedStep>(given.matrix, given.size);
    auto keys = matrix_of<T, 1, N>([&](int, int j) { return -OneSidedStep::product<T, N>(turned, j, j); });
    sort_columns<T, N>(turned, keys);
    const Value<Mat<T, N, N>> u = make_triangular<T, N>(turned);
    const auto values = falling_diagonal<T, N>(turned);
    const Value<T> unit = given.unit();
    return matrix_of<T, 2 * N + 1, N>([&](int i, int j) {
      return i == 0 ? values(0, j) * unit : i <= N ? u(i - 1, j) : turned(i - 1, j);
    });
  }

 private:
  // Orthogonal columns come out diagonal. Unlike dividing each by its length, this gives a rotation at any rank.
  template <class T, int N>
  static constexpr Value<Mat<T, N, N>> make_triangular(Value<Turned<T, N>>& m) {
    Value<Mat<T, N, N>> u = Mat<T, N, N>::identity();
    for (int upper = 0; upper < N; ++upper) {
      for (int lower = upper + 1; lower < N; ++lower) {
        const auto rotation = PlaneRotation<T>::onto_axis(m(upper, upper), m(lower, upper));
        for (int j = upper; j < N; ++j) {
          rotation.turn(m(upper, j), m(lower, j));
        }
        rotation.turn_columns(u, upper, lower);
      }
    }
    return u;
  }

  // Rounding can leave equal values out of order, and a negligible one negative.
  template <class T, int N>
  static constexpr Value<Mat<T, 1, N>> falling_diagonal(const Value<Turned<T, N>>& m) {
    auto values = matrix_of<T, 1, N>([&](int, int j) { return streamdsl::abs(m(j, j)); });
    for (int j = 1; j < N; ++j) {
      values(0, j) = streamdsl::min(values(0, j), values(0, j - 1));
    }
    values(0, N - 1) = streamdsl::copysign(values(0, N - 1), m(N - 1, N - 1));
    return values;
  }
};

struct TopRow {
  template <class T, int Rows, int N>
  constexpr auto operator()(const Value<Mat<T, Rows, N>>& stack) const {
    return Value<Vec<T, N>>(Bound{read(stack).at});
  }
};

// One of the square matrices below the top row.
template <int Number>
struct SquareBelow {
  template <class T, int Rows, int N>
  constexpr auto operator()(const Value<Mat<T, Rows, N>>& stack) const {
    return matrix_of<T, N, N>([&](int i, int j) { return stack(1 + Number * N + i, j); });
  }
};

template <class Left, class Values, class Right>
struct SvdParts {
  Left u;
  Values s;
  Right v;
};

template <class Values, class Vectors>
struct EigenParts {
  Values values;
  Vectors vectors;
};

}  // namespace detail

/// `auto [u, s, v] = sd::svd(m)`, where `m` is `u * diagonal(s) * transpose(v)`. `u` and `v` are rotations. `s` falls
/// in magnitude, and only its last component can be negative, as the determinant then is.
template <detail::MatrixOperand X>
constexpr auto svd(const X& m) {
  const auto stack = detail::decompose<detail::SingularValues>(m);
  auto u = detail::invoke<detail::SquareBelow<0>>(stack);
  auto s = detail::invoke<detail::TopRow>(stack);
  auto v = detail::invoke<detail::SquareBelow<1>>(stack);
  return detail::SvdParts<decltype(u), decltype(s), decltype(v)>{u, s, v};
}

/// `auto [values, vectors] = sd::symmetric_eigen(m)`. The values rise, and their vectors are the columns of a rotation.
/// It reads only the diagonal of `m` and what lies below.
template <detail::MatrixOperand X>
constexpr auto symmetric_eigen(const X& m) {
  const auto stack = detail::decompose<detail::SymmetricEigen>(m);
  auto values = detail::invoke<detail::TopRow>(stack);
  auto vectors = detail::invoke<detail::SquareBelow<0>>(stack);
  return detail::EigenParts<decltype(values), decltype(vectors)>{values, vectors};
}

}  // namespace streamdsl
