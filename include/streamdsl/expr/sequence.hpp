// Expressions that count: iota and ramp.
#pragma once

#include <limits>
#include <memory>

#include "streamdsl/expr/apply.hpp"
#include "streamdsl/lang/maths/basic.hpp"

namespace streamdsl {
namespace detail {

struct IndexLeaf : Expression<std::int32_t, 1> {
  using Lowered = Value<std::int32_t>;
  static constexpr int rank = 1;
  static constexpr int parameter_count = 1;
  static constexpr int node_count = 1;

  Shape<1> extent;
  std::shared_ptr<Backend> backend;  // Null to go with the other operands.

  // Clamping broadcasts it, and serves gathers.
  static constexpr Lowered lower(const Cursor& cursor, const auto& /*scope*/) {
    const Lowered last(declare_uniform<std::int32_t>(cursor.builder));
    return streamdsl::clamp(cursor.coordinate(0, rank), 0, last);
  }

  void bind(Call& call, Axes& shape) const {
    call.use_device(backend.get());
    call.add_copy(static_cast<std::int32_t>(extent[0] - 1));
    call.broadcast(shape, axes_of(extent));
  }
};

template <std::same_as<Device>... Chosen>
IndexLeaf indices_below(std::integral auto count, const Chosen&... device) {
  static_assert(sizeof...(Chosen) <= 1, "streamdsl: give at most one device");
  return {{}, Shape<1>(count), {backend_of(device).shared_from_this()...}};
}

// Past 2^24 a float would give some numbers twice, and others never.
template <Scalar T>
void require_countable(std::int64_t count) {
  constexpr int digits = std::numeric_limits<T>::digits;
  if constexpr (digits < 31) {
    constexpr std::int64_t longest = (std::int64_t{1} << digits) + (std::floating_point<T> ? 1 : 0);
    if (count > longest) {
      fail(ErrorCode::invalid_argument, {"iota: the element type can count ", longest, " values, not ", count,
                                         "; use a wider type, or convert with sd::cast<T>(sd::iota(count))"});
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
  const detail::IndexLeaf indices = detail::indices_below(count, device...);
  detail::require_countable<T>(indices.extent[0]);
  return cast<T>(indices);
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
  return detail::invoke<detail::RampAt>(detail::indices_below(count, device...), from, last, from / scale,
                                        to / scale - from / scale, scale, static_cast<Real>(count));
}

}  // namespace streamdsl
