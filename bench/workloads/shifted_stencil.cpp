// A 5-point stencil written with sd::shifted, beside the same as a kernel with a Gather.
#include <bit>
#include <cmath>

#include "harness/bench.hpp"

namespace bench {
namespace {

using Plane = sd::Stream<float, 2>;

template <sd::Edge Past>
struct FivePoints {
  constexpr void operator()(sd::Instance it, sd::Gather<float, 2> field, sd::Out<float> result) const {
    const auto at = [&](int dy, int dx) {
      const auto place = sd::make<sd::int2>(it.index(0) + dy, it.index(1) + dx);
      return Past == sd::Edge::wrap ? field.wrapped(place) : field(place);
    };
    result = at(-1, 0) + at(1, 0) + at(0, -1) + at(0, 1) - 4 * at(0, 0);
  }
};

template <sd::Edge Past>
void five_points_by_gather(const Plane& field, Plane& result) {
  sd::kernel(FivePoints<Past>{})(field, result);
}

template <sd::Edge Past>
void five_points_by_shifts(const Plane& field, Plane& result) {
  const auto at = [&](int dy, int dx) {
    if constexpr (Past == sd::Edge::clamp) {
      return sd::shifted(field, {dy, dx});
    } else {
      return sd::shifted(field, {dy, dx}, Past);
    }
  };
  result = at(-1, 0) + at(1, 0) + at(0, -1) + at(0, 1) - 4 * field;
}

template <sd::Edge Past, void (*step)(const Plane&, Plane&)>
void five_points(Trial& trial) {
  const std::size_t columns = std::bit_ceil(static_cast<std::size_t>(std::sqrt(trial.size())));
  const std::size_t rows = trial.size() / columns;
  const std::span<const float> values = random<float>(rows * columns, {.seed = 1});
  const Plane field(sd::Shape{rows, columns}, values, device_of(trial));
  Plane result(field.shape(), device_of(trial));
  trial.measure(bytes(2 * values.size_bytes()).with_transfers(values.size_bytes(), values.size_bytes()),
                [&] { step(field, result); });
  const auto before = [](std::size_t i, std::size_t n) { return i > 0 ? i - 1 : Past == sd::Edge::wrap ? n - 1 : 0; };
  const auto after = [](std::size_t i, std::size_t n) { return i + 1 < n ? i + 1 : Past == sd::Edge::wrap ? 0 : i; };
  trial.check(count_wrong(fetch(result), 1e-5, [&](std::size_t cell) {
    const std::size_t y = cell / columns;
    const std::size_t x = cell % columns;
    return values[before(y, rows) * columns + x] + values[after(y, rows) * columns + x] +
           values[y * columns + before(x, columns)] + values[y * columns + after(x, columns)] - 4 * values[cell];
  }));
}

template <sd::Edge Past>
struct ShiftedStencil {
  const char* name;
  Workload workload{name,
                    five_points<Past, five_points_by_shifts<Past>>,
                    {.full = {.gpu = 1 << 26, .cpu = 1 << 24, .software = 1 << 18}}};
  Peer peer{name, "gather_kernel", five_points<Past, five_points_by_gather<Past>>, anywhere, {.gpu = 0.9, .cpu = 0.9}};
};

const ShiftedStencil<sd::Edge::clamp> clamped_shifts{"shifted_stencil"};
const ShiftedStencil<sd::Edge::wrap> wrapped_shifts{"shifted_stencil_wrap"};

}  // namespace
}  // namespace bench
