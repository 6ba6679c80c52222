// The backward pass of three kernels, beside the kernel itself. Each is checked against forward mode, in one direction.
#include <streamdsl/autodiff.hpp>

#include "harness/bench.hpp"
#include "harness/cases.hpp"
#include "workloads/black_scholes.hpp"
#include "workloads/nbody.hpp"

namespace bench {
namespace {

template <class T, int N>
sd::Stream<T, N> random_stream(const Trial& trial, const sd::Shape<N>& shape, Distribution distribution) {
  const auto count = static_cast<std::size_t>(shape.size());
  const auto floats = random<float>(count * sizeof(T) / sizeof(float), distribution);
  return {shape, std::span(reinterpret_cast<const T*>(floats.data()), count), device_of(trial)};
}

constexpr auto inner = [](auto a, auto b) {
  if constexpr (sd::Scalar<sd::ElementOf<decltype(a)>>) {
    return sd::cast<double>(a * b);
  } else {
    return sd::cast<double>(sd::dot(a, b));
  }
};

// A problem has an input, an output, and a way to call its kernel on those.
template <class Problem>
void time_kernel(Trial& trial) {
  Problem problem(trial);
  trial.measure({}, [&] { Problem::call(Problem::kernel, problem.input, problem.output); });
  trial.check(std::isfinite(sd::sum(sd::map(inner, problem.output, problem.output))) ? 0 : 1);
}

// With J for the Jacobian and v for the input, J'(J v) . v is |J v|^2.
template <class Problem>
void time_backward(Trial& trial) {
  Problem problem(trial);
  auto pushed = problem.output;
  decltype(problem.input) pulled(problem.input.shape(), device_of(trial));
  Problem::call(sd::forward(Problem::kernel), sd::dual(problem.input, problem.input), sd::dual(problem.output, pushed));
  const auto backward = [&] {
    Problem::call(sd::backward(Problem::kernel), sd::dual(problem.input, pulled), sd::dual(problem.output, pushed));
  };
  backward();
  const double ratio = sd::sum(sd::map(inner, pulled, problem.input)) / sd::sum(sd::map(inner, pushed, pushed));
  trial.measure({}, backward);
  trial.check(std::abs(ratio - 1) < 1e-3 ? 0 : 1);
}

// The rows are the spots, strikes, years, rates and volatilities.
struct Greeks {
  using In = sd::In<float>;

  static constexpr auto kernel =
      sd::kernel([](In spot, In strike, In years, In rate, In volatility, sd::Out<float> price) {
        auto normal = [](auto d) { return 0.5f + 0.5f * sd::erf(d * BlackScholes<float>::root_half); };
        auto spread = volatility * sd::sqrt(years);
        auto d = (sd::log(spot / strike) + (rate + 0.5f * volatility * volatility) * years) / spread;
        price = spot * normal(d) - strike * sd::exp(-rate * years) * normal(d - spread);
      });

  sd::Stream<float, 2> input;
  sd::Stream<float> output;

  explicit Greeks(const Trial& trial)
      : input(random_stream<float>(trial, sd::Shape{5, trial.size()}, {.low = 0.2, .high = 1})),
        output(trial.size(), device_of(trial)) {}

  static void call(const auto& run, auto&& given, auto&& prices) {
    const auto row = [&](int number) {
      if constexpr (sd::Lazy<decltype(given)>) {
        return given.row(number);
      } else {
        return sd::dual(given.x.row(number), given.dx.row(number));
      }
    };
    run(row(0), row(1), row(2), row(3), row(4), prices);
  }
};

struct Stencil {
  static constexpr auto kernel = sd::kernel([](sd::Instance it, sd::Gather<float, 3> u, sd::Out<float> next) {
    auto z = it.index(0);
    auto y = it.index(1);
    auto x = it.index(2);
    next = 0.4f * u(z, y, x) +
           0.1f * (u(z - 1, y, x) + u(z + 1, y, x) + u(z, y - 1, x) + u(z, y + 1, x) + u(z, y, x - 1) + u(z, y, x + 1));
  });

  sd::Stream<float, 3> input;
  sd::Stream<float, 3> output;

  explicit Stencil(const Trial& trial) {
    const std::int64_t side = std::llround(std::cbrt(static_cast<double>(trial.size())));
    output = input = random_stream<float>(trial, sd::Shape{side, side, side}, {});
  }

  static void call(const auto& run, auto&& u, auto&& next) { run(u, next); }
};

struct Bodies {
  static constexpr auto kernel =
      sd::kernel([](sd::Instance it, sd::Gather<sd::float4> bodies, sd::Out<sd::float3> pull) {
        auto self = bodies(it.index(0)).xyz();
        auto sum = it.var(sd::float3{});
        for (auto j : it.range(bodies.extent(0))) {
          auto other = bodies(j);
          auto gap = other.xyz() - self;
          auto inverse = sd::rsqrt(NBody::softening + gap.x * gap.x + gap.y * gap.y + gap.z * gap.z);
          sum += other.w * inverse * inverse * inverse * gap;
        }
        pull = sum;
      });

  sd::Stream<sd::float4> input;
  sd::Stream<sd::float3> output;

  explicit Bodies(const Trial& trial)
      : input(random_stream<sd::float4>(trial, sd::Shape{trial.size()}, {.low = 0, .high = 1})),
        output(trial.size(), device_of(trial)) {}

  static void call(const auto& run, auto&& bodies, auto&& pulls) { run(bodies, pulls); }
};

template <class Problem>
struct Backward {
  const char* name;
  PerKind<std::size_t> sizes;
  Workload workload{name, time_backward<Problem>, without_sweep(sizes)};
  Peer peer{name, "own_kernel", time_kernel<Problem>, anywhere, {.gpu = 1.0 / 3}};
};

const Backward<Greeks> greeks_rows{"backward_black_scholes", {1 << 25, 1 << 21, 1 << 14}};
const Backward<Stencil> stencil_rows{"backward_stencil", {1 << 27, 1 << 21, 1 << 15}};
const Backward<Bodies> bodies_rows{"backward_nbody", {1 << 16, 1 << 13, 1 << 10}};

}  // namespace
}  // namespace bench
