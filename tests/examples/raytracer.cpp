// The traversal against a search of every triangle in double, then shadows, and the reading of OBJ files.
#include <unistd.h>

#include <algorithm>
#include <cmath>
#include <filesystem>
#include <limits>
#include <random>

#include "common/file.hpp"
#include "raytracer/scene.hpp"
#include "support/catch.hpp"

namespace sd = streamdsl;

namespace {

using examples::Hit;
using examples::Mesh;
using examples::Ray;
using examples::Triangle;
using examples::Wanted;

constexpr double miss = std::numeric_limits<double>::infinity();

// Meets the triangle's plane, then checks that the point is on the inner side of each edge.
double distance_to(const Triangle& triangle, const Ray& ray) {
  const auto wide = [](const sd::float3& v) { return sd::double3{v.x, v.y, v.z}; };
  const sd::double3 a = wide(triangle.a);
  const sd::double3 b = wide(triangle.b);
  const sd::double3 c = wide(triangle.c);
  const sd::double3 normal = sd::cross(b - a, c - a);
  const double distance = sd::dot(a - wide(ray.origin), normal) / sd::dot(wide(ray.direction), normal);
  const sd::double3 point = wide(ray.origin) + distance * wide(ray.direction);
  const auto within = [&](const sd::double3& from, const sd::double3& to) {
    return sd::dot(sd::cross(to - from, point - from), normal) >= 0;
  };
  return distance > 0 && within(a, b) && within(b, c) && within(c, a) ? distance : miss;
}

double nearest_distance(const std::vector<Triangle>& triangles, const Ray& ray) {
  double nearest = miss;
  for (const Triangle& triangle : triangles) {
    nearest = std::min(nearest, distance_to(triangle, ray));
  }
  return nearest;
}

sd::float3 random_point(std::mt19937& engine) {
  const auto coordinate = [&] { return static_cast<float>(engine() % 20001) / 10000 - 1; };
  return {coordinate(), coordinate(), coordinate()};
}

std::vector<Triangle> random_triangles(int count, std::mt19937& engine) {
  std::vector<Triangle> triangles;
  for (int index = 0; index < count; ++index) {
    const float size = index % 50 == 0 ? 2.f : 0.2f;
    const sd::float3 corner = random_point(engine);
    triangles.push_back({corner, corner + size * random_point(engine), corner + size * random_point(engine), {}});
  }
  return triangles;
}

std::vector<Hit> traced(const examples::Bvh& bvh, const std::vector<Ray>& rays, Wanted wanted) {
  sd::Stream<Hit, 2> hits(sd::Shape{1, rays.size()});
  examples::trace(bvh, sd::Stream<Ray, 2>(hits.shape(), rays), wanted, hits);
  return hits.to_vector();
}

Mesh read_text(std::string_view text) {
  const auto path = std::filesystem::temp_directory_path() / ("streamdsl_" + std::to_string(getpid()) + ".obj");
  examples::write_file(path, text);
  Mesh mesh = examples::read_obj(path);
  std::filesystem::remove(path);
  return mesh;
}

}  // namespace

TEST_CASE("raytracer finds the hits that a search of every triangle finds", "[examples]") {
  const int count = GENERATE(0, 1, 4, 5, 300);
  const Wanted wanted = GENERATE(Wanted::nearest_hit, Wanted::any_hit);
  std::mt19937 engine(1);
  const std::vector<Triangle> triangles = random_triangles(count, engine);
  std::vector<Ray> rays;
  for (int index = 0; index < 250; ++index) {
    rays.push_back({random_point(engine), random_point(engine)});
    rays.push_back({random_point(engine), index % 2 == 0 ? sd::float3{1, 0, 0} : sd::float3{0, -1, -0.f}});
  }

  const examples::Bvh bvh = examples::build_bvh(triangles);
  const std::vector<Triangle> reordered = bvh.triangles.to_vector();
  const std::vector<Hit> hits = traced(bvh, rays, wanted);
  for (std::size_t index = 0; index < rays.size(); ++index) {
    CAPTURE(count, wanted, index);
    const Hit& hit = hits[index];
    const double nearest = nearest_distance(triangles, rays[index]);
    REQUIRE((hit.triangle < 0) == (nearest == miss));
    if (hit.triangle >= 0) {
      const double distance = distance_to(reordered.at(static_cast<std::size_t>(hit.triangle)), rays[index]);
      REQUIRE(hit.distance == Approx(distance).margin(1e-4));
      REQUIRE((wanted == Wanted::any_hit || distance == nearest));
    }
  }
}

