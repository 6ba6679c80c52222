// The orders that a radix sort can give.
#pragma once

#include <cstdint>
#include <functional>
#include <type_traits>

#include "streamdsl/lang/traits.hpp"

namespace streamdsl::detail {

// In both, NaN comes last and equal keys keep their order.
enum class SortOrder : std::uint8_t { ascending, descending };

template <class T, class... Candidates>
concept IsAmong = (std::same_as<T, Candidates> || ...);

template <class Less, class Key>
concept NaturalOrder = IsAmong<Less, std::less<>, std::greater<>, std::less<Key>, std::greater<Key>, std::ranges::less,
                               std::ranges::greater>;

// Likewise for a stream, view or expression of keys, or a reference to one.
template <class Less, class Keys>
concept NaturalOrderOf = NaturalOrder<Less, void> || NaturalOrder<Less, ElementOf<Keys>>;

template <class Less>
inline constexpr SortOrder order_of =
    std::same_as<Less, std::ranges::greater> ? SortOrder::descending : SortOrder::ascending;

template <class Key>
inline constexpr SortOrder order_of<std::greater<Key>> = SortOrder::descending;

}  // namespace streamdsl::detail
