// Makes a window on part of another, with the checks that views promise.
#pragma once

#include "streamdsl/backend/window.hpp"
#include "streamdsl/core/axes.hpp"

namespace streamdsl::detail {

STREAMDSL_DETAIL_COLD inline Window box_of(const Window& whole, const Axes& begin, const Axes& end) {
  Axes extents = end;
  for (int axis = 0; axis < end.rank; ++axis) {
    if (begin[axis] < 0 || begin[axis] > end[axis] || end[axis] > whole.region.extents[axis]) {
      fail(ErrorCode::out_of_range,
           {"domain: the box from ", to_text(begin), " to ", to_text(end), " is not within the shape ",
            to_text(whole.region.extents), "; keep 0 <= begin <= end <= extent on each axis"});
    }
    extents[axis] -= begin[axis];
  }
  return {whole.buffer, whole.region.box(begin, extents)};
}

STREAMDSL_DETAIL_COLD inline Window slice_of(const char* call, const Window& whole, std::int64_t axis,
                                             std::int64_t index) {
  const Region& region = whole.region;
  const int dropped = to_axis(call, axis, region.extents.rank);
  if (index < 0 || index >= region.extents[dropped]) {
    fail(ErrorCode::out_of_range, {call, ": the index ", index, " is outside axis ", axis, " of the shape ",
                                   to_text(region.extents), "; keep it at least 0 and below the extent"});
  }
  Axes corner = Axes::filled(region.extents.rank, 0);
  corner[dropped] = index;
  Region part{region.box(corner, region.extents).address, region.element_size, {region.extents.rank - 1, {}}, {}};
  for (int kept = 0; kept < part.extents.rank; ++kept) {
    part.extents[kept] = region.extents[kept < dropped ? kept : kept + 1];
    part.strides[kept] = region.strides[kept < dropped ? kept : kept + 1];
  }
  return {whole.buffer, part};
}

STREAMDSL_DETAIL_COLD inline Window permute(const Window& whole, const Axes& named) {
  return {whole.buffer, whole.region.permuted(to_permutation(named))};
}

STREAMDSL_DETAIL_COLD inline Window reverse_axis(const Window& whole, std::int64_t named) {
  const int axis = to_axis("reversed", named, whole.region.extents.rank);
  Axes corner = Axes::filled(whole.region.extents.rank, 0);
  corner[axis] = whole.region.extents[axis] - 1;
  Window part{whole.buffer, whole.region.box(corner, whole.region.extents)};
  part.region.strides[axis] *= part.region.size() != 0 ? -1 : 1;
  return part;
}

STREAMDSL_DETAIL_COLD inline Window thin_axis(const Window& whole, std::int64_t named, std::int64_t step) {
  const int axis = to_axis("strided", named, whole.region.extents.rank);
  Window part = whole;
  part.region.extents[axis] = strided_extent(whole.region.extents[axis], step);
  // A step that is never taken may be so long that the product would overflow.
  part.region.strides[axis] *= part.region.extents[axis] > 1 && part.region.size() != 0 ? step : 1;
  return part;
}

STREAMDSL_DETAIL_COLD inline Window add_axis(const Window& whole, std::int64_t named) {
  Window part = whole;
  Region& region = part.region;
  const int added = to_axis("unsqueezed", named, ++region.extents.rank);
  for (int axis = region.extents.rank - 1; axis > added; --axis) {
    region.extents[axis] = region.extents[axis - 1];
    region.strides[axis] = region.strides[axis - 1];
  }
  region.extents[added] = 1;
  region.strides[added] = 1;
  return part;
}

STREAMDSL_DETAIL_COLD inline Window element_of(const Window& whole, const Axes& position) {
  for (int axis = 0; axis < position.rank; ++axis) {
    if (position[axis] < 0 || position[axis] >= whole.region.extents[axis]) {
      fail(ErrorCode::out_of_range, {"read: the index ", to_text(position), " is outside the shape ",
                                     to_text(whole.region.extents), "; keep it at least 0 and below each extent"});
    }
  }
  return {whole.buffer, whole.region.box(position, Axes::filled(position.rank, 1))};
}

STREAMDSL_DETAIL_COLD inline Window reshape(const char* call, const Window& whole, const Axes& extents) {
  const Region& region = whole.region;
  if (extents.product() != region.size()) {
    fail(ErrorCode::shape_mismatch, {call, ": the shape ", to_text(extents), " does not hold the ", region.size(),
                                     " elements of ", to_text(region.extents), "; choose one of the same size"});
  }
  if (!region.is_contiguous()) {
    fail(ErrorCode::invalid_argument,
         {call, ": this view of shape ", to_text(region.extents),
          " has gaps between its elements, or reorders them; copy it first with sd::eval(view)"});
  }
  if (extents[0] > max_extent) {
    fail(ErrorCode::invalid_argument,
         {call, ": ", extents[0], " elements do not fit on one axis; use reshaped(shape)"});
  }
  return {whole.buffer, Region::dense(region.address, region.element_size, extents)};
}

}  // namespace streamdsl::detail
