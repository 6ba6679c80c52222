// The kernel and the renderer take turns on one stream. Two semaphores order them, so the host waits for neither.
#include "particles/particles.hpp"

#include <streamdsl/interop.hpp>

#include "particles/renderer.hpp"

STREAMDSL_STRUCT(examples::Particle, x, y);

namespace sd = streamdsl;

namespace examples {
namespace {

constexpr auto orbit = sd::kernel([](sd::InOut<Particle> particle) {
  auto radius = sd::sqrt(particle.x * particle.x + particle.y * particle.y);
  auto angle = orbit_speed / (radius + core_radius);
  auto sine = sd::sin(angle);
  auto cosine = sd::cos(angle);
  auto turned_x = cosine * particle.x - sine * particle.y;
  particle.y = sine * particle.x + cosine * particle.y;
  particle.x = turned_x;
});

}  // namespace

Image animate(Gpu& gpu, const std::vector<Particle>& particles, std::uint64_t frames, std::uint32_t size) {
  const sd::Device device = sd::vulkan::adopt({.instance = gpu.instance,
                                               .physical_device = gpu.physical_device,
                                               .device = gpu.device,
                                               .create_info = &gpu.create_info,
                                               .queue = gpu.queue,
                                               .queue_family = gpu.queue_family});

  sd::Stream<Particle> positions(particles, device);
  const sd::vulkan::BufferRange vertices = sd::vulkan::buffer_of(positions);
  Renderer renderer(gpu, {vertices.buffer, vertices.offset, static_cast<std::uint32_t>(positions.size())}, size);

  for (std::uint64_t frame = 1; frame <= frames; ++frame) {
    orbit(positions);
    sd::vulkan::signal(device, renderer.moved, frame);
    renderer.draw(frame);  // Waits for `moved`, and signals `drawn`.
    sd::vulkan::wait(device, renderer.drawn, frame);
  }
  return renderer.picture();
}

}  // namespace examples
