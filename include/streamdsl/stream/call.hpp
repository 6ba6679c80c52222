// Gathers the arguments of one launch, and checks their devices, shapes and overlaps before anything runs.
#pragma once

#include <cstdint>
#include <cstring>
#include <string>

#include "streamdsl/backend/launch.hpp"
#include "streamdsl/backend/overlap.hpp"
#include "streamdsl/backend/window.hpp"
#include "streamdsl/stream/device.hpp"

namespace streamdsl::detail {

class Call {
 public:
  // What the next parameters are called in messages: a kernel's argument number, or 0 in an expression.
  int argument = 0;
  CallSite site;

  Call(const Call&) = delete;
  Call& operator=(const Call&) = delete;

  [[nodiscard]] const char* name() const { return site.name; }
  [[nodiscard]] Region* regions() const { return regions_; }

  STREAMDSL_DETAIL_SMALL void use_device(Backend* backend) {
    if (backend_ != nullptr && backend != nullptr && backend != backend_) {
      fail(ErrorCode::device_mismatch, {site.name, ": ", describe(argument), " is on ", backend->id,
                                        ", but another stream is on ", backend_->id, "; move one with to(device)"});
    }
    backend_ = backend != nullptr ? backend : backend_;
  }

  STREAMDSL_DETAIL_SMALL Backend& backend() {
    backend_ = backend_ != nullptr ? backend_ : &backend_of(default_device());
    return *backend_;
  }

  STREAMDSL_DETAIL_SMALL void add(const Window& window) {
    use_device(window.backend());
    next() = window.region;
  }

  // A parameter with nothing behind it, such as the output of an algorithm's source.
  void skip() { next() = {}; }

  // The value must outlive the call.
  void add_uniform(const void* value) { next() = {host_address(value), 0, {}, {}}; }

  // Returns the first of `count` parameters that set_copy will fill in.
  int reserve(int count) {
    for (int added = 0; added < count; ++added) {
      skip();
    }
    return count_ - count;
  }

  // Keeps a copy of a small value, in the strides that a uniform has no use for.
  template <class T>
  void set_copy(int number, const T& value) {
    static_assert(sizeof value <= sizeof(Region::strides));
    regions_[number].address = host_address(regions_[number].strides);
    std::memcpy(regions_[number].strides, &value, sizeof value);
  }

  template <class T>
  void add_copy(const T& value) {
    set_copy(reserve(1), value);
  }

  // Joins an operand's shape into that of its expression, which has rank 0 to begin with.
  STREAMDSL_DETAIL_SMALL void broadcast(Axes& shape, const Axes& operand) const {
    const Axes& lower = shape.rank < operand.rank ? shape : operand;
    Axes joined = shape.rank < operand.rank ? operand : shape;
    bool agree = shape.rank == operand.rank || lower.product() == 1;
    for (int axis = 0; shape.rank == operand.rank && axis < shape.rank; ++axis) {
      agree = agree && (shape[axis] == operand[axis] || shape[axis] == 1 || operand[axis] == 1);
      joined[axis] = shape[axis] == 1 ? operand[axis] : shape[axis];
    }
    if (!agree) {
      fail(ErrorCode::shape_mismatch, {site.name, ": the shapes ", to_text(shape), " and ", to_text(operand),
                                       " meet in one expression", shape_remedy});
    }
    shape = joined;
  }

  // An elementwise argument must have the domain's shape, or only reach `end` when `over` chose the domain.
  STREAMDSL_DETAIL_SMALL void check_shape(int number, const Axes& shape, bool written, const Axes& end,
                                          bool chosen) const {
    bool fits = shape.rank == end.rank;
    for (int axis = 0; fits && axis < end.rank; ++axis) {
      fits = shape[axis] == end[axis] || (chosen && shape[axis] > end[axis]) || (!written && shape[axis] == 1);
    }
    if (!fits && (written || shape.product() != 1)) {
      fail(ErrorCode::shape_mismatch, {site.name, ": ", describe(number), " has the shape ", to_text(shape),
                                       chosen        ? ", but the domain ends at "
                                       : number == 0 ? ", but the destination has "
                                                     : ", but the domain has ",
                                       to_text(end),
                                       chosen    ? "; keep the domain within every elementwise argument"
                                       : written ? "; give all outputs one shape"
                                                 : shape_remedy});
    }
  }

  // Fits the elementwise arguments, whose shapes have been checked, to the domain.
  STREAMDSL_DETAIL_SMALL Launch prepare(const KernelInfo& kernel, const Axes& begin, const Axes& end) {
    Launch launch{&kernel, begin, end, regions_, &site};
    for (int axis = 0; axis < end.rank; ++axis) {
      launch.extents[axis] -= begin[axis];
    }
    for (int number = 0; number < count_; ++number) {
      Region& region = regions_[number];
      if (is_elementwise(kernel.program->resources[number].role) && region.element_size != 0) {
        for (int axis = 0; axis < max_rank; ++axis) {
          region.strides[axis] =
              region.extents.rank != end.rank || region.extents[axis] == 1 ? 0 : region.strides[axis];
        }
        region.extents = end;
        region = region.box(begin, launch.extents);
      }
    }
    return launch;
  }

  STREAMDSL_DETAIL_SMALL void run(const KernelInfo& kernel, const Axes& begin, const Axes& end) {
    const Launch launch = prepare(kernel, begin, end);
    if (launch.extents.product() != 0) {
      check_overlaps(*kernel.program);
      backend().launch(launch);
    }
  }

  void check_overlaps(const ir::Program& program) const {
    for (int writer = 0; writer < count_; ++writer) {
      const ir::Role writes = program.resources[writer].role;
      for (int other = 0; is_written(writes) && other < count_; ++other) {
        const ir::Role role = program.resources[other].role;
        const bool in_place =
            role == ir::Role::input && is_elementwise(writes) && regions_[writer].is_same_as(regions_[other]);
        if (other != writer && role != ir::Role::uniform && !in_place && overlap(regions_[writer], regions_[other])) {
          fail(ErrorCode::overlap,
               {site.name, ": ", origins_[writer] == 0 ? "the destination" : describe(origins_[writer]),
                " is written, and overlaps ", describe(origins_[other]), " (their shapes are ",
                to_text(regions_[writer].extents), " and ", to_text(regions_[other].extents),
                "); write to another stream, or copy the input with sd::eval"});
        }
      }
    }
  }

 protected:
  Call(const char* name, Region* regions, int* origins)
      : site{name, {}, origins}, regions_(regions), origins_(origins) {}
  ~Call() = default;

 private:
  static constexpr const char* shape_remedy =
      "; the ranks must be equal and each extent equal or 1, or else use sd::resized";

  Region& next() {
    origins_[count_] = argument;
    return regions_[count_++];
  }

  STREAMDSL_DETAIL_COLD static std::string describe(int number) {
    return number == 0 ? "an operand" : concat({"argument ", number});
  }

  Region* regions_;
  int* origins_;
  int count_ = 0;
  Backend* backend_ = nullptr;
};

// A call with room for its parameters.
template <int Count>
class CallOf : public Call {
 public:
  explicit CallOf(const char* call_name) : Call(call_name, region_storage_, origin_storage_) {}

 private:
  Region region_storage_[Count + 1];
  int origin_storage_[Count + 1] = {};
};

}  // namespace streamdsl::detail
