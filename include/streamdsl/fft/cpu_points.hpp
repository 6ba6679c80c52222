// Single complex numbers on the CPU: the roots of unity, and the loops that need no vectors.
#pragma once

#include <cstring>

#include "streamdsl/fft/cpu_cells.hpp"
#include "streamdsl/ir/list.hpp"

namespace streamdsl::detail::cpu {

STREAMDSL_DETAIL_BEGIN_STRICT

template <class Real>
struct Point {
  Real re;
  Real im;

  [[nodiscard]] Point conjugated(bool does = true) const { return {re, does ? -im : im}; }
  [[nodiscard]] Point times(const Point& other) const {
    return {re * other.re - im * other.im, re * other.im + im * other.re};
  }
};

// exp(-2 pi i turn / period), as the product of two roots in a wider type.
template <class Real>
class Roots {
  using Wide = std::conditional_t<std::same_as<Real, float>, double, long double>;

 public:
  STREAMDSL_DETAIL_COLD explicit Roots(std::int64_t period)
      : shift_((floor_log2(period) + 1) / 2),
        fine_(1 << shift_),
        coarse_(static_cast<int>((period - 1) >> shift_) + 1) {
    for (int turn = 0; turn < fine_.size; ++turn) {
      fine_[turn] = exact(turn, period);
    }
    for (int turn = 0; turn < coarse_.size; ++turn) {
      coarse_[turn] = exact(std::int64_t{turn} << shift_, period);
    }
  }

  Point<Real> operator[](std::int64_t turn) const {
    const Point<Wide> root = coarse_.data[turn >> shift_].times(fine_.data[turn & (fine_.size - 1)]);
    return {static_cast<Real>(root.re), static_cast<Real>(root.im)};
  }

 private:
  // The angle is reduced in integers, so each quarter of a turn is exact.
  STREAMDSL_DETAIL_COLD static Point<Wide> exact(std::int64_t turn, std::int64_t period) {
    const std::int64_t quarters = (8 * turn + period) / (2 * period);
    const Wide angle = static_cast<Wide>(1.570796326794896619231321691639751442L) *
                       static_cast<Wide>(4 * turn - quarters * period) / static_cast<Wide>(period);
    Point<Wide> root{};
    if constexpr (std::same_as<Wide, double>) {
      root = {__builtin_cos(angle), -__builtin_sin(angle)};
    } else {
      root = {__builtin_cosl(angle), -__builtin_sinl(angle)};
    }
    root = quarters % 2 == 1 ? Point<Wide>{root.im, -root.re} : root;
    return (quarters & 2) != 0 ? Point<Wide>{-root.re, -root.im} : root;
  }

  int shift_;
  ir::List<Point<Wide>> fine_;
  ir::List<Point<Wide>> coarse_;
};

// For a processor that cannot run the vectors' loops. A cell is then one point.
template <class Real>
struct PlainLoops {
  using Cell = Point<Real>;

  static std::int64_t move_nothing(const Move& /*move*/) { return 0; }

  static void run_stage(const Stage& stage) {
    const auto* const roots = reinterpret_cast<const Cell*>(stage.roots);
    const std::int64_t gap = stage.length / stage.radix;
    for (std::int64_t number = 0; number < stage.count / stage.radix; ++number) {
      Cell* const cells = reinterpret_cast<Cell*>(stage.cells) + number / gap * stage.length + number % gap;
      Cell sums[largest_prime_radix] = {};
      for (std::int64_t pair = 0; pair < stage.radix * stage.radix; ++pair) {
        const std::int64_t point = pair / stage.radix;
        const std::int64_t j = pair % stage.radix;
        const Cell term = cells[j * gap].times(roots[point * j % stage.radix * gap * stage.root_step]);
        sums[point] = {sums[point].re + term.re, sums[point].im + term.im};
      }
      for (std::int64_t point = 0; point < stage.radix; ++point) {
        cells[point * gap] = sums[point].times(roots[point * (number % gap) * stage.root_step]);
      }
    }
  }

  static void modulate(const Modulation& work) {
    for (std::int64_t number = 0; number < work.count; ++number) {
      const Cell cell = reinterpret_cast<const Cell*>(work.from)[work.order[number]];
      reinterpret_cast<Cell*>(work.to)[number] = cell.conjugated(work.conjugates_first)
                                                     .times(reinterpret_cast<const Cell*>(work.table)[number])
                                                     .conjugated(work.conjugates_last);
    }
  }

  static void twiddle(const Twiddling& work) {
    for (std::int64_t number = 0; number < work.count; ++number) {
      Cell& cell = reinterpret_cast<Cell*>(work.cells)[number];
      cell = cell.times(reinterpret_cast<const Cell*>(work.coarse)[number / fine_twiddles].times(
          reinterpret_cast<const Cell*>(work.fine)[number % fine_twiddles]));
    }
  }

  static constexpr TransformLoops loops{1, &move_nothing, &move_nothing, &run_stage, &modulate, &twiddle};
};

STREAMDSL_DETAIL_END_STRICT

}  // namespace streamdsl::detail::cpu
