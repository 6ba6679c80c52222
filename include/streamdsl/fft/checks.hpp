// Checks a transform's axes, shapes, devices and overlaps, and hands it to the backend.
#pragma once

#include "streamdsl/backend/overlap.hpp"
#include "streamdsl/expr/call.hpp"
#include "streamdsl/fft/cpu_cells.hpp"

namespace streamdsl::detail {

// Bluestein's method pads to twice the length, and indices have 32 bits.
inline constexpr std::int64_t longest_transform = std::int64_t{1} << 30;

STREAMDSL_DETAIL_COLD inline Axes checked_axes(const Transform& transform, int rank) {
  Axes axes = transform.axes;
  for (int number = 0; number < axes.rank; ++number) {
    axes[number] = to_axis(transform.name, axes[number], rank);
    for (int earlier = 0; earlier < number; ++earlier) {
      if (axes[earlier] == axes[number]) {
        fail(ErrorCode::invalid_argument, {transform.name, ": ", to_text(transform.axes), " names axis ", axes[number],
                                           " twice; name each axis once"});
      }
    }
  }
  return axes;
}

STREAMDSL_DETAIL_ENTRY Axes transformed_shape(const Transform& transform, const Axes& in) {
  const Axes axes = checked_axes(transform, in.rank);
  Axes shape = in;
  std::int64_t& length = shape.values[axes[axes.rank - 1]];
  if (length != 0 && transform.to == Form::half_spectrum) {
    length = length / 2 + 1;
  } else if (length != 0 && transform.from == Form::half_spectrum) {
    length = most(1, 2 * (length - 1));
  }
  return shape;
}

STREAMDSL_DETAIL_COLD inline void check_shapes(const Transform& transform, const Axes& out, const Axes& in) {
  const Axes expected = transformed_shape(transform, in);
  const auto last = static_cast<int>(transform.axes[transform.axes.rank - 1]);
  Axes odd = expected;
  odd[last] = transform.from == Form::half_spectrum && in[last] != 0 ? 2 * in[last] - 1 : odd[last];
  if (out != expected && out != odd) {
    fail(ErrorCode::shape_mismatch,
         {transform.name, ": the output has the shape ", to_text(out), ", but an input of ", to_text(in), " needs ",
          to_text(expected), odd == expected ? "" : " or ", odd == expected ? "" : to_text(odd),
          "; give it that shape, or write out = sd::", transform.name, "(x)"});
  }
  for (int number = 0; number < transform.axes.rank; ++number) {
    const auto axis = static_cast<int>(transform.axes[number]);
    if (const std::int64_t length = most(in[axis], out[axis]); length > longest_transform) {
      fail(ErrorCode::out_of_range, {transform.name, ": axis ", axis, " has ", length,
                                     " points, but a transform takes at most 2^30; split the signal"});
    }
  }
}

STREAMDSL_DETAIL_ENTRY void run_transform(Transform transform, const Window& out, const Window& in,
                                          const cpu::TransformLoops& loops) {
  CallOf<0> call(transform.name);
  call.use_device(out.backend());
  call.use_device(in.backend());
  transform.axes = checked_axes(transform, in.region.extents.rank);
  check_shapes(transform, out.region.extents, in.region.extents);
  if (!out.region.is_same_as(in.region) && overlap(out.region, in.region)) {
    fail(ErrorCode::overlap, {transform.name,
                              ": the output overlaps the input, and is not the same elements; write to "
                              "another stream, or copy the input with sd::eval"});
  }
  if (out.region.size() != 0) {
    call.backend().run({transform.name, cpu::transform, STREAMDSL_DETAIL_GPU_METHOD(vulkan::transform), out,
                        Written(in, Use::reads), transform, loops});
  }
}

}  // namespace streamdsl::detail
