// Triad where wide aligned loads are harder to use, beside the library's own triad on whole float streams.
#include <cstdint>

#include "harness/bench.hpp"
#include "workloads/elementwise.hpp"

namespace bench {
namespace {

Work work_on(std::size_t bytes_in_each) {
  return bytes(3 * bytes_in_each).with_transfers(2 * bytes_in_each, bytes_in_each);
}

// The elements outside the view must stay zero.
void check_inside(Trial& trial, const Elementwise& problem, std::span<const float> result, auto is_inside) {
  trial.check(count_wrong(result, 1e-6, [&](std::size_t i) {
    return is_inside(i) ? problem.x[i] + Elementwise::factor * problem.y[i] : 0.f;
  }));
}

// The interior of a matrix, as a stencil would use it.
void strided(Trial& trial) {
  const Elementwise problem(trial.size(), Operation::triad);
  const std::size_t columns = trial.side();
  const std::size_t rows = problem.count / columns;
  const sd::Stream<float, 2> x(sd::Shape{rows, columns}, problem.x, device_of(trial));
  const sd::Stream<float, 2> y(sd::Shape{rows, columns}, problem.y, device_of(trial));
  sd::Stream<float, 2> result(sd::Shape{rows, columns}, device_of(trial));
  const auto interior = [&](auto& stream) { return stream.domain(sd::Index{1, 1}, sd::Index{rows - 1, columns - 1}); };
  trial.measure(work_on((rows - 2) * (columns - 2) * sizeof(float)),
                [&] { interior(result) = interior(x) + Elementwise::factor * interior(y); });
  check_inside(trial, problem, fetch(result), [&](std::size_t i) {
    const std::size_t column = i % columns;
    return i >= columns && i < problem.count - columns && column > 0 && column < columns - 1;
  });
}

void unaligned(Trial& trial) {
  const Elementwise problem(trial.size(), Operation::triad);
  const sd::Stream<float> x(problem.x, device_of(trial));
  const sd::Stream<float> y(problem.y, device_of(trial));
  sd::Stream<float> result(problem.count, device_of(trial));
  const auto tail = [](auto& stream) { return stream.domain(1, stream.size()); };
  trial.measure(work_on((problem.count - 1) * sizeof(float)),
                [&] { tail(result) = tail(x) + Elementwise::factor * tail(y); });
  check_inside(trial, problem, fetch(result), [](std::size_t i) { return i > 0; });
}

using Byte = std::uint8_t;

struct ByteTriad {
  void check(Trial& trial, std::span<const Byte> result) const {
    trial.check(count_wrong(result, 0, [&](std::size_t i) { return static_cast<Byte>(x[i] + 3 * y[i]); }));
  }

  std::size_t count;
  std::span<const Byte> x = random<Byte>(count, {.seed = 1, .low = 0, .high = 256});
  std::span<const Byte> y = random<Byte>(count, {.seed = 2, .low = 0, .high = 256});
};

void narrow(Trial& trial) {
  const ByteTriad problem{trial.size()};
  const sd::Stream<Byte> x(problem.x, device_of(trial));
  const sd::Stream<Byte> y(problem.y, device_of(trial));
  sd::Stream<Byte> result(problem.count, device_of(trial));
  trial.measure(work_on(problem.count), [&] { result = sd::cast<Byte>(x + 3 * y); });
  problem.check(trial, fetch(result));
}

void add_bytes(const Byte* x, const Byte* y, Byte* result, std::size_t count) {
#pragma omp parallel for simd schedule(static) firstprivate(x, y, result)
  for (std::size_t i = 0; i < count; ++i) {
    result[i] = static_cast<Byte>(x[i] + 3 * y[i]);
  }
}

void narrow_with_openmp(Trial& trial) {
  const ByteTriad problem{trial.size()};
  const std::span<Byte> result = scratch<Byte>(problem.count);
  trial.measure(work_on(problem.count),
                [&] { add_bytes(problem.x.data(), problem.y.data(), result.data(), problem.count); });
  problem.check(trial, result);
}

void as_many_floats(Trial& trial) {
  dense_triad(trial, trial.size());
}

void as_many_bytes(Trial& trial) {
  dense_triad(trial, trial.size() / sizeof(float));
}

const Workload strided_workload("triad_strided", strided, Elementwise::sweep);
const Workload unaligned_workload("triad_unaligned", unaligned, Elementwise::sweep);
const Workload narrow_workload("triad_uint8", narrow, {.full = {.gpu = 1 << 30, .cpu = 1 << 28, .software = 1 << 22}});

const Peer strided_peer("triad_strided", "dense_float", as_many_floats, anywhere, {.gpu = 0.85});
const Peer unaligned_peer("triad_unaligned", "dense_float", as_many_floats, anywhere, {.gpu = 0.85});
const Peer narrow_peer("triad_uint8", "dense_float", as_many_bytes, anywhere, {.gpu = 0.85});
const Peer narrow_loop("triad_uint8", "OpenMP", narrow_with_openmp, on_host, {.cpu = 0.9});

}  // namespace
}  // namespace bench
