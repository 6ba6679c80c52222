// Copy, scale, add and triad, in the library and in OpenMP.
#include "workloads/elementwise.hpp"

#include "harness/bench.hpp"

namespace bench {
namespace {

float element(Operation operation, const float* x, const float* y, std::size_t i) {
  switch (operation) {
    case Operation::copy:
      return x[i];
    case Operation::scale:
      return Elementwise::factor * x[i];
    case Operation::add:
      return x[i] + y[i];
    default:
      return x[i] + Elementwise::factor * y[i];
  }
}

template <Operation Chosen>
void with_streamdsl_at(Trial& trial, std::size_t count) {
  const Elementwise problem(count, Chosen);
  const sd::Stream<float> x(problem.x, device_of(trial));
  const sd::Stream<float> y(problem.y, device_of(trial));
  sd::Stream<float> result(problem.count, device_of(trial));
  trial.measure(problem.work(), [&] {
    if constexpr (Chosen == Operation::copy) {
      result = x;
    } else if constexpr (Chosen == Operation::scale) {
      result = Elementwise::factor * x;
    } else if constexpr (Chosen == Operation::add) {
      result = x + y;
    } else {
      result = x + Elementwise::factor * y;
    }
  });
  problem.check(trial, fetch(result));
}

template <Operation Chosen>
void elementwise_with_streamdsl(Trial& trial) {
  with_streamdsl_at<Chosen>(trial, trial.size());
}

template <Operation Chosen>
void loop(const float* x, const float* y, float* result, std::size_t count) {
#pragma omp parallel for simd schedule(static) firstprivate(x, y, result)
  for (std::size_t i = 0; i < count; ++i) {
    result[i] = element(Chosen, x, y, i);
  }
}

template <Operation Chosen>
void elementwise_with_openmp(Trial& trial) {
  const Elementwise problem(trial.size(), Chosen);
  const std::span<float> result = scratch<float>(problem.count);
  trial.measure(problem.work(),
                [&] { loop<Chosen>(problem.x.data(), problem.y.data(), result.data(), problem.count); });
  problem.check(trial, result);
}

const Workload copy("copy", elementwise_with_streamdsl<Operation::copy>, Elementwise::sweep);
const Workload scale("scale", elementwise_with_streamdsl<Operation::scale>, Elementwise::sweep);
const Workload add("add", elementwise_with_streamdsl<Operation::add>, Elementwise::sweep);
const Workload triad("triad", elementwise_with_streamdsl<Operation::triad>, Elementwise::sweep);
const Workload cached_triad("triad_cached", elementwise_with_streamdsl<Operation::triad>, only_at(1 << 18));

const Peer copy_peer("copy", "OpenMP", elementwise_with_openmp<Operation::copy>, on_host);
const Peer scale_peer("scale", "OpenMP", elementwise_with_openmp<Operation::scale>, on_host);
const Peer add_peer("add", "OpenMP", elementwise_with_openmp<Operation::add>, on_host);
const Peer triad_peer("triad", "OpenMP", elementwise_with_openmp<Operation::triad>, on_host, {.cpu = 0.9});
const Peer cached_triad_peer("triad_cached", "OpenMP", elementwise_with_openmp<Operation::triad>, on_host,
                             {.cpu = 0.95});

}  // namespace

void Elementwise::check(Trial& trial, std::span<const float> result) const {
  trial.check(count_wrong(result, 1e-6, [&](std::size_t i) { return element(operation, x.data(), y.data(), i); }));
}

void dense_triad(Trial& trial, std::size_t count) {
  with_streamdsl_at<Operation::triad>(trial, count);
}

}  // namespace bench
