// Launches a kernel's derivative, given the kernel's own launch and where the twins of its arguments lie.
#pragma once

#include <algorithm>
#include <cstring>

#include "streamdsl/autodiff/moves.hpp"
#include "streamdsl/autodiff/parts.hpp"
#include "streamdsl/backend/overlap.hpp"

namespace streamdsl::detail::derivative {

class DerivativeLaunch {
 public:
  // `twins` has a region for each parameter, fitted as its argument is. That of a uniform is broadcast to the domain.
  STREAMDSL_DETAIL_COLD DerivativeLaunch(const Launch& primal, const DerivedKernels& derived, const Region* twins)
      : primal_(primal),
        derived_(derived),
        count_(primal.kernel->program->parameter_count),
        twins_(twins, twins + count_) {
    for (std::size_t axis = 0; axis < max_rank; ++axis) {
      domain_[axis] = static_cast<std::int32_t>(primal.begin.values[axis]);
      domain_[max_rank + axis] = static_cast<std::int32_t>(primal.extents.values[axis]);
    }
  }

  [[nodiscard]] const Region& argument(int number) const {
    return number < count_ ? primal_.arguments[number] : twins_[static_cast<std::size_t>(number - count_)];
  }
  [[nodiscard]] Role role(int number) const { return derived_.whole->resources[number].role; }

  // Whether reverse mode only adds to this parameter.
  [[nodiscard]] bool is_sum(int number) const {
    return number >= count_ && is_written(role(number)) &&
           !is_written(primal_.kernel->program->resources[number - count_].role);
  }

  STREAMDSL_DETAIL_COLD void run(Backend& backend, const CallSite* site) {
    std::vector<Detour> detours;
    for (int number = count_; number < 2 * count_; ++number) {
      if (role(number) != Role::uniform && (is_narrow(number) || is_shared(number))) {
        detours.push_back(start_detour(backend, number));
      }
    }
    if (derived_.parts.turned_loop != no_id) {
      run_turned(backend);
    }
    for (int number = 0; number < derived_.parts.stencils.count; ++number) {
      run_stencil(backend, number);
    }
    const Program& program = *derived_.kernels[0]->program;
    if (program.size != 0) {
      backend.launch({derived_.kernels[0], primal_.begin, primal_.extents, arguments_of(program).data(), site});
    }
    // What is replaced comes first, since an input may be the very elements of an InOut.
    std::stable_partition(detours.begin(), detours.end(), [&](const Detour& detour) { return !is_sum(detour.number); });
    for (const auto& [number, to, by] : detours) {
      const Resource& element = derived_.whole->resources[number];
      if (is_sum(number)) {
        add_into(backend, to, {by.region, element});
      } else if (is_written(role(number))) {
        launch_over(backend, copier(to.region.extents.rank, to.element, element), {to.region, by.region});
      }
    }
  }

 private:
  // New memory that takes the place of a twin.
  struct Detour {
    int number;
    Typed to;
    Window by;
  };

  STREAMDSL_DETAIL_COLD Detour start_detour(Backend& backend, int number) {
    const Resource& element = derived_.whole->resources[number];
    const Typed to{argument(number), is_narrow(number) ? primal_.kernel->program->resources[number - count_] : element};
    Detour detour{number, to,
                  is_sum(number) ? zeros(backend, element.element_size, to.region.extents)
                                 : converted_copy(backend, to, element)};
    twins_[static_cast<std::size_t>(number - count_)] = detour.by.region;
    return detour;
  }

  // Whether it was given in a half type, where the kernel has floats.
  [[nodiscard]] bool is_narrow(int number) const {
    return argument(number).element_size != derived_.whole->resources[number].element_size;
  }

  [[nodiscard]] STREAMDSL_DETAIL_COLD std::vector<Region> arguments_of(const Program& program) const {
    std::vector<Region> arguments;
    for (int number = 0; number < 2 * count_; ++number) {
      const Region& given = argument(number);
      const bool is_used =
          program.resources[number].role != Role::uniform || (given.element_size == 0 && given.address != 0);
      arguments.push_back(is_used ? given : Region{host_address(&unused_), 0, {}, {}});
    }
    arguments.push_back({host_address(&domain_), 0, {}, {}});
    return arguments;
  }

