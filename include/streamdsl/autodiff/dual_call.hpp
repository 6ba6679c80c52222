// Checks and binds the derivatives that a user passes beside a kernel's arguments.
#pragma once

#include "streamdsl/autodiff/launch.hpp"
#include "streamdsl/expr/domain.hpp"

namespace streamdsl::detail::derivative {

// What a Dual says of one argument.
struct GivenTwin {
  const Window* stream = nullptr;
  const void* host_value = nullptr;  // In forward mode, that of a host value.
};

// It is built with braces, so that the arguments are bound from left to right.
class DualCall {
 public:
  // `twins` has an entry for each argument, and `parameters` gives the argument of each parameter that takes part.
  template <class... Arguments>
  DualCall(Call& call, const KernelInfo& primal, const DerivedKernels& derived, const GivenTwin* twins,
           const Domain& chosen, const Arguments&... arguments)
      : call_(call), count_(primal.program->parameter_count), twins_(count_) {
    run(primal, derived, twins, checked_domain(call, chosen, {arguments.shape...}));
  }

 private:
  STREAMDSL_DETAIL_COLD void run(const KernelInfo& primal, const DerivedKernels& derived, const GivenTwin* given,
                                 const Domain& domain) {
    const int bound = call_.reserve(0);
    for (int number = 0; number < bound; ++number) {
      call_.argument = call_.site.origins[number];
      bind(number, given[call_.argument - 1]);
    }
    const Launch launch = call_.prepare(primal, domain.begin, domain.end);
    if (launch.extents.product() == 0) {
      return;
    }
    List<int> origins(2 * count_ + 1);
    for (int number = 0; number < bound; ++number) {
      origins[number] = origins[count_ + number] = call_.site.origins[number];
      fit(twins_[number], primal.program->resources[number].role, launch, domain.end);
    }
    CallSite site = call_.site;
    site.origins = origins.data;
    DerivativeLaunch derivative(launch, derived, twins_.data);
    check_overlaps(derivative, origins);
    derivative.run(call_.backend(), &site);
  }

  STREAMDSL_DETAIL_COLD void bind(int number, const GivenTwin& given) {
    twins_[number] = {host_address(given.host_value), 0, {}, {}};
    if (given.stream == nullptr) {
      return;
    }
    call_.use_device(given.stream->backend());
    const Region& own = call_.regions()[number];
    const Region& twin = twins_[number] = given.stream->region;
    if (own.element_size == 0 ? twin.size() != 1 : twin.extents != own.extents) {
      fail(ErrorCode::shape_mismatch,
           {call_.name(), ": the derivative of argument ", call_.argument, " has the shape ", to_text(twin.extents),
            "; give it ", own.element_size == 0 ? "one element" : concat({"the shape ", to_text(own.extents)})});
    }
  }

  // As Call::prepare does.
  STREAMDSL_DETAIL_COLD void fit(Region& twin, Role role, const Launch& launch, const Axes& end) const {
    if (twin.element_size != 0 && (is_elementwise(role) || role == Role::uniform)) {
      twin = stretched(twin, end).box(launch.begin, launch.extents);
      for (int axis = 0; axis < call_.site.steps.rank; ++axis) {
        twin.strides[axis] *= launch.extents[axis] > 1 ? call_.site.steps[axis] : 1;
      }
    }
  }

  // Sums may overlap one another. An output may be the very elements of an input.
  STREAMDSL_DETAIL_COLD void check_overlaps(const DerivativeLaunch& launch, const List<int>& origins) const {
    for (int writer = 0; writer < 2 * count_; ++writer) {
      for (int other = 0; other < 2 * count_ && is_written(launch.role(writer)); ++other) {
        const Region& written = launch.argument(writer);
        const Region& region = other < count_ ? call_.regions()[other] : launch.argument(other);
        const bool in_place = !launch.is_sum(writer) && launch.role(other) == Role::input &&
                              (writer < count_) == (other < count_) && is_elementwise(launch.role(writer)) &&
                              written.is_same_as(region);
        const bool are_sums = launch.is_sum(writer) && launch.is_sum(other);
        if (other != writer && region.element_size != 0 && !in_place && !are_sums && overlap(written, region)) {
          const auto name = [&](int number) {
            return concat({number < count_ ? "" : "the derivative of ", "argument ", origins[number]});
          };
          fail(ErrorCode::overlap, {call_.name(), ": ", name(writer), " is written, and overlaps ", name(other),
                                    "; give it a stream of its own"});
        }
      }
    }
  }

  Call& call_;
  int count_;
  List<Region> twins_;
};

}  // namespace streamdsl::detail::derivative
