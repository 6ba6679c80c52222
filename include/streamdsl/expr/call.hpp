// Gathers the arguments of one launch.
#pragma once

#include <cstring>

#include "streamdsl/backend/device.hpp"
#include "streamdsl/backend/launch.hpp"
#include "streamdsl/backend/owner.hpp"

namespace streamdsl::detail {

// Whether an elementwise output may be the very elements of an input.
enum class InPlace { allowed, refused };

class Call;

// The reductions along an axis that binding has met. None has run yet. algorithm/along/ fills in these functions, which
// are not virtual so that a file with no such reduction compiles none of them.
struct Reductions {
  // Computes them all, and points the call's parameters at their results. If they can take `kernel` along, they run it
  // too, and the answer is true.
  bool (*compute)(Call& call, const KernelInfo* kernel, const Axes& begin, const Axes& end);
  void (*release)(Call& call);
};

class Call {
 public:
  // What the next parameters are called in messages: a kernel's argument number, or 0 in an expression.
  int argument = 0;
  CallSite site;
  Reductions* reductions = nullptr;

  Call(const Call&) = delete;
  Call& operator=(const Call&) = delete;

  [[nodiscard]] const char* name() const { return site.name; }
  [[nodiscard]] Region* regions() const { return regions_; }

  void use_device(Backend* backend);

  Backend& backend();
  // Null until an argument has a device.
  [[nodiscard]] Backend* device() const { return backend_; }

  STREAMDSL_DETAIL_COLD void add(const Window& window) {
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
  void broadcast(Axes& shape, const Axes& operand) const;

  // An elementwise argument must have the domain's shape, or only reach `end` when `over` chose the domain.
  void check_shape(int number, const Axes& shape, bool written, const Axes& end, bool chosen) const;

  void check_host_values(const KernelInfo& kernel) const {
    if (kernel.check_host_values != nullptr) {
      kernel.check_host_values(site.name, *kernel.program, regions_);
    }
  }

  // Returns whether they have also run the kernel, which may be null.
  bool compute_reductions(const KernelInfo* kernel, const Axes& begin, const Axes& end) {
    return reductions != nullptr && reductions->compute(*this, kernel, begin, end);
  }

  // Fits the elementwise arguments, whose shapes have been checked, to the domain.
  Launch prepare(const KernelInfo& kernel, const Axes& begin, const Axes& end);

  void run(const KernelInfo& kernel, const Axes& begin, const Axes& end);

  // Returns whether something is written in place.
  bool check_overlaps(const ir::Program& program, InPlace rule = InPlace::allowed) const;

 protected:
  Call(const char* name, Region* regions, int* origins)
      : site{name, {}, origins}, regions_(regions), origins_(origins) {}
  ~Call() {
    if (reductions != nullptr) {
      reductions->release(*this);
    }
  }

 private:
  // Thins a launch out to the site's steps.
  void take_steps(Launch& launch);

  Region& next() {
    origins_[count_] = argument;
    return regions_[count_++];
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

// With an owner, the destination is a whole stream, which takes the expression's shape once the kernel is on its way.
// Otherwise the expression is broadcast to the shape that the destination has.
void run_assignment(Call& call, const KernelInfo& kernel, const Window& destination, const Axes& shape,
                    Owning<Window>* owner);

}  // namespace streamdsl::detail

#if STREAMDSL_DETAIL_HAS_RUNTIME
#include "streamdsl/expr/call_checks.hpp"
#endif
