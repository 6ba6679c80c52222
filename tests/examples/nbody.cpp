// The n-body system against loops over pairs, in double.
#include "nbody/nbody.hpp"

#include <cmath>

#include "common/random.hpp"
#include "support/catch.hpp"

namespace {

namespace sd = streamdsl;
using examples::NBodySystem;

struct Body {
  sd::double3 position;
  sd::double3 velocity;
  double mass;
};

double softened_distance(const Body& a, const Body& b) {
  return std::hypot(sd::length(a.position - b.position), double{NBodySystem::softening});
}

void kick(std::vector<Body>& bodies, double time) {
  for (Body& body : bodies) {
    for (const Body& other : bodies) {
      const double pull = other.mass / std::pow(softened_distance(body, other), 3);
      body.velocity = body.velocity + time * pull * (other.position - body.position);
    }
  }
}

void leapfrog(std::vector<Body>& bodies, double time) {
  kick(bodies, time / 2);
  for (Body& body : bodies) {
    body.position = body.position + time * body.velocity;
  }
  kick(bodies, time / 2);
}

double energy_of(const std::vector<Body>& bodies) {
  double energy = 0;
  for (std::size_t i = 0; i < bodies.size(); ++i) {
    energy += bodies[i].mass * sd::dot(bodies[i].velocity, bodies[i].velocity) / 2;
    for (std::size_t j = 0; j < i; ++j) {
      energy -= bodies[i].mass * bodies[j].mass / softened_distance(bodies[i], bodies[j]);
    }
  }
  return energy;
}

}  // namespace

TEST_CASE("nbody moves any number of bodies as a plain leapfrog does", "[examples]") {
  const std::size_t count = GENERATE(1u, 2u, 127u, 128u, 129u, 300u);
  CAPTURE(count);
  const std::vector<float> numbers = examples::random_floats(7 * count, 1);
  std::vector<sd::float4> bodies;
  std::vector<sd::float3> velocities;
  std::vector<Body> expected;
  for (std::size_t i = 0; i < count; ++i) {
    const float* n = &numbers[7 * i];
    const float mass = (1 + n[6]) / static_cast<float>(count);
    bodies.push_back({n[0], n[1], n[2], mass});
    velocities.push_back({n[3], n[4], n[5]});
    expected.push_back({{n[0], n[1], n[2]}, {n[3], n[4], n[5]}, mass});
  }

  NBodySystem system(bodies, velocities);
  for (int step = 0; step < 3; ++step) {
    system.step(0.0625f);
    leapfrog(expected, 0.0625);
  }

  CHECK_THAT(system.energy(), WithinAbs(energy_of(expected), 1e-5));
  system.bodies().download(bodies);
  system.velocities().download(velocities);
  for (std::size_t i = 0; i < count; ++i) {
    REQUIRE(sd::length(sd::cast<double>(bodies[i].xyz()) - expected[i].position) < 1e-5);
    REQUIRE(sd::length(sd::cast<double>(velocities[i]) - expected[i].velocity) < 1e-5);
  }
}