  // An instance must have its element of a sum to itself. The kernels of other parts run apart.
  [[nodiscard]] bool is_shared(int number) const {
    bool shared = is_broadcast(argument(number));
    for (int other = count_; other < 2 * count_; ++other) {
      const Role use = derived_.kernels[0]->program->resources[other].role;
      shared = shared || (other != number && is_written(use) && overlap(argument(number), argument(other)));
    }
    return shared && is_sum(number) && role(number) == Role::in_out;
  }

  [[nodiscard]] STREAMDSL_DETAIL_COLD std::int64_t bound_of_loop(int slot) const {
    const Instruction& bound = derived_.whole->code[derived_.whole->code[derived_.parts.turned_loop].operands[slot]];
    auto value = from_bits<std::int32_t>(bound.bits);
    if (bound.op == Op::uniform) {
      const Field& field = primal_.kernel->program->resources[bound.resource].fields[bound.part];
      std::memcpy(&value, host_pointer<void>(argument(bound.resource).address + field.offset), sizeof value);
    }
    return bound.op == Op::extent ? argument(bound.resource).extents[bound.part] : value;
  }

  STREAMDSL_DETAIL_COLD void run_turned(Backend& backend) const {
    constexpr std::int64_t enough_instances = 1 << 20;
    constexpr std::int64_t least_share = 128;
    if (const std::int64_t trips = bound_of_loop(1) - bound_of_loop(0); trips > 0) {
      const int part = derived_.parts.has_abreast && backend.compiles_kernels() ? 2 : 1;
      const std::int64_t columns = divide_up(trips, derived_.parts.trips_abreast(part));
      const std::int64_t shares =
          least(divide_up(enough_instances, columns), divide_up(primal_.extents[0], least_share));
      const KernelInfo* const kernel = derived_.kernels[part];
      backend.launch({kernel, {2, {}}, {2, {shares, columns}}, arguments_of(*kernel->program).data()});
    }
  }

  STREAMDSL_DETAIL_COLD void run_stencil(Backend& backend, int number) const {
    const Stencil& stencil = derived_.parts.stencils.at[number];
    const KernelInfo* const pull = derived_.kernels[1 + 2 * number];
    std::vector<Region> arguments = arguments_of(*pull->program);
    Region& twin = arguments[static_cast<std::size_t>(stencil.twin)];
    Axes pulled = primal_.extents;
    for (int axis = 0; axis < pulled.rank; ++axis) {
      pulled[axis] = most(0, least(pulled[axis], twin.extents[axis] - primal_.begin[axis]));
    }
    twin = twin.box(primal_.begin, pulled);
    launch_unless_empty(backend, {pull, primal_.begin, pulled, arguments.data()});
    run_edges(backend, *derived_.kernels[2 + 2 * number], stencil, pulled);
  }

  // Peels the two faces of each axis off a large domain. What is then left has no term that the pull missed.
  STREAMDSL_DETAIL_COLD void run_edges(Backend& backend, const KernelInfo& edges, const Stencil& stencil,
                                       const Axes& pulled) const {
    constexpr std::int64_t least_peeled = 1 << 18;
    const std::vector<Region> arguments = arguments_of(*edges.program);
    Launch inner{&edges, primal_.begin, primal_.extents, arguments.data()};
    for (int axis = 0; axis < pulled.rank; ++axis) {
      const std::int64_t reach = stencil.reach[axis];
      if (primal_.extents.product() < least_peeled || pulled[axis] <= 2 * reach) {
        backend.launch(inner);
        return;
      }
      Launch face = inner;
      face.extents[axis] = reach;
      launch_unless_empty(backend, face);
      face.begin[axis] += pulled[axis] - reach;
      face.extents[axis] = inner.extents[axis] - (pulled[axis] - reach);
      launch_unless_empty(backend, face);
      inner.begin[axis] += reach;
      inner.extents[axis] = pulled[axis] - 2 * reach;
    }
  }

  static void launch_unless_empty(Backend& backend, const Launch& launch) {
    if (launch.extents.product() != 0) {
      backend.launch(launch);
    }
  }

  const Launch& primal_;
  const DerivedKernels& derived_;
  int count_;
  std::vector<Region> twins_;
  WholeDomain domain_{};
  bool unused_ = false;
};

}  // namespace streamdsl::detail::derivative
