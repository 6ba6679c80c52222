// A Fourier transform of a stream, as the backends see it.
#pragma once

#include "streamdsl/backend/primitive.hpp"

namespace streamdsl::detail {

// How a line's points lie in memory. Half a spectrum has those up to the middle, and the rest are their conjugates. A
// chirp lies nowhere: it is the filter of Bluestein's method.
enum class Form : std::uint8_t { complex, real, half_spectrum, chirp };

struct Transform {
  const char* name;
  Type part;
  bool is_inverse;
  Form from;
  Form to;
  Axes axes;  // Half a spectrum is cut on the last of these.
};

namespace cpu {
struct TransformLoops;
void transform(Backend& backend, const Written& out, const Written& in, const Transform& transform,
               const TransformLoops& loops);
}  // namespace cpu

namespace vulkan {
void transform(Runtime& runtime, const Written& out, const Written& in, const Transform& transform,
               const cpu::TransformLoops& loops);
}  // namespace vulkan

// The shape of the result. For irfft that has an even length.
Axes transformed_shape(const Transform& transform, const Axes& in);

void run_transform(Transform transform, const Window& out, const Window& in, const cpu::TransformLoops& loops);

}  // namespace streamdsl::detail
