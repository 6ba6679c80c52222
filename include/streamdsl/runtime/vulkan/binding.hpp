// Fills in a shader's arguments for one box, and dispatches it.
#pragma once

#include <bit>
#include <cstring>
#include <initializer_list>
#include <memory>

#include "streamdsl/backend/launch.hpp"
#include "streamdsl/runtime/glsl/interface.hpp"
#include "streamdsl/runtime/vulkan/boxes.hpp"
#include "streamdsl/runtime/vulkan/runtime.hpp"

namespace streamdsl::detail::vulkan {

// Instances are numbered in 31 bits within a dispatch, with room for the last group to overshoot.
inline constexpr std::int64_t most_instances = (std::int64_t{1} << 31) - (1 << 20);

// Whether some offset within a parameter needs more than 32 bits, or a sign.
inline bool needs_wide_offsets(const Launch& launch, const glsl::Target& target) {
  bool wide = false;
  for (int number = 0; number < launch.kernel->program->parameter_count; ++number) {
    const Region& region = launch.arguments[number];
    wide = wide || static_cast<std::uint64_t>(region.span()) > target.narrow_span ||
           region.begin_address() != region.address;
  }
  return wide;
}

// On the stack when it is short, as it nearly always is.
template <class T, std::size_t Usual>
class ShortArray {
 public:
  explicit ShortArray(std::size_t size) : data_(size <= Usual ? local_ : new T[size]) {}
  ShortArray(const ShortArray&) = delete;
  ShortArray& operator=(const ShortArray&) = delete;
  ~ShortArray() {
    if (data_ != local_) {
      delete[] data_;
    }
  }

  [[nodiscard]] T* data() const { return data_; }

 private:
  T local_[Usual];
  T* data_;
};

// The value of one of an algorithm's own parameters. A shader may read only some of those that it is passed.
struct Parameter {
  int name;
  std::uint64_t value;

  template <std::integral T>
  constexpr Parameter(glsl::Name called, T given) : name(called.number), value(static_cast<std::uint64_t>(given)) {}
};

using Parameters = std::initializer_list<Parameter>;

struct Binding {
  Runtime& runtime;
  const Launch* launch;  // Null for an algorithm's pass over its own buffers.
  Box box;
  int tile_shift = 0;
  const OperatorInfo* op = nullptr;
  bool leads = false;  // As in a Dispatch.

  // `custom` and `touched` are an algorithm's own numbers and memory.
  STREAMDSL_DETAIL_COLD void dispatch(const Pipeline& pipeline, std::int64_t groups, Parameters custom = {},
                                      std::initializer_list<Access> touched = {}) const {
    if (runtime.target().cuts_loops && checks_loops(pipeline.interface)) {
      dispatch_on_trial(pipeline, groups, custom, touched);
      return;
    }
    record(pipeline, groups, custom, touched, 0);
    // A plain launch is followed as a whole, which tells what it overwrites.
    if (touched.size() != 0 && is_followed(runtime)) {
      follow(runtime, flow_of(touched));
    }
  }

 private:
  static bool checks_loops(const glsl::Interface& interface) {
    for (std::size_t number = 0; number < interface.size(); ++number) {
      if (interface[number].quantity == glsl::Quantity::fault) {
        return true;
      }
    }
    return false;
  }

  STREAMDSL_DETAIL_COLD void dispatch_on_trial(const Pipeline& pipeline, std::int64_t groups, Parameters custom,
                                               std::initializer_list<Access> touched) const {
    Verdict verdict(runtime);
    record(pipeline, groups, custom, touched, verdict.address());
    verdict.condemn(
        flow_of(touched), ErrorCode::device_fault, runtime.adapter().name.c_str(),
        "the driver ended a loop early, after 65,535 iterations, so a kernel's results are wrong. Split the "
        "loop over several launches, or use a GPU or the native CPU backend (STREAMDSL_DEVICE=cpu).");
  }

  [[nodiscard]] STREAMDSL_DETAIL_COLD std::shared_ptr<Flow> flow_of(std::initializer_list<Access> touched) const {
    std::shared_ptr<Flow> flow = make_flow(launch, Use::updates, {}, touched.size());
    for (const Access& access : touched) {
      flow->add(byte_range(access.begin, access.end - access.begin), access.writes ? Use::updates : Use::reads);
    }
    return flow;
  }

  STREAMDSL_DETAIL_COLD void record(const Pipeline& pipeline, std::int64_t groups, Parameters custom,
                                    std::initializer_list<Access> touched, std::uint64_t verdict) const {
    const glsl::Interface& interface = pipeline.interface;
    const ShortArray<std::byte, 256> bytes(interface.bytes() + 4);
    const ShortArray<Access, 16> accesses(interface.size() + touched.size());
    std::size_t offset = 0;
    std::size_t access_count = 0;
    for (std::size_t number = 0; number < interface.size(); ++number) {
      const glsl::Argument argument = interface[number];
      const std::uint64_t value = value_of(argument, pipeline, custom, verdict);
      std::memcpy(bytes.data() + offset, &value, sizeof value);  // A narrow one's upper half is overwritten next.
      offset += argument.bytes();
      if (argument.quantity == glsl::Quantity::address) {
        const Region region = region_of(argument.resource);
        accesses.data()[access_count++] = {region.begin_address(), region.end_address(),
                                           is_written(role_of(argument.resource))};
      } else if (argument.quantity == glsl::Quantity::fault) {
        accesses.data()[access_count++] = {verdict, verdict + sizeof blank_verdict, true};
      }
    }
    for (const Access& access : touched) {
      accesses.data()[access_count++] = access;
    }
    runtime.dispatch({&pipeline,
                      {bytes.data(), offset},
                      static_cast<std::uint32_t>(groups),
                      {accesses.data(), access_count},
                      groups >= runtime_tuning::heavy_groups,
                      launch,
                      leads});
  }

