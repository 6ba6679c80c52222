// Makes the default device compile every algorithm's shaders, for elements of many sizes. It names each call first, so
// that what a driver then prints can be told apart. The suite checks the results.
#include <cstdio>
#include <streamdsl/fft.hpp>
#include <streamdsl/linalg.hpp>

#include "support/structs.hpp"

namespace sd = streamdsl;

namespace {

constexpr int side = 512;
constexpr int length = side * side;  // Enough for each algorithm's later passes.

// Calls with doubles are left out where the device has none.
void run(const char* algorithm, const char* type, auto call) {
  std::printf("call\t%s of %s\n", algorithm, type);
  std::fflush(stdout);
  try {
    call();
  } catch (const sd::Error& error) {
    if (std::string_view(error.what()).find("shaderFloat64") == std::string_view::npos) {
      throw;
    }
    std::printf("left out\t%s of %s\n", algorithm, type);
  }
}

template <class T>
void fold_and_filter(const char* type, auto op, auto predicate) {
  const sd::Stream<T, 2> table(sd::Shape{side, side});
  const sd::Stream<int> indices(length);
  sd::Stream<T> in(length);
  sd::Stream<T> out(length);
  sd::Stream<T, 2> rows(sd::Shape{side, 1});
  run("reduce", type, [&] { static_cast<void>(sd::reduce(in, T{}, op)); });
  run("reduce_into", type, [&] { sd::reduce_into(rows, table, T{}, op); });
  run("a scan", type, [&] { sd::inclusive_scan(out, in, T{}, op); });
  run("a scan in place", type, [&] { sd::exclusive_scan(in, in, T{}, op); });
  run("filter", type, [&] { static_cast<void>(sd::filter(in, predicate)); });
  run("filter at rank 2", type, [&] { static_cast<void>(sd::filter(table, predicate)); });
  run("scatter", type, [&] { sd::scatter(out, indices, in, op); });
}

template <class Key>
void sort_keys_and_pairs(const char* type) {
  sd::Stream<Key> keys(length);
  sd::Stream<float> words(length);
  sd::Stream<std::int64_t> long_words(length);
  run("sort", type, [&] { sd::sort(keys); });
  run("sort_by_key with 4 bytes", type, [&] { sd::sort_by_key(keys, words); });
  run("sort_by_key with 8 bytes", type, [&] { sd::sort_by_key(keys, long_words); });
  run("a short sort", type, [&] { sd::sort(keys.domain(0, 100)); });
  run("a short sort_by_key", type, [&] { sd::sort_by_key(keys.domain(0, 100), long_words.domain(0, 100)); });
}

template <class T>
void use_scalars(const char* type) {
  fold_and_filter<T>(type, std::plus<>{}, [](auto x) { return x > 3; });
  sort_keys_and_pairs<T>(type);
  const sd::Stream<T> in(length);
  run("sum", type, [&] { static_cast<void>(sd::sum(in)); });
  run("min_value", type, [&] { static_cast<void>(sd::min_value(in)); });
  run("argmax", type, [&] { static_cast<void>(sd::argmax(in)); });
  if constexpr (std::integral<T>) {
    sd::Stream<int> counts(256);
    run("histogram", type, [&] { sd::histogram(counts, in); });
  }
}

template <class T>
void use_vectors(const char* type) {
  fold_and_filter<T>(type, std::plus<>{}, [](auto v) { return v.x > v.y; });
}

void use_structs() {
  constexpr auto heavier = [](auto a, auto b) { return sd::select(b.mass > a.mass, b, a); };
  constexpr auto later = [](auto a, auto b) { return sd::select(b.time > a.time, b, a); };
  fold_and_filter<support::Affine>("Affine", support::compose, [](auto step) { return step.scale > step.shift; });
  fold_and_filter<support::Particle>("Particle", heavier, [](auto particle) { return particle.mass > 1; });
  fold_and_filter<support::Record>("Record", later, [](auto record) { return record.valid; });
  sd::Stream<support::Particle> particles(length);
  run("sort", "Particle", [&] { sd::sort(particles); });
}

template <class Key>
void sort_parts(const char* type) {
  sd::Stream<Key, 2> table(sd::Shape{side / 16, 16 * side});
  const sd::Stream<int> offsets(side);
  run("sort_along", type, [&] { sd::sort_along(table, 1); });
  run("sort_segments", type, [&] { sd::sort_segments(table.flat(), offsets); });
  run("top_k", type, [&] { static_cast<void>(sd::top_k(table, 10)); });
}

template <class T>
void transpose(const char* type) {
  const sd::Stream<T, 2> table(sd::Shape{256, 256});
  run("a transposed copy", type, [&] { static_cast<void>(sd::eval(table.transposed())); });
}

void use_comparators_and_atomics() {
  sd::Stream<int> keys(length);
  sd::Stream<float> values(length);
  sd::Stream<support::Particle> particles(length);
  run("a sort by a comparator", "int",
      [&] { sd::sort_by_key(keys, values, [](auto a, auto b) { return a % 8 < b % 8; }); });
  run("a sort by a comparator", "Particle",
      [&] { sd::sort(particles, [](auto a, auto b) { return a.mass < b.mass; }); });
  run("merge", "float", [&] { static_cast<void>(sd::merge(values, values)); });
  run("lower_bound", "float", [&] { keys = sd::lower_bound(values, values); });
  run("an unordered scatter", "float", [&] { sd::scatter(values, keys, 1, std::plus<>{}, sd::unordered); });
}

template <class T>
void fold_segments(const char* type, auto op) {
  const sd::Stream<int> keys(length);
  sd::Stream<T> in(length);
  sd::Stream<T, 2> table(sd::Shape{side, side});
  run("a scan by key", type, [&] { sd::inclusive_scan_by_key(in, keys, in, T{}, op); });
  run("a scan of columns", type, [&] { sd::inclusive_scan(table, table, T{}, op, 0); });
  run("reduce_by_key", type, [&] { static_cast<void>(sd::reduce_by_key(keys, in, op)); });
  run("unique", type, [&] { static_cast<void>(sd::unique(in)); });
}

void use_expressions() {
  const sd::Stream<float> x(length);
  const sd::Stream<float> y(length);
  sd::Stream<float> out(length);
  sd::Stream<int> counts(length);
  const auto fuse = [&](const char* type, const auto& e) {
    run("sum", type, [&] { static_cast<void>(sd::sum(e)); });
    run("a scan", type, [&] { sd::inclusive_scan(out, e, 0, std::plus<>{}); });
    run("a scan into int", type, [&] { sd::inclusive_scan(counts, e > 0, 0, std::plus<>{}); });
    run("filter", type, [&] { static_cast<void>(sd::filter(e, [](auto v) { return v > 0; })); });
    run("histogram", type, [&] { sd::histogram(counts, sd::cast<int>(e)); });
  };
  fuse("x * y + x", x * y + x);
  fuse("exp(x) / y", sd::exp(x) / y);
  for (const int columns : {4, 128, 1023, 8192}) {
    sd::Stream<float, 2> z(sd::Shape{64, columns});
    for (const int axis : {0, 1}) {
      const auto e = sd::exp(z - sd::max_along(z, axis));
      run("softmax", "float", [&] { z = e / sd::sum_along(e, axis); });
    }
  }
  const auto moved = sd::concatenate(0, sd::shifted(x, {1}, sd::Edge::zero), sd::take(y, counts, 0));
  run("sum", "moved elements", [&] { static_cast<void>(sd::sum(moved.reshaped(sd::Shape{2, length}).transposed())); });
}

template <class T>
void multiply(const char* type) {
  for (const int side : {32, 1023, 1024}) {
    const sd::Stream<T, 2> a(sd::Shape{side, 1024});
    run("matmul", type, [&] { static_cast<void>(sd::matmul(a, a.transposed())); });
    run("matmul", type, [&] { static_cast<void>(sd::matmul(a.transposed(), a)); });
    run("matmul", type, [&] { static_cast<void>(sd::matmul(a, a.row(0))); });
  }
}

template <class Real>
void transform(const char* type) {
  for (const int points : {64, 1000, 1031, 4096}) {
    const sd::Stream<std::complex<Real>, 2> x(sd::Shape{256, points});
    run("fft", type, [&] { static_cast<void>(sd::fft(x, {0, 1})); });
  }
}

constexpr auto push_twice = sd::kernel([](sd::In<float> x, sd::Push<float> out) {
  out.push(x);
  out.push(-x);
});

}  // namespace

int main() {
  use_scalars<std::int8_t>("int8");
  use_scalars<std::uint16_t>("uint16");
  use_scalars<int>("int");
  use_scalars<float>("float");
  use_scalars<std::int64_t>("int64");
  use_scalars<double>("double");
  use_vectors<sd::uchar4>("uchar4");
  use_vectors<sd::float3>("float3");
  use_vectors<sd::float4>("float4");
  use_structs();
  sort_parts<float>("float");
  sort_parts<std::int64_t>("int64");
  transpose<float>("float");
  transpose<support::Particle>("Particle");
  use_comparators_and_atomics();
  fold_segments<float>("float", std::plus<>{});
  fold_segments<sd::float4>("float4", std::plus<>{});
  use_expressions();
  multiply<float>("float");
  multiply<double>("double");
  multiply<sd::half>("half");
  multiply<std::int8_t>("int8");
  transform<float>("float");
  transform<double>("double");
  sd::Stream<float> pushed;
  run("Push", "float", [&] { push_twice(sd::Stream<float>(length), pushed); });
}
