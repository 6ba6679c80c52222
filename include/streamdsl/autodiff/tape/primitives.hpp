// Finds the tape's rule for a primitive. One that has none is refused if it meets an active float.
#pragma once

#include <string_view>

#include "streamdsl/autodiff/tape/sorts.hpp"
#include "streamdsl/autodiff/tape/transforms.hpp"

namespace streamdsl::detail::derivative {

inline constexpr const char* host_remedy =
    "a value on the host has no derivative. Read it after the recording, keep it on the device with sd::sum_along or "
    "its "
    "kin, or pass sd::stop_gradient(x)";

STREAMDSL_DETAIL_COLD inline bool depends_on_watched(Recording& recording, const Primitive& primitive) {
  // Rows are fused only outside record. Their launch has the arguments of several kernels, and the code of none.
  bool found = std::string_view(primitive.name) == "fold_rows";
  for (const Primitive::Argument& argument : primitive.arguments) {
    const auto* const source = argument.as<Launch>();
    const auto* const written = argument.as<Written>();
    found = found || (source != nullptr && recording.derivation_of(*source) != nullptr) ||
            (written != nullptr && written->use != Use::replaces && recording.memories.is_active(written->region));
  }
  return found;
}

// Returns what is left to do once the primitive has run, if anything.
STREAMDSL_DETAIL_COLD inline std::function<void()> follow(Recording& recording, const Primitive& primitive) {
  const auto is_one_of = [name = std::string_view(primitive.name)](std::initializer_list<std::string_view> names) {
    return std::find(names.begin(), names.end(), name) != names.end();
  };
  // A sample serves only the trial of an operator.
  if (is_one_of({"sample"}) || !depends_on_watched(recording, primitive)) {
    visit_touches(primitive,
                  [&](const Region& region, Use use) { use == Use::replaces&& recording.overwrite(region); });
  } else if (primitive.first<Written>() == nullptr) {
    Recording::refuse("a call that reduces to the host", host_remedy);
  } else if (is_one_of({"reduce", "fold_axis"})) {
    follow_reduction(recording, primitive);
  } else if (is_one_of({"scan", "scan_rows", "scan_columns"})) {
    follow_scan(recording, primitive);
  } else if (is_one_of({"scatter"})) {
    follow_scatter(recording, primitive);
  } else if (is_one_of({"sort", "sort_by_key", "argsort", "sort_along", "sort_segments"})) {
    return follow_sort(recording, primitive);
  } else if (is_one_of({"matmul"})) {
    recording.add_step(DenseStep(recording, primitive));
  } else if (is_one_of({"sparse matmul"})) {
    follow_sparse_product(recording, primitive);
  } else if (is_one_of({"fft", "ifft", "rfft", "irfft"})) {
    recording.add_step(TransformStep(recording, primitive));
  } else {
    Recording::refuse(primitive.name,
                      "it has no derivative. Use a kernel, sd::scatter or sd::gather in its place, with any positions "
                      "found from sd::stop_gradient(x)");
  }
  return {};
}

}  // namespace streamdsl::detail::derivative
