// What is known about the operator of a reduction or a scan.
#pragma once

#include <type_traits>

// Only the operator objects are needed, and every user file would pay to parse the rest of <functional>.
#if __has_include(<bits/stl_function.h>)
#include <bits/stl_function.h>
#else
#include <functional>
#endif

namespace streamdsl::detail {

// For the library's own operators.
template <class Operator>
inline constexpr bool is_commuting = false;

template <class Operator>
struct OperatorTraits {
  static constexpr bool commutes = is_commuting<Operator>;
  static constexpr const Operator& generic(const Operator& op) { return op; }
};

template <template <class> class Standard>
inline constexpr bool is_commuting_standard =
    std::is_same_v<Standard<void>, std::plus<>> || std::is_same_v<Standard<void>, std::multiplies<>> ||
    std::is_same_v<Standard<void>, std::bit_and<>> || std::is_same_v<Standard<void>, std::bit_or<>> ||
    std::is_same_v<Standard<void>, std::bit_xor<>> || std::is_same_v<Standard<void>, std::logical_and<>> ||
    std::is_same_v<Standard<void>, std::logical_or<>>;

// std::plus<float> cannot take device values, so std::plus<> stands in for it.
template <template <class> class Standard, class T>
requires is_commuting_standard<Standard>
struct OperatorTraits<Standard<T>> {
  static constexpr bool commutes = true;
  static constexpr Standard<void> generic(const Standard<T>& /*op*/) { return {}; }
};

}  // namespace streamdsl::detail
