// The few operations that the compiler's vector types lack, as members of `Intrinsics`.
//
// Every instruction set has `lane_bits`, which gives a bit for each lane that is set. It declares another member only
// where the instruction exists, and callers have a general form for the rest. They take `Intrinsics` as a template's
// parameter, so that a missing member is a failed requirement, not an error.
#pragma once

#include "streamdsl/native/neon.hpp"
#include "streamdsl/native/x86.hpp"

#if !defined(__SSE2__) && !(defined(__aarch64__) && defined(__ARM_NEON))

STREAMDSL_DETAIL_BEGIN_NATIVE
namespace streamdsl::detail::cpu {
inline namespace STREAMDSL_DETAIL_ISA {

struct Intrinsics {
  STREAMDSL_DETAIL_INLINE static unsigned lane_bits(Mask mask) {
    return static_cast<unsigned>((mask[0] & 1) | (mask[1] & 2) | (mask[2] & 4) | (mask[3] & 8));
  }
};

}  // namespace STREAMDSL_DETAIL_ISA
}  // namespace streamdsl::detail::cpu
STREAMDSL_DETAIL_END_NATIVE

#endif
