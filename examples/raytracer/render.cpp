// A pipeline of kernels over streams of rays: from the eye into the scene, and from there to the sun.
#include "raytracer/render.hpp"

namespace sd = streamdsl;

namespace examples {
namespace {

constexpr sd::float3 sky{0.3f, 0.36f, 0.46f};
constexpr sd::float3 sunlight{1.f, 0.92f, 0.78f};

// Both sides of a triangle are lit, so the order of its corners does not matter.
constexpr auto normal_facing(const auto& ray, const auto& triangle) {
  auto normal = sd::normalize(sd::cross(triangle.b - triangle.a, triangle.c - triangle.a));
  return sd::select(sd::dot(normal, ray.direction) < 0.f, normal, -normal);
}

constexpr auto aim_from_eye =
    sd::kernel([](sd::Instance it, sd::Uniform<Shot> shot, sd::Uniform<sd::float2> within_pixel, sd::Out<Ray> ray) {
      auto across = it.index(1) + within_pixel.x - 0.5f * it.extent(1);
      auto down = it.index(0) + within_pixel.y - 0.5f * it.extent(0);
      ray = sd::make<Ray>(shot.eye, sd::normalize(shot.forward + across * shot.right + down * shot.down));
    });

// The ray starts just above the surface, which would otherwise shade itself. After a miss, any ray will do.
constexpr auto aim_at_sun = sd::kernel(
    [](sd::Gather<Triangle> triangles, sd::Uniform<Shot> shot, sd::In<Ray> ray, sd::In<Hit> hit, sd::Out<Ray> to_sun) {
      auto point = ray.origin + hit.distance * ray.direction + 1e-4f * normal_facing(ray, triangles(hit.triangle));
      to_sun = sd::make<Ray>(sd::select(hit.triangle >= 0, point, ray.origin), shot.to_sun);
    });

constexpr auto add_light = sd::kernel([](sd::Gather<Triangle> triangles, sd::Uniform<Shot> shot, sd::In<Ray> ray,
                                         sd::In<Hit> hit, sd::In<Hit> obstacle, Pixels::InOut total) {
  auto triangle = triangles(hit.triangle);
  auto normal = normal_facing(ray, triangle);
  auto from_sky = (0.7f + 0.3f * normal.y) * sky;
  auto facing_sun = sd::max(sd::dot(normal, shot.to_sun), 0.f);
  auto from_sun = sd::select(obstacle.triangle < 0, facing_sun, 0.f) * sunlight;
  auto gleam = sd::pow(sd::max(sd::dot(normal, sd::normalize(shot.to_sun - ray.direction)), 0.f), 60.f);
  total += sd::select(hit.triangle >= 0, triangle.colour * (from_sky + from_sun) + 0.5f * gleam * from_sun, sky);
});

}  // namespace

Pixels render(const Bvh& bvh, const Shot& shot, int rows, int columns, int samples) {
  Pixels total(sd::Shape{rows, columns});
  sd::Stream<Ray, 2> eye_rays(total.shape(), sd::uninitialized);
  sd::Stream<Ray, 2> sun_rays(total.shape(), sd::uninitialized);
  sd::Stream<Hit, 2> hits(total.shape(), sd::uninitialized);
  sd::Stream<Hit, 2> obstacles(total.shape(), sd::uninitialized);
  for (int sample = 0; sample < samples * samples; ++sample) {
    const sd::float2 cell = sd::cast<float>(sd::int2{sample % samples, sample / samples});
    aim_from_eye(shot, (cell + 0.5f) / static_cast<float>(samples), eye_rays);
    trace(bvh, eye_rays, Wanted::nearest_hit, hits);
    aim_at_sun(bvh.triangles, shot, eye_rays, hits, sun_rays);
    trace(bvh, sun_rays, Wanted::any_hit, obstacles);
    add_light(bvh.triangles, shot, eye_rays, hits, obstacles, total);
  }
  // The square root is close to a screen's gamma.
  total = sd::sqrt(total / static_cast<float>(samples * samples));
  return total;
}

}  // namespace examples
