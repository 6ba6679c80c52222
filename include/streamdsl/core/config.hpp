// Compiler requirements, and the attributes that the rest of the library uses.
#pragma once

#if __cplusplus < 202002L
#error "streamdsl needs C++20: compile with -std=c++20"
#endif

// Marks set-up, code generation and error paths. Every user file compiles them, and compiling them for size, with
// no inlining, is several times quicker.
#define STREAMDSL_DETAIL_COLD [[gnu::cold, gnu::noinline]]

#define STREAMDSL_DETAIL_INLINE [[gnu::always_inline]] inline

// Marks a function whose use is a mistake, so that the compiler leads with the message.
#define STREAMDSL_DETAIL_REFUSE(message) __attribute__((unavailable("streamdsl: " message)))

// Keeps state single across shared libraries, even those built with hidden visibility.
#define STREAMDSL_DETAIL_EXPORT [[gnu::visibility("default")]]

namespace streamdsl::detail {

template <class...>
inline constexpr bool never = false;

}  // namespace streamdsl::detail
