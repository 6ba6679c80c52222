// Checks the devices, shapes and overlaps of a launch's arguments before anything runs.
#pragma once

#include "streamdsl/backend/overlap.hpp"
#include "streamdsl/expr/call.hpp"
#include "streamdsl/expr/stretched.hpp"

namespace streamdsl::detail {

inline constexpr const char* shape_remedy =
    "; counting from the last axis, each extent must be equal or 1, or else use unsqueezed(axis) or sd::resized";

STREAMDSL_DETAIL_COLD inline std::string describe_argument(int number) {
  return number == 0 ? "an operand" : concat({"argument ", number});
}

STREAMDSL_DETAIL_ENTRY void Call::use_device(Backend* backend) {
  if (backend_ != nullptr && backend != nullptr && backend != backend_) {
    fail(ErrorCode::device_mismatch,
         {site.name, ": ", describe_argument(argument), " is on ", backend->id, ", but another stream is on ",
          backend_->id,
          backend->id != backend_->id
              ? "; move one with to(device)"
              : " in another copy of streamdsl; build all shared libraries with one version and the same settings"});
  }
  backend_ = backend != nullptr ? backend : backend_;
}

STREAMDSL_DETAIL_ENTRY Backend& Call::backend() {
  backend_ = backend_ != nullptr ? backend_ : &backend_of(default_device());
  return *backend_;
}

STREAMDSL_DETAIL_ENTRY void Call::broadcast(Axes& shape, const Axes& operand) const {
  const Axes& lower = shape.rank < operand.rank ? shape : operand;
  Axes joined = shape.rank < operand.rank ? operand : shape;
  bool agree = true;
  for (int axis = 0; axis < lower.rank; ++axis) {
    std::int64_t& extent = joined[axis + joined.rank - lower.rank];
    agree = agree && (extent == lower[axis] || extent == 1 || lower[axis] == 1);
    extent = extent == 1 ? lower[axis] : extent;
  }
  if (!agree) {
    fail(ErrorCode::shape_mismatch, {site.name, ": the shapes ", to_text(shape), " and ", to_text(operand),
                                     " meet in one expression", shape_remedy});
  }
  shape = joined;
}

STREAMDSL_DETAIL_ENTRY void Call::check_shape(int number, const Axes& shape, bool written, const Axes& end,
                                              bool chosen) const {
  bool fits = written ? shape.rank == end.rank : shape.rank <= end.rank;
  for (int axis = 0; fits && axis < shape.rank; ++axis) {
    const std::int64_t wanted = end[axis + end.rank - shape.rank];
    fits = shape[axis] == wanted || (chosen && shape[axis] > wanted) || (!written && shape[axis] == 1);
  }
  if (!fits && (written || shape.product() != 1)) {
    fail(ErrorCode::shape_mismatch, {site.name, ": ", describe_argument(number), " has the shape ", to_text(shape),
                                     chosen        ? ", but the domain ends at "
                                     : number == 0 ? ", but the destination has "
                                                   : ", but the domain has ",
                                     to_text(end),
                                     chosen                  ? "; keep the domain within every elementwise argument"
                                     : written               ? "; give all outputs one shape"
                                     : shape.rank > end.rank ? "; drop an axis with slice or reshaped"
                                                             : shape_remedy});
  }
}

STREAMDSL_DETAIL_ENTRY Launch Call::prepare(const KernelInfo& kernel, const Axes& begin, const Axes& end) {
  compute_reductions(nullptr, begin, end);
  check_host_values(kernel);
  // No work names an empty stream, but a graph must notice if it gets elements before a run.
  Recorder* const recorder = current_recorder();
  for (int number = 0; recorder != nullptr && number < count_; ++number) {
    if (const Region& region = regions_[number]; region.element_size != 0 && region.size() == 0) {
      region.address != 0 ? recorder->keep(region.address) : refuse_missing_storage("record");
    }
  }
  Launch launch{&kernel, begin, end, regions_, &site};
  for (int axis = 0; axis < end.rank; ++axis) {
    launch.extents[axis] -= begin[axis];
  }
  for (int number = 0; number < count_; ++number) {
    Region& region = regions_[number];
    if (is_elementwise(kernel.program->resources[number].role) && region.element_size != 0) {
      region = stretched(region, end).box(begin, launch.extents);
    }
  }
  if (site.steps.rank != 0) {
    take_steps(launch);
  }
  return launch;
}

// Indices wrap, so a shift that does too is right for every index that fits.
STREAMDSL_DETAIL_ENTRY void Call::take_steps(Launch& launch) {
  const ir::Program& program = *launch.kernel->program;
  std::int32_t steps[max_rank] = {};
  std::int32_t shifts[max_rank] = {};
  for (int axis = 0; axis < launch.extents.rank; ++axis) {
    const std::int64_t step = site.steps[axis];
    const std::int64_t count = launch.extents[axis] = divide_up(launch.extents[axis], step);
    if (program.group.rank != 0 &&
        launch.begin[axis] + (round_up(count, program.group[axis]) - 1) * step > max_extent) {
      fail(ErrorCode::out_of_range,
           {"over: with the step ", to_text(site.steps),
            ", the spare instances of the last group would have indices of 2^31 or more; use a "
            "smaller step or a smaller Group"});
    }
    steps[axis] = static_cast<std::int32_t>(step);
    shifts[axis] = static_cast<std::int32_t>(launch.begin[axis] * (1 - step));
    for (int number = 0; number < count_; ++number) {
      if (Region& region = regions_[number];
          is_elementwise(program.resources[number].role) && region.element_size != 0) {
        region.extents[axis] = count;
        region.strides[axis] *= count > 1 ? step : 1;
      }
    }
  }
  add_copy(steps);
  add_copy(shifts);
}

STREAMDSL_DETAIL_ENTRY void Call::run(const KernelInfo& kernel, const Axes& begin, const Axes& end) {
  if (compute_reductions(&kernel, begin, end)) {
    return;
  }
  const Launch launch = prepare(kernel, begin, end);
  if (launch.extents.product() != 0) {
    check_overlaps(*kernel.program);
    backend().launch(launch);
  }
}

STREAMDSL_DETAIL_ENTRY bool Call::check_overlaps(const ir::Program& program, InPlace rule) const {
  bool any_in_place = false;
  for (int writer = 0; writer < count_; ++writer) {
    const ir::Role writes = program.resources[writer].role;
    for (int other = 0; is_written(writes) && other < count_; ++other) {
      const ir::Role role = program.resources[other].role;
      const bool in_place = rule == InPlace::allowed && role == ir::Role::input && is_elementwise(writes) &&
                            regions_[writer].is_same_as(regions_[other]);
      any_in_place = any_in_place || in_place;
      if (other != writer && role != ir::Role::uniform && !in_place && overlap(regions_[writer], regions_[other])) {
        fail(ErrorCode::overlap,
             {site.name, ": ", origins_[writer] == 0 ? "the destination" : describe_argument(origins_[writer]),
              " is written, and overlaps ", describe_argument(origins_[other]), " (their shapes are ",
              to_text(regions_[writer].extents), " and ", to_text(own_extents(regions_[other])),
              "); write to another stream, or copy the input with sd::eval"});
      }
    }
  }
  return any_in_place;
}

// New storage would make it work, but a program is not to fail only once its matrix is square.
STREAMDSL_DETAIL_COLD inline void refuse_own_transpose(Call& call, const Region& destination) {
  for (int number = 1; number < call.reserve(0); ++number) {
    const Region& region = call.regions()[number];
    if (region.element_size != 0 && region.is_permuted() && overlap(destination, region)) {
      fail(ErrorCode::overlap, {call.name(),
                                ": the destination is written, and overlaps a transposed view of it; write to another "
                                "stream, or copy the view with sd::eval"});
    }
  }
}

STREAMDSL_DETAIL_ENTRY void run_assignment(Call& call, const KernelInfo& kernel, const Window& destination,
                                           const Axes& shape, Owning<Window>* owner) {
  Window fresh;
  const Axes& present = destination.region.extents;
  if (owner != nullptr && shape.rank == present.rank && (shape != present || !destination.buffer)) {
    refuse_own_transpose(call, destination.region);
    fresh = allocate_window(call.backend(), destination.region.element_size, shape);
    call.regions()[0] = fresh.region;
  } else if (!destination.buffer) {
    refuse_missing_storage(call.name());
  }
  const Axes end = call.regions()[0].extents;
  call.check_shape(0, shape, false, end, false);
  call.run(kernel, Axes::filled(end.rank, 0), end);
  if (fresh.buffer) {
    *owner = std::move(fresh);
  }
}

}  // namespace streamdsl::detail
