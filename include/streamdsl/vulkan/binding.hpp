// Fills in a shader's arguments for one box, and dispatches it.
#pragma once

#include <bit>
#include <cstddef>
#include <cstdint>
#include <cstring>
#include <initializer_list>
#include <span>

#include "streamdsl/backend/launch.hpp"
#include "streamdsl/glsl/interface.hpp"
#include "streamdsl/vulkan/boxes.hpp"
#include "streamdsl/vulkan/runtime.hpp"

namespace streamdsl::detail::vulkan {

// Instances are numbered in 31 bits within a dispatch, with room for the last group to overshoot.
inline constexpr std::int64_t most_instances = (std::int64_t{1} << 31) - (1 << 20);

// Whether some offset within a parameter needs more than 32 bits.
inline bool needs_wide_offsets(const Launch& launch, const glsl::Target& target) {
  bool wide = false;
  for (int number = 0; number < launch.kernel->program->parameter_count; ++number) {
    wide = wide || static_cast<std::uint64_t>(launch.arguments[number].span()) > target.narrow_span;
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

struct Binding {
  Runtime& runtime;
  const Launch* launch;  // Null for an algorithm's pass over its own buffers.
  Box box;
  int tile_shift = 0;
  const OperatorInfo* op = nullptr;

  // `custom` and `touched` are an algorithm's own numbers and memory.
  STREAMDSL_DETAIL_SMALL void dispatch(const Pipeline& pipeline, std::int64_t groups,
                                       std::initializer_list<std::uint64_t> custom = {},
                                       std::initializer_list<Access> touched = {}) const {
    const glsl::Interface& interface = pipeline.interface;
    const ShortArray<std::byte, 256> bytes(interface.bytes() + 4);
    const ShortArray<Access, 16> accesses(interface.size() + touched.size());
    std::size_t offset = 0;
    std::size_t access_count = 0;
    for (std::size_t number = 0; number < interface.size(); ++number) {
      const glsl::Argument argument = interface[number];
      const std::uint64_t value = argument.quantity == glsl::Quantity::custom ? custom.begin()[argument.part]
                                  : argument.resource >= 0                    ? of_parameter(argument)
                                                                              : of_box(argument);
      std::memcpy(bytes.data() + offset, &value, sizeof value);  // A narrow one's upper half is overwritten next.
      offset += argument.bytes();
      if (argument.quantity == glsl::Quantity::address) {
        const Region region = region_of(argument.resource);
        accesses.data()[access_count++] = {region.address, region.end_address(),
                                           is_written(role_of(argument.resource))};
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
                      launch});
  }

 private:
  [[nodiscard]] ir::Role role_of(int number) const { return launch->kernel->program->resources[number].role; }

  [[nodiscard]] STREAMDSL_DETAIL_SMALL Region region_of(int number) const {
    const Region& whole = launch->arguments[number];
    return is_elementwise(role_of(number)) ? whole.box(box.corner, box.extents) : whole;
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
        return region.size() == 0 ? runtime.zero_address() : region_of(argument.resource).address;
      case glsl::Quantity::stride:
        return static_cast<std::uint64_t>(region.size() == 0 ? 0 : region.strides[argument.part]);
      case glsl::Quantity::extent:
        return static_cast<std::uint64_t>(region.extents[argument.part]);
      default:
        return read_scalar(host_pointer<void>(region.address),
                           (captured ? op->kernel : launch->kernel)
                               ->program->resources[argument.resource]
                               .fields[argument.part]
                               .offset,
                           argument.type);
    }
  }

  [[nodiscard]] std::uint64_t of_box(const glsl::Argument& argument) const {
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
        return ((std::bit_ceil(number(box.units[axis])) - number(box.units[axis])) << 32) / number(box.units[axis]) + 1;
      case Quantity::shift:
        return number(std::countr_zero(std::bit_ceil(number(box.units[axis]))));
      case Quantity::tile_shift:
        return number(tile_shift);
      case Quantity::is_packed:
        return is_packed() ? 1 : 0;
      default:
        return runtime.fault_address();
    }
  }

  [[nodiscard]] bool is_packed() const {
    bool packed = true;
    for (int number = 0; number < launch->kernel->program->parameter_count; ++number) {
      const Region region = region_of(number);
      const bool moved = is_elementwise(role_of(number)) && region.address != 0;
      packed = packed && (!moved || (region.is_contiguous() &&
                                     region.address % static_cast<std::uint64_t>(4 * region.element_size) == 0));
    }
    return packed;
  }
};

}  // namespace streamdsl::detail::vulkan