TEST_CASE("raytracer lets no ray through the seams of a mesh", "[examples]") {
  std::vector<Triangle> triangles;
  std::vector<Ray> rays;
  const auto at = [](int x, int y) { return 0.1f * sd::cast<float>(sd::int3{x, y, 0}); };
  for (int x = -5; x < 5; ++x) {
    for (int y = -5; y < 5; ++y) {
      triangles.push_back({at(x, y), at(x + 1, y), at(x + 1, y + 1), {}});
      triangles.push_back({at(x, y), at(x + 1, y + 1), at(x, y + 1), {}});
      rays.push_back({at(x, y) + sd::float3{0, 0, 1}, {0, 0, -1}});
      rays.push_back({{0, 0, 1}, at(x, y) + sd::float3{0.03f, 0.03f, -1}});
    }
  }
  for (const Hit& hit : traced(examples::build_bvh(triangles), rays, Wanted::nearest_hit)) {
    REQUIRE(hit.distance == Approx(1));
  }
}

TEST_CASE("raytracer darkens the floor just where the model hides the sun", "[examples]") {
  constexpr int rows = 30;
  constexpr int columns = 44;
  const std::vector<Triangle> scene = examples::stage(read_text("v -3 0 0\nv 3 0 0\nv 0 3 1\nf 1 2 3"), false);
  const examples::Shot shot = examples::shot_from(70, 60, rows, columns);
  const std::vector<sd::float3> pixels =
      examples::render(examples::build_bvh(scene), shot, rows, columns, 1).to_vector();

  int shaded = 0;
  for (int pixel = 0; pixel < rows * columns; ++pixel) {
    CAPTURE(pixel);
    const sd::float2 place =
        sd::cast<float>(sd::int2{pixel % columns - columns / 2, pixel / columns - rows / 2}) + 0.5f;
    const Ray ray{shot.eye, shot.forward + place.x * shot.right + place.y * shot.down};
    const sd::float3 point = ray.origin + static_cast<float>(nearest_distance(scene, ray)) * ray.direction;
    const sd::float3 colour = pixels[static_cast<std::size_t>(pixel)];
    const bool on_model = distance_to(scene[0], ray) != miss;
    REQUIRE((colour.x > 1.5f * colour.z) == on_model);
    if (!on_model) {
      const bool in_shadow = distance_to(scene[0], {point, shot.to_sun}) != miss;
      REQUIRE((colour.x < 0.6f) == in_shadow);
      shaded += in_shadow ? 1 : 0;
    }
  }
  CHECK(shaded > 20);
}

TEST_CASE("raytracer stages a small, distant model whose z axis is up", "[examples]") {
  const Triangle placed = examples::stage(read_text("v 1e9 0 -2\nv 1e9 0 2\nv 1e9 0 1\nf 1 2 3"), true)[0];
  CHECK(placed.a == sd::float3{0, -1, 0});
  CHECK(placed.c == sd::float3{0, 0.5f, 0});
}

TEST_CASE("raytracer reads OBJ files as exporters and editors write them", "[examples]") {
  const char* text =
      GENERATE("v 0 0 0\nv 1.5 0 0\nv 0 1 -2\nf 1 2 3\n", "\xef\xbb\xbfv 0 0 0\r\nv 1.5 0 0\r\n\r\nv 0 1 -2\r\nf 1 2 3",
               "V 0 0 0\rV 1.5 0 0\rV 0 1 -2\rF 1 2 3\r",
               "# caf\xe9\n  v\t0 0 0 1\nv +15E-1 0. .0 1 0 0\nv 0 1 -2 # tip\nf 1 2 3 #\n",
               "mtllib C:\\models\\\nv 0 0 0\nv 1.5 0 0\nv 0 1 -2\nvt 0 0\nvn 0 0 1\ng a b\ns off\n"
               "usemtl red\nl 1 2\nf 1/1 2//1 3/1/1\n",
               "v 9 9 9\nv 0 0 0\nv 1.5 0 0\nv 0 1 -2\nf -3 \\\r\n -2\\\n-1\nv 9 9 9\n");
  CAPTURE(text);
  CHECK(read_text(text) == Mesh{{sd::double3{0, 0, 0}, sd::double3{1.5, 0, 0}, sd::double3{0, 1, -2}}});
}

TEST_CASE("raytracer keeps the area of a concave face, whichever corner is first", "[examples]") {
  std::vector<sd::double3> u_shape{{0, 0, 0}, {1, 0, 0}, {3, 0, 0}, {3, 0, 3}, {2, 0, 3},
                                   {2, 0, 1}, {1, 0, 1}, {1, 0, 3}, {0, 0, 3}};
  if (GENERATE(false, true)) {
    std::reverse(u_shape.begin(), u_shape.end());
  }
  std::rotate(u_shape.begin(), u_shape.begin() + GENERATE(range(0, 9)), u_shape.end());
  double area = 0;
  for (const auto& [a, b, c] : examples::triangulate(u_shape)) {
    area += sd::length(sd::cross(b - a, c - a)) / 2;
  }
  CHECK(area == Approx(7));
}
