// Launches a kernel's derivative, given the kernel's own launch and where the twins of its arguments lie.
#pragma once

#include <cstring>
#include <span>

#include "streamdsl/autodiff/moves.hpp"
#include "streamdsl/autodiff/passes/turn_loop.hpp"
#include "streamdsl/backend/overlap.hpp"

namespace streamdsl::detail::derivative {

struct DerivedKernels {
  const KernelInfo* own = nullptr;
  // See turn_loop.hpp. Its loop has these bounds.
  const KernelInfo* turned = nullptr;
  Instruction begin{};
  Instruction end{};

  constexpr void add_turned(const KernelInfo& kernel, const Program& whole, Id loop) {
    turned = &kernel;
    begin = whole.code[whole.code[loop].operands[0]];
    end = whole.code[whole.code[loop].operands[1]];
  }

  // It is a uniform if neither kernel uses it.
  [[nodiscard]] Role role_of(int parameter) const {
    const Role role = own->program->resources[parameter].role;
    return role == Role::uniform && turned != nullptr ? turned->program->resources[parameter].role : role;
  }
};

class DerivativeLaunch {
 public:
  // `twins` has a region for each parameter, fitted as its argument is. That of a uniform is broadcast to the domain.
  STREAMDSL_DETAIL_COLD DerivativeLaunch(const Launch& primal, const DerivedKernels& derived, const Region* twins)
      : primal_(primal), derived_(derived), count_(primal.kernel->program->parameter_count), twins_(twins) {}

  [[nodiscard]] const Region& argument(int number) const {
    return number < count_ ? primal_.arguments[number] : twins_[number - count_];
  }
  [[nodiscard]] Role role(int number) const { return derived_.role_of(number); }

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
    if (derived_.turned != nullptr) {
      run_turned(backend);
    }
    const Program& program = *derived_.own->program;
    std::vector<Region> arguments = arguments_of(program);
    std::vector<Detour> detours;
    for (int number = count_; number < 2 * count_; ++number) {
      Region& own = arguments[static_cast<std::size_t>(number)];
      if (is_sum(number) && role(number) == Role::in_out && is_shared(number, arguments)) {
        detours.push_back({{own, program.resources[number]}, zeros(backend, own.element_size, own.extents)});
        own = detours.back().by.region;
      }
    }
    backend.launch({derived_.own, primal_.begin, primal_.extents, arguments.data(), site});
    for (const Detour& detour : detours) {
      add_into(backend, detour.to, {detour.by.region, detour.to.element});
    }
  }

 private:
  [[nodiscard]] STREAMDSL_DETAIL_COLD std::vector<Region> arguments_of(const Program& program) const {
    std::vector<Region> arguments;
    for (int number = 0; number < 2 * count_; ++number) {
      const Region& given = argument(number);
      const bool is_used =
          program.resources[number].role != Role::uniform || (given.element_size == 0 && given.address != 0);
      arguments.push_back(is_used ? given : Region{host_address(&unused_), 0, {}, {}});
    }
    return arguments;
  }

  [[nodiscard]] bool is_shared(int number, std::span<const Region> arguments) const {
    bool shared = is_broadcast(argument(number));
    for (int other = count_; other < 2 * count_; ++other) {
      const Region& region = arguments[static_cast<std::size_t>(other)];
      shared =
          shared || (other != number && is_sum(other) && region.element_size != 0 && overlap(argument(number), region));
    }
    return shared;
  }

  [[nodiscard]] STREAMDSL_DETAIL_COLD std::int64_t value_of(const Instruction& bound) const {
    auto value = from_bits<std::int32_t>(bound.bits);
    if (bound.op == Op::uniform) {
      const Field& field = primal_.kernel->program->resources[bound.resource].fields[bound.part];
      std::memcpy(&value, host_pointer<void>(argument(bound.resource).address + field.offset), sizeof value);
    }
    return bound.op == Op::extent ? argument(bound.resource).extents[bound.part] : value;
  }

  // It comes first, since the other kernel replaces the derivatives of an InOut.
  STREAMDSL_DETAIL_COLD void run_turned(Backend& backend) const {
    constexpr std::int64_t enough_instances = 1 << 20;
    constexpr std::int64_t least_share = 128;
    const std::int64_t trips = value_of(derived_.end) - value_of(derived_.begin);
    const std::int64_t count = primal_.extents[0];
    const TurnedDomain domain{static_cast<std::int32_t>(primal_.begin[0]), static_cast<std::int32_t>(count)};
    std::vector<Region> arguments = arguments_of(*derived_.turned->program);
    arguments.push_back({host_address(&domain), 0, {}, {}});
    if (trips > 0) {
      const std::int64_t shares = least(divide_up(enough_instances, trips), divide_up(count, least_share));
      backend.launch({derived_.turned, {2, {}}, {2, {shares, trips}}, arguments.data()});
    }
  }

  const Launch& primal_;
  const DerivedKernels& derived_;
  int count_;
  const Region* twins_;
  bool unused_ = false;
};

}  // namespace streamdsl::detail::derivative
