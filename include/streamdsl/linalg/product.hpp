// A product of matrices, as the backends see it.
//
// Each gets the launch that finishes the product: an assignment to the output, whose parameter 1 is the product itself.
// Nothing is bound to that parameter.
#pragma once

#include "streamdsl/backend/primitive.hpp"
#include "streamdsl/core/complex.hpp"
#include "streamdsl/expr/call.hpp"

namespace streamdsl::detail {

template <class T>
concept Factor = std::same_as<T, float> || std::same_as<T, double> || NarrowFloat<T> || std::same_as<T, std::int8_t> ||
    std::same_as<T, std::int32_t> || Complex<T>;

// The type in which products are summed.
template <class T>
using ProductOf = std::conditional_t<std::integral<T>, std::int32_t, Widened<T>>;

template <class T>
struct PartsOf {
  using Part = T;
  static constexpr int count = 1;
};

template <Complex T>
struct PartsOf<T> {
  using Part = typename T::value_type;
  static constexpr int count = 2;
};

struct FactorType {
  Type part;
  int parts;

  template <Factor T>
  static constexpr FactorType of() {
    return {type_of<typename PartsOf<T>::Part>, PartsOf<T>::count};
  }

  [[nodiscard]] constexpr Type sum_part() const { return row_of(part).computed; }
  [[nodiscard]] constexpr std::int64_t bytes() const { return std::int64_t{size_of(part)} * parts; }
  [[nodiscard]] constexpr std::int64_t sum_bytes() const { return std::int64_t{size_of(sum_part())} * parts; }
};

inline constexpr int product_parameter = 1;

// How many bytes a factor moves for a step along each axis of the output, and for one along the axis that is summed.
struct Walk {
  std::int64_t strides[max_rank] = {};
  std::int64_t inner = 0;

  [[nodiscard]] std::int64_t offset_of(const Axes& position) const {
    std::int64_t offset = 0;
    for (int axis = 0; axis < position.rank; ++axis) {
      offset += position[axis] * strides[axis];
    }
    return offset;
  }

  // The longest axis along which the factor stays where it is, or -1. For b that serves as the rows, even if it is a
  // batch's.
  [[nodiscard]] int resting_axis(const Axes& extents) const {
    int found = -1;
    for (int axis = 0; axis < extents.rank; ++axis) {
      found = strides[axis] == 0 && extents[axis] > (found < 0 ? 1 : extents[found]) ? axis : found;
    }
    return found;
  }
};

struct Product {
  FactorType type;
  std::int64_t depth;  // Not 0.
  Walk a;
  Walk b;
};

// A Csr's entries and the ends of its rows, in order, are cut into pieces of this many.
inline constexpr std::int64_t sparse_piece = 128;

// The starts of its rows and one more are followed by the row in which each piece starts, and one more.
struct SparseWindows {
  Window starts;
  Window columns;
  Window values;
  Axes shape;
};

namespace cpu {

struct DenseLoops;
struct SparseRows;
using SparseLoop = void (*)(const SparseRows&);

void multiply(Backend& backend, const Launch& finish, const Written& a, const Written& b, const Product& product,
              const DenseLoops& loops);

}  // namespace cpu

struct SparseProduct {
  FactorType type;
  cpu::SparseLoop loop;
};

namespace cpu {
void multiply_sparse(Backend& backend, const Launch& finish, const Written& starts, const Written& columns,
                     const Written& values, const Written& b, const SparseProduct& product);
}  // namespace cpu

namespace vulkan {
void multiply(Runtime& runtime, const Launch& finish, const Written& a, const Written& b, const Product& product,
              const cpu::DenseLoops& loops);
void multiply_sparse(Runtime& runtime, const Launch& finish, const Written& starts, const Written& columns,
                     const Written& values, const Written& b, const SparseProduct& product);
}  // namespace vulkan

// The assignment of a product, which has bound its parameters. `copy` stores the product as it is.
struct Finishing {
  Call& call;
  const KernelInfo& kernel;
  const KernelInfo& copy;
  Axes shape;  // Of the expression.
};

// As NumPy's `@` has it. The product of two vectors has one element.
Axes product_shape(const Axes& a, const Axes& b);

void multiply(const Finishing& finishing, FactorType type, const Window& a, const Window& b,
              const cpu::DenseLoops& loops);
void multiply(const Finishing& finishing, const SparseProduct& product, const SparseWindows& a, const Window& b);

}  // namespace streamdsl::detail
