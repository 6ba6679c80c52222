// The n-body step in the library and in OpenMP.
#include "workloads/nbody.hpp"

#include <cmath>
#include <cstring>
#include <map>
#include <vector>

#include "harness/bench.hpp"

namespace bench {
namespace {

constexpr int tile_size = NBody::tile_size;

// The tiles must cover the bodies exactly.
constexpr auto step = sd::kernel(
    [](sd::Instance it, sd::Group<tile_size> group, sd::Gather<sd::float4, 1> bodies, sd::Out<sd::float3> velocity) {
      auto tile = group.shared<sd::float4, tile_size>(sd::uninitialized);
      auto self = bodies(it.index(0));
      auto x = it.var(0.f);
      auto y = it.var(0.f);
      auto z = it.var(0.f);
      for (auto first : it.range(0, bodies.extent(0), tile_size)) {
        tile(group.index(0)) = bodies(first + group.index(0));
        group.barrier();
        for (auto j : it.range(tile_size)) {
          auto other = tile(j);
          auto dx = other.x - self.x;
          auto dy = other.y - self.y;
          auto dz = other.z - self.z;
          auto inverse = sd::rsqrt(NBody::softening + dx * dx + dy * dy + dz * dz);
          auto pull = other.w * inverse * inverse * inverse;
          x += pull * dx;
          y += pull * dy;
          z += pull * dz;
        }
        group.barrier();
      }
      velocity = NBody::time_step * sd::make<sd::float3>(x, y, z);
    });

void nbody_with_streamdsl(Trial& trial) {
  const NBody problem(trial);
  std::vector<sd::float4> packed(problem.count);
  std::memcpy(static_cast<void*>(packed.data()), problem.bodies.data(), problem.bodies.size_bytes());
  const sd::Stream<sd::float4> bodies(packed, device_of(trial));
  sd::Stream<sd::float3> velocities(problem.count, device_of(trial));
  trial.measure(problem.work(), [&] { step(bodies, velocities); });
  problem.check(trial, {reinterpret_cast<const float*>(fetch(velocities).data()), 3 * problem.count});
}

void step_on_host(const float* bodies, float* velocities, std::size_t count) {
#pragma omp parallel for schedule(static)
  for (std::size_t i = 0; i < count; ++i) {
    float x = 0;
    float y = 0;
    float z = 0;
#pragma omp simd reduction(+ : x, y, z)
    for (std::size_t j = 0; j < count; ++j) {
      const float dx = bodies[4 * j] - bodies[4 * i];
      const float dy = bodies[4 * j + 1] - bodies[4 * i + 1];
      const float dz = bodies[4 * j + 2] - bodies[4 * i + 2];
      const float inverse = 1 / std::sqrt(NBody::softening + dx * dx + dy * dy + dz * dz);
      const float pull = bodies[4 * j + 3] * inverse * inverse * inverse;
      x += pull * dx;
      y += pull * dy;
      z += pull * dz;
    }
    velocities[3 * i] = NBody::time_step * x;
    velocities[3 * i + 1] = NBody::time_step * y;
    velocities[3 * i + 2] = NBody::time_step * z;
  }
}

void nbody_with_openmp(Trial& trial) {
  const NBody problem(trial);
  const std::span<float> velocities = scratch<float>(3 * problem.count);
  trial.measure(problem.work(), [&] { step_on_host(problem.bodies.data(), velocities.data(), problem.count); });
  problem.check(trial, velocities);
}

const Workload nbody_workload("nbody", nbody_with_streamdsl, NBody::sweep);
const Peer nbody_peer("nbody", "OpenMP", nbody_with_openmp, on_host);

}  // namespace

void NBody::check(Trial& trial, std::span<const float> velocities) const {
  // At a GPU's size the host takes about a second, so the contenders share its answer.
  static std::map<std::size_t, std::vector<float>> answers;
  std::vector<float>& expected = answers[count];
  if (expected.empty()) {
    expected.resize(3 * count);
    step_on_host(bodies.data(), expected.data(), count);
  }
  const double typical_speed = time_step * static_cast<double>(count);
  trial.check(count_wrong(velocities, 1e-4 * typical_speed, [&](std::size_t i) { return expected[i]; }));
}

}  // namespace bench
