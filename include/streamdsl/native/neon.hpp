// The intrinsics of 64-bit Arm.
#pragma once

#include "streamdsl/native/isa.hpp"

#if defined(__aarch64__) && defined(__ARM_NEON)

#include <arm_neon.h>

STREAMDSL_DETAIL_BEGIN_NATIVE
namespace streamdsl::detail::cpu {
inline namespace STREAMDSL_DETAIL_ISA {

struct Intrinsics {
  STREAMDSL_DETAIL_INLINE static unsigned lane_bits(Mask mask) {
    return static_cast<unsigned>(vaddvq_s32(mask & Mask{1, 2, 4, 8}));
  }

  STREAMDSL_DETAIL_INLINE static Native<float> sqrt(Native<float> a) { return vsqrtq_f32(a); }
  STREAMDSL_DETAIL_INLINE static Native<double> sqrt(Native<double> a) { return vsqrtq_f64(a); }

  STREAMDSL_DETAIL_INLINE static Native<float> fma(Native<float> a, Native<float> b, Native<float> c) {
    return vfmaq_f32(c, a, b);
  }
  STREAMDSL_DETAIL_INLINE static Native<double> fma(Native<double> a, Native<double> b, Native<double> c) {
    return vfmaq_f64(c, a, b);
  }

  template <Rounding Mode>
  STREAMDSL_DETAIL_INLINE static Native<float> round(Native<float> a) {
    return Mode == Rounding::down ? vrndmq_f32(a) : Mode == Rounding::up ? vrndpq_f32(a) : vrndq_f32(a);
  }
  template <Rounding Mode>
  STREAMDSL_DETAIL_INLINE static Native<double> round(Native<double> a) {
    return Mode == Rounding::down ? vrndmq_f64(a) : Mode == Rounding::up ? vrndpq_f64(a) : vrndq_f64(a);
  }

  STREAMDSL_DETAIL_INLINE static Native<float> from_halves(Shorts a) { return vcvt_f32_f16(vreinterpret_f16_u16(a)); }
  STREAMDSL_DETAIL_INLINE static Shorts to_halves(Native<float> a) { return vreinterpret_u16_f16(vcvt_f16_f32(a)); }

  // g++ 12 would take the general form of these through scalar registers.
  STREAMDSL_DETAIL_INLINE static Halves<double> widen(Native<float> a) {
    return {vcvt_f64_f32(vget_low_f32(a)), vcvt_high_f64_f32(a)};
  }
  STREAMDSL_DETAIL_INLINE static Halves<std::int64_t> widen(Native<std::int32_t> a) {
    return {vmovl_s32(vget_low_s32(a)), vmovl_high_s32(a)};
  }
  STREAMDSL_DETAIL_INLINE static Halves<std::uint64_t> widen(Native<std::uint32_t> a) {
    return {vmovl_u32(vget_low_u32(a)), vmovl_high_u32(a)};
  }

  // The general form multiplies 64-bit lanes, which NEON cannot.
  STREAMDSL_DETAIL_INLINE static Native<std::int32_t> multiply_high(Native<std::int32_t> a, Native<std::int32_t> b) {
    return vuzp2q_s32(vreinterpretq_s32_s64(vmull_s32(vget_low_s32(a), vget_low_s32(b))),
                      vreinterpretq_s32_s64(vmull_high_s32(a, b)));
  }
  STREAMDSL_DETAIL_INLINE static Native<std::uint32_t> multiply_high(Native<std::uint32_t> a, Native<std::uint32_t> b) {
    return vuzp2q_u32(vreinterpretq_u32_u64(vmull_u32(vget_low_u32(a), vget_low_u32(b))),
                      vreinterpretq_u32_u64(vmull_high_u32(a, b)));
  }
};

}  // namespace STREAMDSL_DETAIL_ISA
}  // namespace streamdsl::detail::cpu
STREAMDSL_DETAIL_END_NATIVE

#endif
