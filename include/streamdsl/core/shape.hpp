// Shapes and positions, slowest axis first.
#pragma once

#include <limits>

#include "streamdsl/core/error.hpp"
#include "streamdsl/core/scalar.hpp"

namespace streamdsl {
namespace detail {

inline constexpr int max_rank = 4;
inline constexpr std::int64_t max_extent = std::numeric_limits<std::int32_t>::max();

// One number for each axis, for code in which the rank is not a template argument.
struct Axes {
  int rank = 0;
  std::int64_t values[max_rank] = {};

  constexpr std::int64_t& operator[](int axis) { return values[axis]; }
  constexpr std::int64_t operator[](int axis) const { return values[axis]; }
  constexpr bool operator==(const Axes&) const = default;

  // Unsigned, since the product of an empty shape's other extents may overflow.
  [[nodiscard]] constexpr std::int64_t product() const {
    std::uint64_t product = 1;
    for (int axis = 0; axis < rank; ++axis) {
      product *= static_cast<std::uint64_t>(values[axis]);
    }
    return static_cast<std::int64_t>(product);
  }

  static constexpr Axes filled(int rank, std::int64_t value) {
    Axes axes{rank, {}};
    for (int axis = 0; axis < rank; ++axis) {
      axes[axis] = value;
    }
    return axes;
  }
};

struct AxesText {
  char letters[max_rank * sizeof ", -9223372036854775808"];
};

// The text lasts to the end of the caller's expression. A std::string would need clean-up code at each call.
STREAMDSL_DETAIL_COLD inline const char* to_text(const Axes& axes, AxesText&& room = {}) {
  std::string text;
  for (int axis = 0; axis < axes.rank; ++axis) {
    append(text, {axis == 0 ? "{" : ", ", axes[axis], axis == axes.rank - 1 ? "}" : ""});
  }
  std::snprintf(room.letters, sizeof room.letters, "%s", text.c_str());
  return room.letters;
}

// A negative axis counts from the last.
constexpr int to_axis(const char* call, std::int64_t axis, int rank) {
  if (axis < -rank || axis >= rank) {
    fail(ErrorCode::out_of_range,
         {call, ": there is no axis ", axis, " at rank ", rank, "; use ", -rank, " to ", rank - 1});
  }
  return static_cast<int>(axis < 0 ? axis + rank : axis);
}

// Holds values that no extent reaches, without letting huge unsigned ones wrap into range.
template <std::integral Integer>
constexpr std::int64_t to_coordinate(Integer value) {
  return fits<std::int64_t>(value) ? static_cast<std::int64_t>(value) : std::numeric_limits<std::int64_t>::max();
}

template <std::integral Integer>
constexpr std::int64_t to_extent(Integer value) {
  if (!fits<std::int32_t>(value) || static_cast<std::int64_t>(value) < 0) {
    fail(ErrorCode::invalid_argument,
         {"Shape: an extent of ", value, " is not within 0 to ", max_extent,
          value > 0 ? "; spread a larger stream over more axes" : "; give each extent, since none is inferred"});
  }
  return static_cast<std::int64_t>(value);
}

constexpr void check_size(const Axes& extents) {
  std::int64_t size = 1;
  bool overflowed = false;
  for (int axis = 0; axis < extents.rank; ++axis) {
    if (extents[axis] == 0) {
      return;
    }
    overflowed |= __builtin_mul_overflow(size, extents[axis], &size);
  }
  if (overflowed) {
    fail(ErrorCode::invalid_argument, {"Shape: ", to_text(extents), " has 2^63 elements or more; use smaller extents"});
  }
}

}  // namespace detail

/// A position: one coordinate for each axis.
template <int N>
class Index {
  static_assert(N >= 1 && N <= detail::max_rank, "streamdsl: the rank must be 1 to 4");

 public:
  constexpr Index() = default;

  template <std::integral... Integers>
  constexpr Index(Integers... coordinates) requires(sizeof...(Integers) == N)
      : axes_{N, {detail::to_coordinate(coordinates)...}} {}

  constexpr std::int64_t operator[](std::integral auto axis) const {
    return axes_[detail::to_axis("Index", detail::to_coordinate(axis), N)];
  }

  constexpr bool operator==(const Index&) const = default;

  friend constexpr const detail::Axes& axes_of(const Index& index) { return index.axes_; }

 private:
  detail::Axes axes_{N, {}};
};

template <std::integral... Integers>
Index(Integers...) -> Index<static_cast<int>(sizeof...(Integers))>;

/// The extents of a stream. Each is at least 0 and below 2^31.
template <int N>
class Shape {
  static_assert(N >= 1 && N <= detail::max_rank, "streamdsl: the rank must be 1 to 4");

 public:
  constexpr Shape() = default;

  template <std::integral... Integers>
  constexpr explicit(N == 1) Shape(Integers... extents) requires(sizeof...(Integers) == N)
      : axes_{N, {detail::to_extent(extents)...}} {
    detail::check_size(axes_);
  }

  constexpr explicit Shape(const detail::Axes& extents) : axes_(extents) { detail::check_size(axes_); }

  constexpr std::int64_t operator[](std::integral auto axis) const {
    return axes_[detail::to_axis("extent", detail::to_coordinate(axis), N)];
  }

  /// The number of elements.
  [[nodiscard]] constexpr std::size_t size() const { return static_cast<std::size_t>(axes_.product()); }

  constexpr bool operator==(const Shape&) const = default;

  friend constexpr const detail::Axes& axes_of(const Shape& shape) { return shape.axes_; }

 private:
  detail::Axes axes_{N, {}};
};

template <std::integral... Integers>
Shape(Integers...) -> Shape<static_cast<int>(sizeof...(Integers))>;

}  // namespace streamdsl
