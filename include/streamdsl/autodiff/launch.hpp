// Launches a kernel's derivative, given the kernel's own launch and where the twins of its arguments lie.
#pragma once

#include "streamdsl/autodiff/moves.hpp"
#include "streamdsl/autodiff/passes/derive_kernel.hpp"
#include "streamdsl/backend/overlap.hpp"

namespace streamdsl::detail::derivative {

class DerivativeLaunch {
 public:
  // `twins` has a region for each parameter, fitted as its argument is. That of a uniform is broadcast to the domain.
  STREAMDSL_DETAIL_COLD DerivativeLaunch(const Launch& primal, const KernelInfo& derived, const Region* twins)
      : primal_(primal), derived_(derived), count_(primal.kernel->program->parameter_count), arguments_(2 * count_) {
    for (int number = 0; number < 2 * count_; ++number) {
      const Region& given = number < count_ ? primal.arguments[number] : twins[number - count_];
      const bool is_used = role(number) != Role::uniform || (given.element_size == 0 && given.address != 0);
      arguments_[number] = is_used ? given : Region{host_address(&unused_), 0, {}, {}};
    }
  }

  [[nodiscard]] const Region& argument(int number) const { return arguments_[number]; }
  [[nodiscard]] Role role(int number) const { return derived_.program->resources[number].role; }

  // Whether reverse mode only adds to this parameter.
  [[nodiscard]] bool is_sum(int number) const {
    return number >= count_ && is_written(role(number)) &&
           !is_written(primal_.kernel->program->resources[number - count_].role);
  }

  // An instance must have its element of a sum to itself. Where it has not, it gets a new one, which is added
  // afterwards.
  STREAMDSL_DETAIL_COLD void run(Backend& backend, const CallSite* site) {
    struct Detour {
      Typed to;
      Window by;
    };
    std::vector<Detour> detours;
    for (int number = count_; number < 2 * count_; ++number) {
      if (Region& own = arguments_[number]; is_sum(number) && role(number) == Role::in_out && is_shared(number)) {
        detours.push_back({{own, derived_.program->resources[number]}, zeros(backend, own.element_size, own.extents)});
        own = detours.back().by.region;
      }
    }
    backend.launch({&derived_, primal_.begin, primal_.extents, arguments_.data, site});
    for (const Detour& detour : detours) {
      add_into(backend, detour.to, {detour.by.region, detour.to.element});
    }
  }

 private:
  [[nodiscard]] bool is_shared(int number) const {
    bool shared = is_broadcast(arguments_[number]);
    for (int other = count_; other < 2 * count_; ++other) {
      shared = shared || (other != number && is_sum(other) && overlap(arguments_[number], arguments_[other]));
    }
    return shared;
  }

  const Launch& primal_;
  const KernelInfo& derived_;
  int count_;
  List<Region> arguments_;
  bool unused_ = false;
};

}  // namespace streamdsl::detail::derivative
