// Lets a user's struct be an element type.
#pragma once

#include <boost/hana/adapt_struct.hpp>
#include <boost/hana/basic_tuple.hpp>

#include <cstddef>
#include <type_traits>
#include <utility>

#include "streamdsl/core/reflection.hpp"

namespace streamdsl::detail {

// The largest element: empty gathers read a page of zeros this long.
inline constexpr std::size_t max_element_size = 4096;

struct AnyMember {
  template <class T>
  operator T() const;
};

template <class T, std::size_t... I>
constexpr bool has_more_members(std::index_sequence<I...>) {
  return std::is_aggregate_v<T> && requires {
    T{(void(I), AnyMember{})..., AnyMember{}};
  };
}

template <class T, class... Members>
constexpr bool check_struct() {
  static_assert(std::is_trivially_copyable_v<T> && std::is_standard_layout_v<T>,
                "streamdsl: STREAMDSL_STRUCT needs a trivially copyable struct with standard layout");
  static_assert((Storable<Members> && ...),
                "streamdsl: each member in STREAMDSL_STRUCT must be a scalar, a Vec or an earlier STREAMDSL_STRUCT");
  static_assert(!(Storable<Members> && ...) || !has_more_members<T>(std::index_sequence_for<Members...>{}),
                "streamdsl: STREAMDSL_STRUCT must list every member of the struct");
  static_assert(sizeof(T) <= max_element_size, "streamdsl: an element may take at most 4096 bytes");
  return true;
}

}  // namespace streamdsl::detail

// Each scan expands one more member: 64 in all, which is more than Boost.Hana takes.
#define STREAMDSL_DETAIL_SCAN_1(...) __VA_ARGS__
#define STREAMDSL_DETAIL_SCAN_4(...) \
  STREAMDSL_DETAIL_SCAN_1(STREAMDSL_DETAIL_SCAN_1(STREAMDSL_DETAIL_SCAN_1(STREAMDSL_DETAIL_SCAN_1(__VA_ARGS__))))
#define STREAMDSL_DETAIL_SCAN_16(...) \
  STREAMDSL_DETAIL_SCAN_4(STREAMDSL_DETAIL_SCAN_4(STREAMDSL_DETAIL_SCAN_4(STREAMDSL_DETAIL_SCAN_4(__VA_ARGS__))))
#define STREAMDSL_DETAIL_SCAN_64(...) \
  STREAMDSL_DETAIL_SCAN_16(STREAMDSL_DETAIL_SCAN_16(STREAMDSL_DETAIL_SCAN_16(STREAMDSL_DETAIL_SCAN_16(__VA_ARGS__))))
#define STREAMDSL_DETAIL_PARENTHESES ()
#define STREAMDSL_DETAIL_NEXT_AGAIN() STREAMDSL_DETAIL_NEXT
#define STREAMDSL_DETAIL_NEXT(macro, T, name, ...) \
  macro(T, name) __VA_OPT__(STREAMDSL_DETAIL_NEXT_AGAIN STREAMDSL_DETAIL_PARENTHESES(macro, T, __VA_ARGS__))
#define STREAMDSL_DETAIL_EACH(macro, T, ...) STREAMDSL_DETAIL_SCAN_64(STREAMDSL_DETAIL_NEXT(macro, T, __VA_ARGS__, ))

#define STREAMDSL_DETAIL_MEMBER_TYPE(T, name) , decltype(T::name)
#define STREAMDSL_DETAIL_MEMBER_OFFSET(T, name) offsetof(T, name),
#define STREAMDSL_DETAIL_MEMBER_WRAPPED(T, name) StreamdslWrap<decltype(T::name)> name;
#define STREAMDSL_DETAIL_MEMBER_WRAPPED_AT(T, name) StreamdslWrap<decltype(T::name), offsetof(T, name)> name;
#define STREAMDSL_DETAIL_MEMBER_ADDRESS(T, name) &object.name,

/// Makes a struct an element type, and a Boost.Hana Struct. Use it at global scope, and list every member.
/// A semicolon after it is optional.
#define STREAMDSL_STRUCT(T, ...)                                                                                   \
  BOOST_HANA_ADAPT_STRUCT(T, __VA_ARGS__);                                                                         \
  static_assert(                                                                                                   \
      ::streamdsl::detail::check_struct<T STREAMDSL_DETAIL_EACH(STREAMDSL_DETAIL_MEMBER_TYPE, T, __VA_ARGS__)>()); \
  template <>                                                                                                      \
  struct streamdsl::detail::Reflection<::T> {                                                                      \
    static constexpr std::size_t offsets[] = {                                                                     \
        STREAMDSL_DETAIL_EACH(STREAMDSL_DETAIL_MEMBER_OFFSET, ::T, __VA_ARGS__)};                                  \
    static constexpr std::size_t count = std::extent_v<decltype(offsets)>;                                         \
    template <template <class> class StreamdslWrap>                                                                \
    struct Members {                                                                                               \
      STREAMDSL_DETAIL_EACH(STREAMDSL_DETAIL_MEMBER_WRAPPED, ::T, __VA_ARGS__)                                     \
    };                                                                                                             \
    template <template <class, std::size_t> class StreamdslWrap>                                                   \
    struct MembersAt {                                                                                             \
      STREAMDSL_DETAIL_EACH(STREAMDSL_DETAIL_MEMBER_WRAPPED_AT, ::T, __VA_ARGS__)                                  \
    };                                                                                                             \
    template <std::size_t I, class Object>                                                                         \
    static constexpr auto& get(Object& object) {                                                                   \
      return *::boost::hana::at_c<I>(::boost::hana::make_basic_tuple(                                              \
          STREAMDSL_DETAIL_EACH(STREAMDSL_DETAIL_MEMBER_ADDRESS, ::T, __VA_ARGS__) nullptr));                      \
    }                                                                                                              \
  };
