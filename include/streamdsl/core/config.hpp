// Compiler requirements, and the attributes that the rest of the library uses.
#pragma once

#if __cplusplus < 202002L
#error "streamdsl needs C++20: compile with -std=c++20"
#endif

#include <type_traits>

#include "streamdsl/core/strict_maths.hpp"

// Marks set-up, code generation and error paths. Every user file compiles them, so they are compiled for size, once,
// and without the optimiser's dearer passes.
#if defined(__clang__)
#define STREAMDSL_DETAIL_COLD [[gnu::cold, gnu::noinline]]
#else
#define STREAMDSL_DETAIL_COLD                                                                                      \
  [[gnu::cold, gnu::noinline,                                                                                      \
    gnu::optimize("no-tree-pre,no-tree-fre,no-code-hoisting,no-tree-vrp,no-tree-pta,no-tree-dse,no-tree-reassoc,"  \
                  "no-tree-loop-optimize,no-tree-slp-vectorize,no-tree-dominator-opts,no-tree-tail-merge,"         \
                  "no-thread-jumps,no-store-merging,no-ipa-cp,no-ipa-sra,no-ipa-icf,no-ipa-modref,no-gcse,no-dse," \
                  "no-rerun-cse-after-loop,no-forward-propagate,no-move-loop-invariants,no-cprop-registers,"       \
                  "no-if-conversion,no-if-conversion2,no-peephole2,no-crossjumping,no-schedule-insns2,"            \
                  "no-expensive-optimizations,no-tree-ccp,no-tree-bit-ccp,no-tree-copy-prop,no-tree-sink,"         \
                  "no-tree-slsr,no-tree-phiprop,no-ssa-backprop,no-optimize-strlen")]]
#endif

// The same, for code that runs a few times in each launch: short enough for that not to show.
#define STREAMDSL_DETAIL_SMALL STREAMDSL_DETAIL_COLD

#define STREAMDSL_DETAIL_INLINE [[gnu::always_inline]] inline

// Marks a function whose use is a mistake, so that the compiler leads with the message. Inside a kernel use a
// static_assert instead: clang holds this message back until after the capture has failed.
#define STREAMDSL_DETAIL_REFUSE(message) __attribute__((unavailable("streamdsl: " message)))

// Keeps state single across shared libraries, even those built with hidden visibility.
#define STREAMDSL_DETAIL_EXPORT [[gnu::visibility("default")]]

namespace streamdsl::detail {

template <class...>
inline constexpr bool never = false;

// `T`, made to depend on a template's parameter. A class that a template names outright is instantiated where the
// template is parsed, and so in every user file.
template <class T, class Parameter>
using Dependent = std::conditional_t<never<Parameter>, void, T>;

}  // namespace streamdsl::detail
