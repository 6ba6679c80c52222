// What a device offers to shaders. The defaults describe a current desktop GPU.
#pragma once

#include <cstdint>

#include "streamdsl/core/scalar.hpp"
#include "streamdsl/runtime/glsl/tuning.hpp"

namespace streamdsl::detail::glsl {

// Finds out whether GLSL's fma() rounds once in float or in double, and whether its conversions of half are IEEE's. The
// first question about a type runs a shader.
class Trials {
 public:
  virtual bool passes(Type type) = 0;

 protected:
  ~Trials() = default;
};

// The float operations that SPIR-V forbids the driver to rewrite. Unless an fma is marked, Mesa splits it, and may or
// may not join it again.
enum class Marks : std::uint8_t { none, operators, operators_and_fma };

// For tests: shaders act as they would on the worst driver that Vulkan allows. See shaders/loose.glsl.
struct Looseness {
  bool is_on = false;
  bool errs_high = false;
  bool fuses = false;
};

// The product of matrices that a subgroup does at once. Without one, its sides are 0.
struct MatrixUnit {
  std::uint32_t rows = 0;
  std::uint32_t columns = 0;
  std::uint32_t depth = 0;
};

// 64-bit integers and buffer device addresses are not listed: a device without them is not offered at all.
struct Target {
  bool float64 = true;
  bool storage8 = true;   // storageBuffer8BitAccess
  bool storage16 = true;  // storageBuffer16BitAccess
  bool buffer_atomics64 = true;
  bool shared_atomics64 = true;
  bool buffer_float32_add = false;  // These four are the atomic additions of VK_EXT_shader_atomic_float.
  bool buffer_float64_add = false;
  bool shared_float32_add = false;
  bool shared_float64_add = false;
  bool preserve_specials32 = true;  // shaderSignedZeroInfNanPreserveFloat32
  bool preserve_specials64 = true;
  MatrixUnit half_unit;
  MatrixUnit bfloat16_unit;
  MatrixUnit byte_unit;
  Marks marks = Marks::operators;
  Looseness looseness;
  Trials* trials = nullptr;       // With none, each is taken to pass.
  bool asks_for_nearest = false;  // Shaders choose their rounding, which is otherwise up to the driver.
  bool exact_division32 = false;  // Division and sqrt are known to round correctly.
  bool exact_division64 = true;
  bool close_reciprocals = true;              // A float's is known to be within 1 ULP, and exact for a power of two.
  bool becomes_metal = false;                 // SPIRV-Cross translates the shaders.
  bool cuts_loops = false;                    // The driver silently ends long loops, as lavapipe does.
  bool loads_idly = false;                    // It may load from an address in a branch that no thread takes.
  bool compiles_slowly = false;               // An unrolled tile takes it seconds, as it does lavapipe.
  bool misfolds = false;                      // Its optimiser changes results, as lavapipe's does. See conceal.hpp.
  bool misfolds_fragile = false;              // Likewise, but only in a few places.
  bool stalls = false;                        // Groups pretend to stall, so that tests reach the look-back's fallback.
  std::uint32_t subgroup_size = 32;           // 0 unless subgroups are full, and have ballots and shuffles.
  std::uint32_t subgroup_count = UINT32_MAX;  // The most in a group.
  std::uint32_t push_constant_bytes = 256;
  std::uint32_t shared_bytes = 49152;
  std::uint32_t group_size = 1024;  // The most invocations in a group, all on its first axis.
  std::uint32_t group_count = 65535;
  std::uint32_t private_array_length = UINT32_MAX;
  std::uint64_t narrow_span = std::uint64_t{1} << 32;  // Windows spanning more elements need 64-bit offsets.
  Tuning tuning;
};

inline bool passes_trial(const Target& target, Type type) {
  return target.trials == nullptr || target.trials->passes(type);
}

}  // namespace streamdsl::detail::glsl
