// Finds the devices, and reaches into them.
#include "harness/devices.hpp"

#include <chrono>
#include <cstdint>
#include <cstdlib>

#include <streamdsl/runtime/vulkan/backend.hpp>

#include "harness/bench.hpp"

namespace bench {
namespace {

constexpr auto stir = sd::kernel([](sd::InOut<std::uint32_t> word) { word = (word ^ 0x5bd1e995u) * 7u; });

PlaceKind kind_of(const sd::Device& device) {
  if (device.is_cpu()) {
    return PlaceKind::cpu;
  }
  return device.is_software() ? PlaceKind::software : PlaceKind::gpu;
}

void turn_off_shader_caches() {
  setenv("STREAMDSL_CACHE_DIR", "", 1);
  // Drivers read these as they load. A value that the user has set stands.
  setenv("MESA_SHADER_CACHE_DISABLE", "true", 0);
  setenv("__GL_SHADER_DISK_CACHE", "0", 0);
}

std::uint64_t shaders_compiled_by(const sd::Device& device) {
  return device.is_cpu() ? 0 : static_cast<sd::detail::vulkan::Runtime&>(backend_of(device)).compile_count();
}

}  // namespace

Places find_places(bool with_software) {
  turn_off_shader_caches();
  const sd::Device chosen = sd::default_device();
  const auto devices = sd::devices();
  Places places;
  for (std::size_t index = 0; index < devices.size(); ++index) {
    const sd::Device& device = devices[index];
    const bool is_wanted = !device.is_software() || with_software || device == chosen;
    (is_wanted ? places.included : places.left_out).push_back({index, device.id(), device.name(), kind_of(device)});
  }
  return places;
}

Trial::Hooks hooks_for(const Place& place) {
  const sd::Device device = sd::devices()[place.index];
  return {.wait = [=] { device.finish(); }, .shaders_compiled = [=] { return shaders_compiled_by(device); }};
}

double time_first_kernel(const Place& place) {
  const sd::Device device = sd::devices()[place.index];
  sd::Stream<std::uint32_t> words(1, device);
  device.finish();
  const auto start = std::chrono::steady_clock::now();
  stir(words);
  device.finish();
  return std::chrono::duration<double>(std::chrono::steady_clock::now() - start).count();
}

void wake_up(const Place& place) {
  if (place.kind != PlaceKind::gpu) {
    return;
  }
  const sd::Device device = sd::devices()[place.index];
  sd::Stream<std::uint32_t> words(1 << 24, device);
  const auto end = std::chrono::steady_clock::now() + std::chrono::seconds(1);
  while (std::chrono::steady_clock::now() < end) {
    for (int launch = 0; launch < 16; ++launch) {
      stir(words);
    }
    device.finish();
  }
}

bool is_beyond_the_device(const std::exception& exception) {
  const auto* error = dynamic_cast<const sd::Error*>(&exception);
  return error != nullptr &&
         (error->code() == sd::ErrorCode::unsupported || error->code() == sd::ErrorCode::out_of_memory);
}

}  // namespace bench
