// How the runtime learns what a driver's arithmetic can be trusted with, and what its shaders then ask for.
#include <algorithm>
#include <cmath>
#include <cstdint>
#include <cstring>
#include <memory>
#include <vector>

#include "support/streams.hpp"

namespace vulkan_test {
namespace {

namespace glsl = sd::detail::glsl;
using sd::detail::Type;
using sd::detail::vulkan::Adapter;
using sd::detail::vulkan::VulkanBackend;

std::shared_ptr<VulkanBackend> new_backend(const glsl::Looseness& looseness = {}) {
  return std::make_shared<VulkanBackend>(support::runtime_of(sd::Device::vulkan()).adapter(),
                                         sd::detail::vulkan::Options{.looseness = looseness});
}

// The square of `factor` has a last digit that no float holds.
constexpr float factor = 1 + 0x1p-23F;
constexpr float last_digit = 0x1p-46F;

auto square_error(const sd::Stream<float>& x) {
  return sd::fma(x, x, -(x * x));
}

glsl::Target target_for(VkDriverId driver) {
  Adapter adapter;
  adapter.properties12.driverID = driver;
  adapter.properties12.shaderSignedZeroInfNanPreserveFloat32 = VK_TRUE;
  adapter.properties12.shaderRoundingModeRTEFloat32 = adapter.properties12.shaderRoundingModeRTEFloat64 = VK_TRUE;
  glsl::Target target;
  set_arithmetic(target, adapter);
  return target;
}

// What a shader's SPIR-V holds.
struct Census {
  int marks = 0;
  int nearest_modes = 0;
  int extended_products = 0;
  int loose_doubles = 0;  // Divisions and roots.

  Census(const auto& expression, const glsl::Target& target) {
    const sd::detail::Inspected found = sd::detail::inspect(expression);
    const std::string bytes = sd::detail::shader_bytes(
        write_kernel(found.program, profile_of(found.program), found.rank, target, false).source);
    std::vector<std::uint32_t> words(bytes.size() / 4);
    std::memcpy(words.data(), bytes.data(), bytes.size());
    for (std::size_t at = 5; at < words.size(); at += words[at] >> 16) {
      count(&words[at]);
    }
  }

 private:
  void count(const std::uint32_t* word) {
    enum : std::uint32_t {
      extended = 12,
      mode = 16,
      float_type = 22,
      decorate = 71,
      divide = 136,
      wide_multiply = 151
    };
    enum : std::uint32_t { root = 31, inverse_root = 32, no_contraction = 42, nearest = 4462 };
    const std::uint32_t op = word[0] & 0xffff;
    double_ = op == float_type && word[2] == 64 ? word[1] : double_;
    marks += op == decorate && word[2] == no_contraction ? 1 : 0;
    nearest_modes += op == mode && word[2] == nearest ? 1 : 0;
    extended_products += op == wide_multiply || op == wide_multiply + 1 ? 1 : 0;
    const bool is_loose = op == divide || (op == extended && (word[4] == root || word[4] == inverse_root));
    loose_doubles += is_loose && word[1] == double_ ? 1 : 0;
  }

  std::uint32_t double_ = 0;
};

TEST_CASE("the trial tells an fma that fuses from one that does not", "[vulkan][maths]") {
  NEEDS(double);
  for (const bool fuses : {false, true}) {
    const auto backend = new_backend({.is_on = true, .fuses = fuses});
    CHECK(glsl::fuses(backend->target(), Type::f32) == fuses);
    CHECK(glsl::fuses(backend->target(), Type::f64) == fuses);
  }
}

TEST_CASE("fma is tried once, when a shader first depends on it", "[vulkan][maths]") {
  const auto backend = new_backend();
  const sd::Stream<float> x({factor}, sd::Device(backend));
  CHECK(support::gives(x * 2 + x * 0, {2 * factor}));
  CHECK(backend->compile_count() == 1);
  CHECK(support::gives(square_error(x), {last_digit}));
  CHECK(backend->compile_count() == 3);
  CHECK(support::gives(-square_error(x), {-last_digit}));
  CHECK(backend->compile_count() == 4);
}

TEST_CASE("the trial of fma stays out of a graph that is being recorded", "[vulkan][maths]") {
  const sd::Device device(new_backend());
  sd::Stream<float> x({1}, device);
  sd::Graph graph = sd::record(device, [&] {
    x += 0x1p-23F;
    x = square_error(x);
  });
  CHECK(support::holds(x, {1}));
  graph.run();
  CHECK(support::holds(x, {last_digit}));
}

// The inverse root of 16 is 1/4, whose ULP is 2^-26.
TEST_CASE("the loose modes err as far as Vulkan allows", "[vulkan][maths]") {
  NEEDS(double);
  for (const bool high : {false, true}) {
    const sd::Stream<float> x({16}, sd::Device(new_backend({.is_on = true, .errs_high = high})));
    CHECK(support::gives(sd::rsqrt(x), {0.25F + (high ? 0x1p-25F : -0x1p-25F)}));
  }
}

TEST_CASE("the mock driver flushes denormals when asked", "[vulkan][.flushing]") {
  const int count = GENERATE(1, 100'000);
  const sd::Stream<float> x(std::vector(static_cast<std::size_t>(count), 0x1p-126F));
  CHECK(sd::count(x * 0.5F != 0) == 0);
}

TEST_CASE("a driver that has not been measured never divides doubles, or takes their roots", "[vulkan][maths]") {
  const sd::Stream<double> x(1);
  const auto loose = x / sd::sqrt(x) - sd::rsqrt(x);
  CHECK(Census(loose, target_for(VK_DRIVER_ID_NVIDIA_PROPRIETARY)).loose_doubles == 4);
  CHECK(Census(loose, target_for(VK_DRIVER_ID_MESA_RADV)).loose_doubles == 0);
  CHECK(Census(loose, target_for(VK_DRIVER_ID_MESA_RADV)).nearest_modes == 2);
}

TEST_CASE("float operations are marked, except where Metal keeps their order unasked", "[vulkan][maths]") {
  const sd::Stream<float, 2> x(sd::Shape{1, 1});
  const auto sums = x * x + x + x;
  CHECK(Census(sums, target_for(VK_DRIVER_ID_NVIDIA_PROPRIETARY)).marks == 1);
  CHECK(Census(sums, target_for(VK_DRIVER_ID_MESA_RADV)).marks == 2);
  CHECK(Census(sums, target_for(VK_DRIVER_ID_MESA_RADV)).extended_products == 1);
  CHECK(Census(sums, target_for(VK_DRIVER_ID_MOLTENVK)).marks == 0);
  CHECK(Census(sums, target_for(VK_DRIVER_ID_MOLTENVK)).extended_products == 0);
}

}  // namespace
}  // namespace vulkan_test
