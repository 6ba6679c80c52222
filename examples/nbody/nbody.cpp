// Gravity between all pairs. A group reads the bodies a tile at a time into a shared array, which all its instances
// use.
#include "nbody/nbody.hpp"

namespace sd = streamdsl;

namespace examples {
namespace {

constexpr int tile_size = 128;
constexpr float softening = NBodySystem::softening;

constexpr auto find_gravity = sd::kernel([](sd::Instance it, sd::Group<tile_size> group, sd::Gather<sd::float4> bodies,
                                            sd::Out<sd::float3> acceleration, sd::Out<float> potential) {
  auto tile = group.shared<sd::float4, tile_size>(sd::uninitialized);
  auto self = bodies[it.index(0)];
  auto pull = it.var(sd::float3{0, 0, 0});
  auto depth = it.var(0.f);
  for (auto first : it.range(0, bodies.extent(0), tile_size)) {
    // Bodies without mass fill up the last tile.
    tile[group.index(0)] = bodies.get_or(sd::float4{0, 0, 0, 0}, first + group.index(0));
    group.barrier();
    for (auto i : it.range(tile_size)) {
      auto other = tile[i];
      auto offset = other.xyz() - self.xyz();
      auto nearness = sd::rsqrt(sd::dot(offset, offset) + softening * softening);
      pull += other.w * nearness * nearness * nearness * offset;
      depth += other.w * nearness;
    }
    group.barrier();
  }
  acceleration = pull;
  potential = self.w / softening - depth;  // The loop counted the body itself.
});

constexpr auto drift = sd::kernel([](sd::Uniform<float> time, sd::In<sd::float3> velocity, sd::InOut<sd::float4> body) {
  body += sd::make<sd::float4>(time * velocity, 0.f);
});

// Each pair's potential energy is shared between its two bodies.
constexpr auto energy_of = [](auto body, auto velocity, auto potential) {
  return 0.5f * body.w * (sd::dot(velocity, velocity) + potential);
};

}  // namespace

NBodySystem::NBodySystem(const std::vector<sd::float4>& bodies, const std::vector<sd::float3>& velocities)
    : bodies_(bodies), velocities_(velocities), accelerations_(bodies.size()), potentials_(bodies.size()) {
  find_gravity(bodies_, accelerations_, potentials_);
}

void NBodySystem::step(float time) {
  velocities_ += time / 2 * accelerations_;
  drift(time, velocities_, bodies_);
  find_gravity(bodies_, accelerations_, potentials_);
  velocities_ += time / 2 * accelerations_;
}

float NBodySystem::energy() const {
  return sd::sum(sd::map(energy_of, bodies_, velocities_, potentials_));
}

}  // namespace examples
