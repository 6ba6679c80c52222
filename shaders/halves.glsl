// The two-byte floats, which a shader holds as bits in the low half of a uint. The results are those of core/half.hpp.
//
// Vulkan lets packHalf2x16 round either way, and lets it and unpackHalf2x16 flush subnormals. So they serve only a
// driver that passes the trial, and never for a NaN.

//@ bf16 any
float sd_from_bf16(uint bits) { return uintBitsToFloat(bits << 16); }

uint sd_to_bf16(float value) {
  const uint bits = floatBitsToUint(value);
  return (bits << 1 > 0xff000000u ? bits | 0x400000u : bits + 0x7fffu + (bits >> 16 & 1u)) >> 16;
}

//@ f16_by_hand any
// Neither takes a NaN. The one float operation is exact, and meets no denormal.
float sd_unpack(uint bits) {
  const uint size = bits & 0x7fffu;
  const uint small = floatBitsToUint(float(size) * uintBitsToFloat(0x33800000u));
  const uint large = size == 0x7c00u ? 0x7f800000u : (size << 13) + 0x38000000u;
  return uintBitsToFloat((bits & 0x8000u) << 16 | (size < 0x400u ? small : large));
}

uint sd_pack(float value) {
  const uint bits = floatBitsToUint(value);
  const uint size = clamp(bits & 0x7fffffffu, 0x33000000u, 0x47800000u);
  const uint exponent = min(size >> 23, 113u);
  const uint digits = size - ((exponent - 1u) << 23);
  const uint dropped = 126u - exponent;
  return (bits >> 16 & 0x8000u) | (digits + (1u << (dropped - 1u)) - 1u + (digits >> dropped & 1u)) >> dropped;
}

//@ f16_by_driver any
// NVIDIA 580 drops the rounding of a float that it sees come back, so the bits take a zero that only the host knows.
// It is not the zero of conceal.hpp, whose value a test such as `(x | zero) == 0` gives away.
float sd_unpack(uint bits) { return unpackHalf2x16(bits | gl_NumWorkGroups.z - 1u).x; }
uint sd_pack(float value) { return packHalf2x16(vec2(value, 0.0)); }

//@ f16 any
float sd_from_f16(uint bits) {
  const uint nan = uint(int(bits << 16) >> 3) | 0x7fc00000u;
  return uintBitsToFloat(bits << 17 > 0xf8000000u ? nan : floatBitsToUint(sd_unpack(bits)));
}

uint sd_to_f16(float value) {
  const uint bits = floatBitsToUint(value);
  const uint number = sd_pack(value);
  return bits << 1 > 0xff000000u ? (bits >> 16 & 0x8000u) | (bits >> 13 & 0x3ffu) | 0x7e00u : number;
}

//@ within_words any
// For a device without 16-bit storage. Memory comes in whole, aligned words, so the word around two bytes lies within it.
layout(buffer_reference, std430, buffer_reference_align = 4) coherent buffer WordAround { uint value; };

uint sd_load_two_bytes(uint64_t address) {
  return WordAround(address & ~3ul).value >> 8u * (uint(address) & 2u) & 0xffffu;
}

void sd_store_two_bytes(uint64_t address, uint bits) {
  WordAround word = WordAround(address & ~3ul);
  for (uint seen = word.value, before = ~seen; seen != before;) {
    before = seen;
    seen = atomicCompSwap(word.value, before, bitfieldInsert(before, bits, 8 * int(uint(address) & 2u), 16));
  }
}
