// Copies of a launch, an operator and a primitive that outlive the call which made them. They keep no stream alive.
#pragma once

#include <cstring>

#include "streamdsl/backend/launch.hpp"
#include "streamdsl/backend/primitive.hpp"
#include "streamdsl/backend/recorder.hpp"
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

  [[nodiscard]] Region* data() const { return regions_.data; }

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

class SavedOperator : public OperatorInfo {
 public:
  STREAMDSL_DETAIL_COLD explicit SavedOperator(const OperatorInfo& op)
      : OperatorInfo(op), saved_(*kernel->program, op.arguments), init_(static_cast<int>(element_size())) {
    arguments = saved_.data();
    saved_.data()->address = host_address(init_.data);
    init = init != nullptr ? std::memcpy(init_.data, init, static_cast<std::size_t>(init_.size)) : nullptr;
  }

 private:
  SavedArguments saved_;
  ir::List<std::byte> init_;
};

// A primitive with its own copy of each argument. The recorder keeps the memory that they name.
class SavedPrimitive : public Primitive {
 public:
  STREAMDSL_DETAIL_COLD SavedPrimitive(const Primitive& primitive, Recorder& recorder) : Primitive(primitive) {
    for (std::size_t number = 0; number < most_arguments && arguments[number].bytes != 0; ++number) {
      arguments[number].value = copies_[number].save(arguments[number], recorder);
    }
  }
  SavedPrimitive(const SavedPrimitive&) = delete;
  SavedPrimitive& operator=(const SavedPrimitive&) = delete;

 private:
  struct Copy {
    SavedLaunch* source = nullptr;
    SavedOperator* op = nullptr;
    alignas(std::max_align_t) std::byte bytes[most_bytes];

    ~Copy() {
      delete source;
      delete op;
    }

    const void* save(const Argument& argument, Recorder& recorder) {
      if (const auto* const launch = argument.as<Launch>()) {
        recorder.keep_arguments(*launch);
        return static_cast<Launch*>(source = new SavedLaunch(*launch));
      }
      if (const auto* const info = argument.as<OperatorInfo>()) {
        return static_cast<OperatorInfo*>(op = new SavedOperator(*info));
      }
      if (const auto* const written = argument.as<Written>()) {
        recorder.keep(written->region.address);
      }
      return std::memcpy(bytes, argument.value, argument.bytes);
    }
  };

  Copy copies_[most_arguments];
};

}  // namespace streamdsl::detail
