// Copies of a launch and an operator that outlive the call which made them. They do not keep streams alive.
#pragma once

#include <cstddef>
#include <cstring>

#include "streamdsl/backend/launch.hpp"
#include "streamdsl/ir/list.hpp"

namespace streamdsl::detail {

class SavedArguments {
 public:
  STREAMDSL_DETAIL_COLD SavedArguments(const ir::Program& program, const Region* arguments)
      : regions_(program.parameter_count), uniforms_(uniform_bytes(program)) {
    std::byte* next = uniforms_.data;
    for (int number = 0; number < program.parameter_count; ++number) {
      const ir::Resource& parameter = program.resources[number];
      regions_[number] = arguments[number];
      if (parameter.role == ir::Role::uniform) {
        std::memcpy(next, host_pointer<void>(arguments[number].address), parameter.element_size);
        regions_[number].address = host_address(next);
        next += parameter.element_size;
      }
    }
  }

  [[nodiscard]] const Region* data() const { return regions_.data; }

 private:
  static int uniform_bytes(const ir::Program& program) {
    std::uint32_t bytes = 0;
    for (int number = 0; number < program.parameter_count; ++number) {
      bytes += program.resources[number].role == ir::Role::uniform ? program.resources[number].element_size : 0;
    }
    return static_cast<int>(bytes);
  }

  ir::List<Region> regions_;
  ir::List<std::byte> uniforms_;
};

class SavedLaunch : public Launch {
 public:
  STREAMDSL_DETAIL_COLD explicit SavedLaunch(const Launch& launch)
      : Launch(launch), saved_(*kernel->program, launch.arguments), origins_(kernel->program->parameter_count) {
    arguments = saved_.data();
    if (launch.site != nullptr) {
      site_ = *launch.site;
      std::memcpy(origins_.data, site_.origins, static_cast<std::size_t>(origins_.size) * sizeof(int));
      site_.origins = origins_.data;
      site = &site_;
    }
  }
  STREAMDSL_DETAIL_COLD ~SavedLaunch() = default;

 private:
  SavedArguments saved_;
  ir::List<int> origins_;
  CallSite site_;
};

// It has no identity.
class SavedOperator : public OperatorInfo {
 public:
  explicit SavedOperator(const OperatorInfo& op) : OperatorInfo(op), saved_(*kernel->program, op.arguments) {
    arguments = saved_.data();
  }

 private:
  SavedArguments saved_;
};

}  // namespace streamdsl::detail
