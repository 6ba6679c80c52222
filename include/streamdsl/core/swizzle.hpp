// Gives a vector type its swizzles, xx() to wwww().
#pragma once

namespace streamdsl::detail {

// Specialised beside each family of vectors, as `template <int... Component> static auto pick(const Vector&)`.
template <class Vector>
struct Swizzler;

// The preprocessor does not recurse, so each length has its own macro.
// clang-format off
#define STREAMDSL_DETAIL_SWIZZLE(name, ...) \
  constexpr auto name() const { return Swizzler<Vector>::template pick<__VA_ARGS__>(static_cast<const Vector&>(*this)); }
#define STREAMDSL_DETAIL_SWIZZLE_3(name, ...) STREAMDSL_DETAIL_SWIZZLE(name, __VA_ARGS__) \
  STREAMDSL_DETAIL_SWIZZLE(name##x, __VA_ARGS__, 0) STREAMDSL_DETAIL_SWIZZLE(name##y, __VA_ARGS__, 1) \
  STREAMDSL_DETAIL_SWIZZLE(name##z, __VA_ARGS__, 2) STREAMDSL_DETAIL_SWIZZLE(name##w, __VA_ARGS__, 3)
#define STREAMDSL_DETAIL_SWIZZLE_2(name, ...) STREAMDSL_DETAIL_SWIZZLE(name, __VA_ARGS__) \
  STREAMDSL_DETAIL_SWIZZLE_3(name##x, __VA_ARGS__, 0) STREAMDSL_DETAIL_SWIZZLE_3(name##y, __VA_ARGS__, 1) \
  STREAMDSL_DETAIL_SWIZZLE_3(name##z, __VA_ARGS__, 2) STREAMDSL_DETAIL_SWIZZLE_3(name##w, __VA_ARGS__, 3)
#define STREAMDSL_DETAIL_SWIZZLE_1(name, first) \
  STREAMDSL_DETAIL_SWIZZLE_2(name##x, first, 0) STREAMDSL_DETAIL_SWIZZLE_2(name##y, first, 1) \
  STREAMDSL_DETAIL_SWIZZLE_2(name##z, first, 2) STREAMDSL_DETAIL_SWIZZLE_2(name##w, first, 3)

template <class Vector>
struct Swizzles {
  STREAMDSL_DETAIL_SWIZZLE_1(x, 0)
  STREAMDSL_DETAIL_SWIZZLE_1(y, 1)
  STREAMDSL_DETAIL_SWIZZLE_1(z, 2)
  STREAMDSL_DETAIL_SWIZZLE_1(w, 3)
};
// clang-format on

#undef STREAMDSL_DETAIL_SWIZZLE
#undef STREAMDSL_DETAIL_SWIZZLE_1
#undef STREAMDSL_DETAIL_SWIZZLE_2
#undef STREAMDSL_DETAIL_SWIZZLE_3

}  // namespace streamdsl::detail
