// Views of the host's own memory.
#pragma once

#include <span>

#include "streamdsl/stream/stream.hpp"

namespace streamdsl {
namespace detail {

// Range is as a forwarding reference deduces it.
template <class Range>
constexpr bool check_wrappable() {
  constexpr bool lasts = std::is_lvalue_reference_v<Range> || std::ranges::enable_borrowed_range<std::decay_t<Range>>;
  static_assert(ContiguousRange<Range>,
                "streamdsl: sd::wrap takes host memory with data() and size(); put a pointer in a std::span");
  static_assert(lasts || !ContiguousRange<Range>,
                "streamdsl: a view of a temporary range would outlive it; wrap a named range, or copy it to a Stream");
  return ContiguousRange<Range> && lasts;
}

// A block of a matrix has data() and size() too, and only its strides tell that there are gaps.
template <class Range>
void require_no_gaps(const Range& range) {
  if constexpr (requires { range.innerStride() + range.outerStride() + range.innerSize(); }) {
    const bool is_one_line = range.innerSize() == range.size();
    if (range.size() > 1 && (range.innerStride() != 1 || (!is_one_line && range.outerStride() != range.innerSize()))) {
      fail(ErrorCode::invalid_argument,
           {"wrap: this part of a matrix has gaps between its elements; wrap the whole, and take a view of that"});
    }
  }
}

}  // namespace detail

/// A view of a contiguous range, on the CPU device and in row-major order. Nothing is copied or owned, so the elements
/// must outlast every view, expression and graph that names them. Const elements give a read-only view.
template <class Range, int N>
[[nodiscard]] auto wrap(Range&& range, const Shape<N>& shape) {
  if constexpr (detail::check_wrappable<Range>()) {
    using T = detail::RangeElement<Range>;
    detail::require_no_gaps(range);
    detail::check_length("wrap", axes_of(shape), static_cast<std::size_t>(std::size(range)));
    return View<T, N>(detail::borrow_from_host(std::data(range), sizeof(T), axes_of(shape)));
  }
}

/// Likewise, on one axis.
template <class Range>
[[nodiscard]] auto wrap(Range&& range) {
  if constexpr (detail::check_wrappable<Range>()) {
    return streamdsl::wrap(range, Shape<1>(std::size(range)));
  }
}

}  // namespace streamdsl
