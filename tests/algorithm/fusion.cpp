// Expressions with several reductions: their values, and the kernels into which the planner cuts them.
#include <streamdsl/graph/recording.hpp>

#include "algorithm/host_array.hpp"

using namespace support;
using host::agrees;
using host::Array;
using host::Extents;
using host::random_array;

namespace {

using Cube = sd::Stream<float, 3>;

// Each formula takes streams and host arrays alike.
auto softmax(const auto& z, int axis) {
  const auto e = exp(z - max_along(z, axis));
  return e / sum_along(e, axis);
}

auto layer_norm(const auto& x, const auto& gain, const auto& bias) {
  const auto centred = x - mean_along(x, -1);
  return centred / sqrt(mean_along(centred * centred, -1) + 1e-5F) * gain + bias;
}

auto log_sum_exp(const auto& z, int axis) {
  return max_along(z, axis) + log(sum_along(exp(z - max_along(z, axis)), axis));
}

auto cosine_distance(const auto& a, const auto& b) {
  return 1.0F - sum_along(a * b, -1) / sqrt(sum_along(a * a, -1) * sum_along(b * b, -1));
}

auto nearest_centre(const auto& points, const auto& centres) {
  return argmin_along(sum_along((points - centres) * (points - centres), 2), 1);
}

auto nested(const auto* x, const int* axes) {
  return x[0] - max_along(x[1] - sum_along(x[2], axes[0]), axes[1]) + sum_along(x[3], axes[2]);
}

auto forked(const auto* x, const int* axes) {
  return sum_along(max_along(x[0], axes[0]) * x[1], axes[1]) - max_along(x[2], axes[2]);
}

// The launches and primitives that some work makes on the CPU, where the same planner cuts it.
int kernels_in(const std::function<void()>& work) {
  struct Counter : sd::detail::Recording<> {
    using Recording::Recording;
    int count = 0;
    void launch(const sd::detail::Launch& /*launch*/) override { ++count; }
    void run(const sd::detail::Primitive& /*primitive*/) override { ++count; }
  } counter(backend_of(sd::Device::cpu()));
  work();
  return counter.count;
}

bool compiles_slowly() {
  return sd::default_device().is_software();
}

}  // namespace

TEST_CASE("softmax on rows of any length, along any axis") {
  std::vector<std::pair<Extents, int>> cases = {{{2, 70, 3}, -1},  {{1, 5, 1}, 2},    {{3, 11, 32}, 2},
                                                {{1, 3, 1024}, 2}, {{1, 3, 1001}, 2}, {{1, 2, 70001}, 2},
                                                {{2, 37, 70}, 1},  {{0, 2, 5}, 2}};
  if (!compiles_slowly()) {
    for (const int length : {2, 4, 5, 8, 12, 17, 63, 64, 65, 256, 257, 520, 2048, 2049, 8191, 8192, 16388, 32768}) {
      cases.push_back({{2, 3, length}, 2});
      cases.push_back({{length, 1, length < 300 ? 150 : 3}, 0});
    }
  }
  for (const auto& [extents, axis] : cases) {
    CAPTURE(extents[0], extents[1], extents[2], axis);
    const Array z = random_array(extents, 1);
    const double length = at(extents, (axis + 3) % 3);
    Cube p = z.stream();
    const Cube first = softmax(p, axis);
    p = softmax(p, axis);
    CHECK(agrees(p, softmax(z, axis), 1e-5 / length + 1e-7));
    CHECK(holds(p, first.to_vector()));
  }
}

TEST_CASE("softmax reads and writes views, and runs in a graph") {
  const Array z = random_array({2, 9, 20}, 2);
  Cube frame(sd::Shape{2, 11, 23});
  const auto inner = frame.domain({0, 1, 2}, {2, 10, 22});
  const sd::Graph graph = sd::record(sd::default_device(), [&] { inner.assign(softmax(inner, -1)); });
  inner.assign(z.stream());
  graph.run();
  CHECK(agrees(inner, softmax(z, -1), 1e-6));
  graph.run();
  CHECK(agrees(inner, softmax(softmax(z, -1), -1), 1e-6));
  CHECK(std::abs(sd::sum(frame) - 2 * 9) < 1e-4);
}

TEST_CASE("layer norm, log-sum-exp, cosine distance and a step of k-means") {
  for (const int length : compiles_slowly() ? std::vector{200} : std::vector{3, 7, 200, 768}) {
    const Array a = random_array({2, 40, length}, 3);
    const Array b = random_array({2, 40, length}, 4);
    const Array gain = random_array({1, 1, length}, 5);
    const Array bias = random_array({1, 1, length}, 6);
    CHECK(agrees(Cube(layer_norm(a.stream(), gain.stream(), bias.stream())), layer_norm(a, gain, bias), 1e-5));
    CHECK(agrees(Cube(log_sum_exp(a.stream(), 2)), log_sum_exp(a, 2), 1e-6));
    CHECK(agrees(Cube(cosine_distance(a.stream(), b.stream())), cosine_distance(a, b), 1e-6));
    const Array points = random_array({150, 1, 3}, 7);
    const Array centres = random_array({1, length, 3}, 8);
    CHECK(agrees(sd::eval(nearest_centre(points.stream(), centres.stream())), nearest_centre(points, centres)));
  }
}