  [[nodiscard]] std::uint64_t value_of(const glsl::Argument& argument, const Pipeline& pipeline, Parameters custom,
                                       std::uint64_t verdict) const {
    switch (argument.quantity) {
      case glsl::Quantity::custom:
        return passed(custom, argument.part, pipeline);
      case glsl::Quantity::custom_address:
        return loadable(passed(custom, argument.part, pipeline));
      case glsl::Quantity::fault:
        return verdict;
      default:
        return argument.resource >= 0 ? of_parameter(argument) : of_box(argument, pipeline.interface);
    }
  }

  // A driver may load from an address that all threads share, even in a branch that none takes. So memory that is
  // absent or empty gets the address of an element of zeros.
  [[nodiscard]] std::uint64_t loadable(std::uint64_t address) const {
    return address != 0 ? address : runtime.zero_address();
  }

  static std::uint64_t passed(Parameters custom, int name, const Pipeline& pipeline) {
    for (const Parameter& parameter : custom) {
      if (parameter.name == name) {
        return parameter.value;
      }
    }
    fail(ErrorCode::internal, {"the shader ", pipeline.primitive, " has a parameter that its dispatch does not pass"});
  }

  [[nodiscard]] ir::Role role_of(int number) const { return launch->kernel->program->resources[number].role; }

  [[nodiscard]] STREAMDSL_DETAIL_COLD Region region_of(int number) const {
    const Region& whole = launch->arguments[number];
    return is_elementwise(role_of(number)) ? whole.box(box.corner, box.extents) : whole;
  }

  // What sd_split multiplies by, in place of dividing.
  static std::uint64_t magic_for(std::uint64_t divisor) {
    return ((std::bit_ceil(divisor) - divisor) << 32) / divisor + 1;
  }

  // Small scalars are widened, as shaders hold them.
  static std::uint64_t read_scalar(const void* object, std::uint32_t offset, Type type) {
    std::uint64_t bits = 0;
    std::memcpy(&bits, static_cast<const std::byte*>(object) + offset, size_of(type));
    const std::uint64_t sign = is_signed_integer(type) ? std::uint64_t{1} << (8 * size_of(type) - 1) : 0;
    return (bits ^ sign) - sign;
  }

  [[nodiscard]] std::uint64_t of_parameter(const glsl::Argument& argument) const {
    const bool captured = argument.quantity == glsl::Quantity::capture;
    const Region& region = (captured ? op->arguments : launch->arguments)[argument.resource];
    switch (argument.quantity) {
      case glsl::Quantity::address:
        return loadable(region.size() == 0 ? 0 : region_of(argument.resource).address);
      case glsl::Quantity::stride:
        return static_cast<std::uint64_t>(region.size() == 0 ? 0 : region.strides[argument.part]);
      case glsl::Quantity::extent:
        return static_cast<std::uint64_t>(region.extents[argument.part]);
      case glsl::Quantity::magic:
        return magic_for(static_cast<std::uint64_t>(most(region.extents[argument.part], 1)));
      default:
        return read_scalar(host_pointer<void>(region.address),
                           (captured ? op->kernel : launch->kernel)
                               ->program->resources[argument.resource]
                               .fields[argument.part]
                               .offset,
                           argument.type);
    }
  }

  [[nodiscard]] std::uint64_t of_box(const glsl::Argument& argument, const glsl::Interface& interface) const {
    using glsl::Quantity;
    const int axis = argument.part;
    const auto number = [](std::int64_t value) { return static_cast<std::uint64_t>(value); };
    switch (argument.quantity) {
      case Quantity::begin:
        return number(launch->begin[axis] + box.corner[axis]);
      case Quantity::box:
        return number(box.extents[axis]);
      case Quantity::domain:
        return number(launch->extents[axis]);
      case Quantity::first_group:
        return number(box.first_unit[axis]);
      case Quantity::count:
        return number(box.units.product());
      case Quantity::units:
        return number(box.units[axis]);
      case Quantity::magic:
        return magic_for(number(box.units[axis]));
      case Quantity::shift:
        return number(std::countr_zero(std::bit_ceil(number(box.units[axis]))));
      case Quantity::tile_shift:
        return number(tile_shift);
      case Quantity::tables:
        return interface.tables_address;
      default:
        return is_packed(interface.mapping) ? 1 : 0;
    }
  }

  // Whether what moves as whole words is dense and aligned.
  [[nodiscard]] bool is_packed(const glsl::Mapping& mapping) const {
    bool packed = true;
    for (int number = 0; number < launch->kernel->program->parameter_count; ++number) {
      const Region region = region_of(number);
      const bool moved =
          mapping.staged != 0 ? mapping.stages(number) : is_elementwise(role_of(number)) && region.address != 0;
      const auto alignment = static_cast<std::uint64_t>(mapping.staged != 0 ? 4 : 4 * region.element_size);
      packed = packed && (!moved || (region.is_contiguous() && region.address % alignment == 0));
    }
    return packed;
  }
};

}  // namespace streamdsl::detail::vulkan
