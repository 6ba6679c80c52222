// Expressions that count: iota, indices and ramp.
#pragma once

#include <limits>
#include <memory>

#include "streamdsl/core/axes.hpp"
#include "streamdsl/expr/apply.hpp"
#include "streamdsl/expr/domain.hpp"
#include "streamdsl/expr/position.hpp"

namespace streamdsl {
namespace detail {

// Each element's index on one axis.
template <int N>
struct IndexLeaf : Expression<std::int32_t, N> {
  using Lowered = Value<std::int32_t>;
  static constexpr int rank = N;
  static constexpr int parameter_count = 1;
  static constexpr int node_count = 1;

  Axes extents;
  int chosen_axis;
  std::shared_ptr<Backend> backend;  // Null to go with the other operands.

  // The other axes clamp to 0.
  static constexpr Lowered lower(const Cursor& cursor, const auto& /*scope*/) {
    const Position position = clamped_position(cursor, N, declare_axes(cursor.builder));
    Lowered index = position.at[0];
    for (int axis = 1; axis < N; ++axis) {
      index = index + position.at[axis];
    }
    return index;
  }

  void bind(Call& call, Axes& shape) const {
    Axes line = Axes::filled(N, 1);
    line[chosen_axis] = extents[chosen_axis];
    call.use_device(backend.get());
    call.add_copy(last_position(line));
    call.broadcast(shape, extents);
  }
};

template <int N, std::same_as<Device>... Chosen>
IndexLeaf<N> indices_along(const Shape<N>& shape, int axis, const Chosen&... device) {
  static_assert(sizeof...(Chosen) <= 1, "streamdsl: give at most one device");
  return {{}, axes_of(shape), axis, {backend_of(device).shared_from_this()...}};
}

// Past 2^24 a float would give some numbers twice, and others never.
template <Scalar T>
void require_countable(const char* call, std::int64_t count) {
  constexpr int digits = std::numeric_limits<T>::digits;
  if constexpr (digits < 31) {
    constexpr std::int64_t longest = (std::int64_t{1} << digits) + (std::floating_point<T> ? 1 : 0);
    if (count > longest) {
      fail(ErrorCode::invalid_argument, {call, ": the element type can count ", longest, " values, not ", count,
                                         "; use a wider type, or convert with sd::cast<T>(sd::", call, "(...))"});
    }
  }
}

// Multiplying before dividing keeps round numbers exact. The last value stays short of the end, however it rounds.
// `start` and `width` have been divided by `scale`, which a tiny first value may not survive.
struct RampAt {
  constexpr auto operator()(const auto& index, const auto& first, const auto& last, const auto& start,
                            const auto& width, const auto& scale, const auto& count) const {
    const auto value = (start + cast<ElementOf<decltype(count)>>(index) * width / count) * scale;
    return streamdsl::select(index == 0, first,
                             streamdsl::clamp(value, streamdsl::min(first, last), streamdsl::max(first, last)));
  }
};

struct StepBack {
  template <class T>
  constexpr Value<T> operator()(const Value<T>& end, const Value<T>& first) const {
    const auto bits = bit_cast<Bits<T>>(end);
    const auto nearer = bit_cast<T>(streamdsl::select((end > first) == (end > 0), bits - 1U, bits + 1U));
    const auto past_zero = streamdsl::copysign(std::numeric_limits<T>::min(), first);
    return streamdsl::select(end == first, end, streamdsl::select(end == 0, past_zero, nearer));
  }
};

}  // namespace detail

/// The lazy sequence 0, 1, ..., count - 1, all of which T must hold exactly. Without a device, it goes with the other
/// operands.
template <Scalar T = std::int32_t, std::same_as<Device>... Chosen>
auto iota(std::integral auto count, const Chosen&... device) {
  const Shape<1> shape(count);
  detail::require_countable<T>("iota", shape[0]);
  return cast<T>(detail::indices_along(shape, 0, device...));
}

/// Likewise each element's index on one axis of a shape. `sd::indices({2, 3}, 0)` is 0, 0, 0, 1, 1, 1.
template <Scalar T = std::int32_t, int N, std::same_as<Device>... Chosen>
auto indices(const Shape<N>& shape, std::integral auto axis, const Chosen&... device) {
  const int chosen = detail::to_axis("indices", detail::to_coordinate(axis), N);
  detail::require_countable<T>("indices", shape[chosen]);
  return cast<T>(detail::indices_along(shape, chosen, device...));
}

template <Scalar T = std::int32_t, int N, std::same_as<Device>... Chosen>
auto indices(const detail::Coordinate (&extents)[N], std::integral auto axis, const Chosen&... device) {
  return streamdsl::indices<T>(detail::shape_from(extents), axis, device...);
}

/// `count` evenly spaced values from `first` towards `end`, which is left out. They are scalars or vectors.
template <detail::OnHost First, detail::OnHost End, std::same_as<Device>... Chosen>
auto ramp(const First& first, const End& end, std::integral auto count, const Chosen&... device) {
  using Real = detail::Floating<detail::Component<First>, detail::Component<End>>;
  const auto from = cast<Real>(first);
  const auto to = cast<Real>(end);
  const auto last = detail::invoke<detail::Componentwise<detail::InFloatingType<detail::StepBack>>>(to, from);
  // With this much room, neither the width nor its product with an index overflows.
  constexpr Real room = 0x1p33;
  const auto scale = streamdsl::select(
      streamdsl::max(streamdsl::abs(from), streamdsl::abs(to)) > std::numeric_limits<Real>::max() / room, room,
      Real{1});
  return detail::invoke<detail::RampAt>(detail::indices_along(Shape<1>(count), 0, device...), from, last, from / scale,
                                        to / scale - from / scale, scale, static_cast<Real>(count));
}

}  // namespace streamdsl