TEST_CASE("reductions along one axis of one shape are one kernel with their root") {
  const sd::Device cpu = sd::Device::cpu();
  Cube x(sd::Shape{4, 6, 100}, cpu);
  Cube y(x.shape(), cpu);
  Cube column(sd::Shape{4, 6, 1}, cpu);
  const Cube gain(sd::Shape{1, 1, 100}, cpu);
  CHECK(kernels_in([&] { y = softmax(x, 2); }) == 1);
  CHECK(kernels_in([&] { x = softmax(x, 0); }) == 1);
  CHECK(kernels_in([&] { y = layer_norm(x, gain, gain); }) == 1);
  CHECK(kernels_in([&] { column = log_sum_exp(x, 2); }) == 1);
  CHECK(kernels_in([&] { column = cosine_distance(x, y); }) == 1);
  CHECK(kernels_in([&] { CHECK(softmax(x, 1).shape() == x.shape()); }) == 0);

  sd::Stream<std::int64_t, 3> nearest(sd::Shape{4, 1, 1}, cpu);
  const Cube points(sd::Shape{4, 1, 100}, cpu);
  const Cube centres(sd::Shape{1, 6, 100}, cpu);
  CHECK(kernels_in([&] { nearest = nearest_centre(points, centres); }) == 2);

  if (!sd::default_device().is_cpu()) {
    const Cube z(sd::Shape{3, 5, 7});
    const std::uint64_t before = compile_count();
    const Cube p = log_sum_exp(z, 0);
    CHECK(compile_count() == before + 1);
  }
}

TEST_CASE("a reduction that appears twice runs once, and mixed axes take the fewest kernels") {
  const sd::Device cpu = sd::Device::cpu();
  // These rows are too long to fuse, so each distinct reduction is a kernel.
  Cube z(sd::Shape{1, 2, 200000}, cpu);
  CHECK(kernels_in([&] { z = softmax(z, 2); }) == 3);

  const Cube x(sd::Shape{4, 6, 100}, cpu);
  Cube y(x.shape(), cpu);
  const sd::View<const float, 3> all = x.domain({0, 0, 0}, {4, 6, 100});
  const sd::View<const float, 3> operands[] = {all, all, all, all};
  const auto count = [&](const Extents& axes) { return kernels_in([&] { y = nested(operands, axes.data()); }); };
  CHECK(count({1, 1, 1}) == 1);
  CHECK(count({0, 1, 1}) == 2);
  CHECK(count({0, 1, 0}) == 2);
  CHECK(count({1, 1, 0}) == 2);
  CHECK(count({0, 1, 2}) == 3);
}

TEST_CASE("a reduction may read its destination in any order, but the rest of the tree may not") {
  const Array z = random_array({1, 40, 40}, 9);
  const Array turned({1, 40, 40}, [&](const Extents& place) { return z.at({0, place[2], place[1]}); });
  Cube stream = z.stream();
  const int axes[] = {2, 2, 2};
  const sd::View<float, 3> all = stream.domain({0, 0, 0}, {1, 40, 40});
  const sd::View<float, 3> within[] = {all, all, all.transposed(), all.transposed()};
  const Array expected[] = {z, z, turned, turned};
  stream = nested(within, axes);
  CHECK(agrees(stream, nested(expected, axes)));

  const sd::View<float, 3> outside[] = {all.transposed(), all, all, all};
  CHECK_REFUSED(overlap, "the destination is written", stream = nested(outside, axes));
  CHECK(agrees(stream, nested(expected, axes)));
}

TEST_CASE("random trees agree with a scalar evaluator") {
  const unsigned seeds = sd::default_device().is_cpu() ? 600 : compiles_slowly() ? 4 : 24;
  for (unsigned seed = 0; seed < seeds; ++seed) {
    std::mt19937 engine(seed);
    const auto below = [&](int count) { return static_cast<int>(engine() % static_cast<unsigned>(count)); };
    Extents whole{1 + below(5), 1 + below(9), 1 + below(9)};
    at(whole, below(3)) *= below(2) == 0 ? 1 : 4 * (1 + below(10));
    std::vector<Array> arrays;
    std::vector<sd::View<float, 3>> views;
    while (views.size() < 4) {
      if (!views.empty() && below(2) == 0) {
        arrays.push_back(arrays.back());
        views.push_back(views.back());
        continue;
      }
      Extents extents = whole;
      at(extents, below(3)) = below(4) == 0 ? 1 : -1;
      for (std::size_t axis = 0; axis < 3; ++axis) {
        extents[axis] = extents[axis] < 0 ? whole[axis] : extents[axis];
      }
      arrays.push_back(random_array(extents, static_cast<unsigned>(engine())));
      const int layout = below(5);
      Cube frame(layout == 0 ? sd::Shape{extents[0], extents[2], extents[1]}
                             : sd::Shape{extents[0], extents[1], extents[2] + (layout == 1 ? 3 : 0)});
      const auto box = layout == 0 ? frame.transposed() : frame.domain({0, 0, 0}, {extents[0], extents[1], extents[2]});
      views.push_back(layout == 2 ? box.reversed(below(3)) : box);
      views.back().assign(arrays.back().stream());
    }
    int axes[3] = {below(3)};
    axes[1] = below(2) == 0 ? axes[0] : below(3);
    axes[2] = below(2) == 0 ? axes[0] : below(3);
    CAPTURE(seed);
    CHECK(agrees(Cube(nested(views.data(), axes)), nested(arrays.data(), axes)));
    CHECK(agrees(Cube(forked(views.data(), axes)), forked(arrays.data(), axes)));
  }
}
