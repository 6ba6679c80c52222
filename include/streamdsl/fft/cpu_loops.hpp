// The loops of a transform, in vectors.
#pragma once

#include "streamdsl/fft/cpu_cells.hpp"
#include "streamdsl/native/memory.hpp"

namespace streamdsl::detail::cpu {
inline namespace STREAMDSL_DETAIL_ISA {
STREAMDSL_DETAIL_BEGIN_NATIVE

template <std::floating_point Real>
class Transformer {
  using Vector = Native<Real>;
  static constexpr std::int64_t size = sizeof(Real);

 public:
  static constexpr int width = vector_bytes / size;

  static std::int64_t load_cells(const Move& given) {
    const Move move = given;
    auto* const cells = reinterpret_cast<Point*>(move.cells);
    const Vector sign = Real(move.conjugates ? -1 : 1) - Vector{};
    if (move.is_across) {
      for (std::int64_t point = 0; point < move.count; ++point) {
        const std::byte* const from = move.lines[0] + point * move.step;
        __builtin_prefetch(
            host_pointer<void>(host_address(from) + static_cast<std::uint64_t>(points_ahead * move.step)));
        const Vector low = load<Vector>(from);
        const Vector high = move.is_real ? low : load<Vector>(from + vector_bytes);
        cells[point] = move.is_real
                           ? Point{low, Vector{}}
                           : Point{alternate<0>(low, high, Numbers{}), alternate<1>(low, high, Numbers{}) * sign};
      }
      return move.count;
    }
    const std::int64_t points = move.is_real ? width : width / 2;
    const std::int64_t count = move.step == vector_bytes / points ? move.count / points * points : 0;
    for (std::int64_t first = 0; first < count; first += points) {
      Vector square[width];
#pragma GCC unroll 16
      for (int lane = 0; lane < width; ++lane) {
        __builtin_prefetch(host_pointer<void>(host_address(move.lines[lane] + first * move.step) + bytes_ahead));
        square[lane] = load<Vector>(move.lines[lane] + first * move.step);
      }
      transpose(square);
#pragma GCC unroll 8
      for (int row = 0; row < width; row += 2) {
        if (move.is_real) {
          cells[first + row] = {square[row], Vector{}};
          cells[first + row + 1] = {square[row + 1], Vector{}};
        } else {
          cells[first + row / 2] = {square[row], square[row + 1] * sign};
        }
      }
    }
    return count;
  }

  static std::int64_t store_cells(const Move& given) {
    const Move move = given;
    const auto* const cells = reinterpret_cast<const Point*>(move.cells);
    const Vector scale = static_cast<Real>(move.scale) - Vector{};
    const Vector signed_scale = move.conjugates ? -scale : scale;
    if (move.is_across) {
      for (std::int64_t point = 0; point < move.count; ++point) {
        std::byte* const to = move.lines[0] + point * move.step;
        __builtin_prefetch(host_pointer<void>(host_address(to) + static_cast<std::uint64_t>(points_ahead * move.step)),
                           1);
        const Vector re = cells[move.order[point]].re * scale;
        const Vector im = cells[move.order[point]].im * signed_scale;
        store(to, move.is_real ? re : interleave<0>(re, im, Numbers{}));
        if (!move.is_real) {
          store(to + vector_bytes, interleave<1>(re, im, Numbers{}));
        }
      }
      return move.count;
    }
    const std::int64_t points = move.is_real ? width : width / 2;
    const std::int64_t count = move.step == vector_bytes / points ? move.count / points * points : 0;
    for (std::int64_t first = 0; first < count; first += points) {
      Vector square[width];
#pragma GCC unroll 8
      for (int row = 0; row < width; row += 2) {
        const Point& cell = cells[move.order[first + (move.is_real ? row : row / 2)]];
        square[row] = cell.re * scale;
        square[row + 1] = move.is_real ? cells[move.order[first + row + 1]].re * scale : cell.im * signed_scale;
      }
      transpose(square);
#pragma GCC unroll 16
      for (int lane = 0; lane < width; ++lane) {
        store(move.lines[lane] + first * move.step, square[lane]);
      }
    }
    return count;
  }

  static void run_stage(const Stage& stage) {
    switch (stage.radix) {
      case 2:
        return run_butterflies<2>(stage);
      case 3:
        return run_butterflies<3>(stage);
      case 4:
        return run_butterflies<4>(stage);
      case 5:
        return run_butterflies<5>(stage);
      case 8:
        return run_butterflies<8>(stage);
      default:
        return run_large_prime(stage);
    }
  }

  static void modulate(const Modulation& given) {
    const Modulation work = given;
    const Vector first_sign = Real(work.conjugates_first ? -1 : 1) - Vector{};
    const Vector last_sign = Real(work.conjugates_last ? -1 : 1) - Vector{};
    for (std::int64_t number = 0; number < work.count; ++number) {
      const Point& cell = reinterpret_cast<const Point*>(work.from)[work.order[number]];
      const Point result = product({cell.re, cell.im * first_sign}, entry(work.table, number));
      reinterpret_cast<Point*>(work.to)[number] = {result.re, result.im * last_sign};
    }
  }

  static void twiddle(const Twiddling& given) {
    const Twiddling work = given;
    auto* const cells = reinterpret_cast<Point*>(work.cells);
    for (std::int64_t number = 0; number < work.count; ++number) {
      cells[number] =
          product(cells[number], product(reinterpret_cast<const Point*>(work.coarse)[number / fine_twiddles],
                                         reinterpret_cast<const Point*>(work.fine)[number % fine_twiddles]));
    }
  }

 private:
  using Numbers = std::make_index_sequence<width>;
  static constexpr std::int64_t points_ahead = 16;
  static constexpr std::uint64_t bytes_ahead = 256;

  struct Point {
    Vector re;
    Vector im;
  };

  STREAMDSL_DETAIL_INLINE static Vector mad(Vector a, Vector b, Vector c) {
    return compute_register<Op::mad, Real>(a, b, c);
  }

  STREAMDSL_DETAIL_INLINE static Point product(const Point& a, const Point& b) {
    return {mad(a.re, b.re, -(a.im * b.im)), mad(a.re, b.im, a.im * b.re)};
  }

  STREAMDSL_DETAIL_INLINE static Point entry(const std::byte* table, std::int64_t number) {
    return {load<Real>(table + 2 * size * number) - Vector{}, load<Real>(table + 2 * size * number + size) - Vector{}};
  }

  template <std::size_t Odd, std::size_t... I>
  STREAMDSL_DETAIL_INLINE static Vector alternate(Vector a, Vector b, std::index_sequence<I...> /*lanes*/) {
    return __builtin_shufflevector(a, b, (2 * I + Odd)...);
  }

  template <std::size_t Upper, std::size_t... I>
  STREAMDSL_DETAIL_INLINE static Vector interleave(Vector a, Vector b, std::index_sequence<I...> /*lanes*/) {
    return __builtin_shufflevector(a, b, (Upper * width / 2 + I / 2 + I % 2 * width)...);
  }

  // Swaps the blocks of Side x Side that lie off the diagonal, in each block of twice that.
  template <std::size_t Side, std::size_t... I>
  STREAMDSL_DETAIL_INLINE static void swap_blocks(Vector* square, std::index_sequence<I...> /*lanes*/) {
#pragma GCC unroll 16
    for (std::size_t row = 0; row < width; ++row) {
      if ((row & Side) == 0) {
        const Vector upper = square[row];
        const Vector lower = square[row + Side];
        square[row] = __builtin_shufflevector(upper, lower, ((I & Side) == 0 ? I : I - Side + width)...);
        square[row + Side] = __builtin_shufflevector(upper, lower, ((I & Side) == 0 ? I + Side : I + width)...);
      }
    }
    if constexpr (Side > 1) {
      swap_blocks<Side / 2>(square, Numbers{});
    }
  }

  STREAMDSL_DETAIL_INLINE static void transpose(Vector* square) {
    swap_blocks<width / 2>(square, Numbers{});
  }

  // a + b and a - b.
  STREAMDSL_DETAIL_INLINE static void mix(Point& a, Point& b) {
    const Point sum{a.re + b.re, a.im + b.im};
    b = {a.re - b.re, a.im - b.im};
    a = sum;
  }

  // a - i b and a + i b.
  STREAMDSL_DETAIL_INLINE static void mix_turned(Point& a, Point& b) {
    b = {b.im, -b.re};
    mix(a, b);
  }

  STREAMDSL_DETAIL_INLINE static Point add_scaled(const Point& a, Real factor, const Point& b) {
    return {mad(factor - Vector{}, b.re, a.re), mad(factor - Vector{}, b.im, a.im)};
  }

  STREAMDSL_DETAIL_INLINE static Point scaled(Real factor, const Point& a) {
    return {factor * a.re, factor * a.im};
  }

  // The results are in the order 0, 2, 1, 3.
  STREAMDSL_DETAIL_INLINE static void transform_four(Point* x) {
    mix(x[0], x[2]);
    mix(x[1], x[3]);
    mix(x[0], x[1]);
    mix_turned(x[2], x[3]);
  }

  // Returns where each result lies, a hexadecimal digit for each.
  template <int Radix>
  STREAMDSL_DETAIL_INLINE static unsigned butterfly(Point* x) {
    if constexpr (Radix == 2) {
      mix(x[0], x[1]);
      return 0x10;
    } else if constexpr (Radix == 3) {
      mix(x[1], x[2]);
      const Point first = x[0];
      x[0] = {first.re + x[1].re, first.im + x[1].im};
      x[1] = add_scaled(first, Real(-0.5), x[1]);
      x[2] = scaled(Real(0.86602540378443864676), x[2]);
      mix_turned(x[1], x[2]);
      return 0x210;
    } else if constexpr (Radix == 4) {
      transform_four(x);
      return 0x3120;
    } else if constexpr (Radix == 5) {
      constexpr Real cosines[] = {Real(0.30901699437494742410), Real(-0.80901699437494742410)};
      constexpr Real sines[] = {Real(0.95105651629515357212), Real(0.58778525229247312917)};
      mix(x[1], x[4]);
      mix(x[2], x[3]);
      const Point given[] = {x[0], x[1], x[2], x[3], x[4]};
      x[0] = {x[0].re + x[1].re + x[2].re, x[0].im + x[1].im + x[2].im};
      x[1] = add_scaled(add_scaled(given[0], cosines[0], given[1]), cosines[1], given[2]);
      x[2] = add_scaled(add_scaled(given[0], cosines[1], given[1]), cosines[0], given[2]);
      x[4] = add_scaled(scaled(sines[0], given[4]), sines[1], given[3]);
      x[3] = add_scaled(scaled(sines[1], given[4]), -sines[0], given[3]);
      mix_turned(x[1], x[4]);
      mix_turned(x[2], x[3]);
      return 0x43210;
    } else {
      constexpr auto root_half = Real(0.70710678118654752440);
      mix(x[0], x[4]);
      mix(x[1], x[5]);
      mix(x[2], x[6]);
      mix(x[3], x[7]);
      x[5] = scaled(root_half, {x[5].re + x[5].im, x[5].im - x[5].re});
      x[6] = {x[6].im, -x[6].re};
      x[7] = scaled(-root_half, {x[7].re - x[7].im, x[7].re + x[7].im});
      transform_four(x);
      transform_four(x + 4);
      return 0x73516240;
    }
  }

  template <int Radix>
  [[gnu::noinline]] static void run_butterflies(const Stage stage) {
    const std::int64_t gap = stage.length / Radix;
    for (std::int64_t start = 0; start < stage.count; start += stage.length) {
      for (std::int64_t k = 0; k < gap; ++k) {
        Point* const cells = reinterpret_cast<Point*>(stage.cells) + start + k;
        Point x[Radix];
#pragma GCC unroll 8
        for (int point = 0; point < Radix; ++point) {
          x[point] = {cells[point * gap].re, cells[point * gap].im};
        }
        const unsigned places = butterfly<Radix>(x);
#pragma GCC unroll 8
        for (int point = 0; point < Radix; ++point) {
          Point result = x[places >> 4 * point & 15];
          if (point != 0 && k != 0) {
            result = product(result, entry(stage.roots, point * k * stage.root_step));
          }
          cells[point * gap].re = result.re;
          cells[point * gap].im = result.im;
        }
      }
    }
  }

  // Points j and radix - j share their cosines, and have opposite sines.
  [[gnu::noinline]] static void run_large_prime(const Stage stage) {
    const std::int64_t radix = stage.radix;
    const std::int64_t gap = stage.length / radix;
    for (std::int64_t start = 0; start < stage.count; start += stage.length) {
      for (std::int64_t k = 0; k < gap; ++k) {
        Point* const cells = reinterpret_cast<Point*>(stage.cells) + start + k;
        Point x[largest_prime_radix];
        x[0] = cells[0];
        for (std::int64_t j = 1; 2 * j < radix; ++j) {
          x[j] = cells[j * gap];
          x[radix - j] = cells[(radix - j) * gap];
          mix(x[j], x[radix - j]);
          cells[0] = {cells[0].re + x[j].re, cells[0].im + x[j].im};
        }
        for (std::int64_t point = 1; 2 * point < radix; ++point) {
          Point even = x[0];
          Point odd{};
          for (std::int64_t j = 1, turn = point; 2 * j < radix;
               ++j, turn += turn + point < radix ? point : point - radix) {
            const std::byte* const root = stage.roots + 2 * size * turn * gap * stage.root_step;
            even = add_scaled(even, load<Real>(root), x[j]);
            odd = add_scaled(odd, -load<Real>(root + size), x[radix - j]);
          }
          mix_turned(even, odd);
          cells[point * gap] = product(even, entry(stage.roots, point * k * stage.root_step));
          cells[(radix - point) * gap] = product(odd, entry(stage.roots, (radix - point) * k * stage.root_step));
        }
      }
    }
  }
};

STREAMDSL_DETAIL_END_NATIVE

template <std::floating_point Real>
TransformLoops transform_loops() {
  using Loops = Transformer<Real>;
  if (dispatches && !has_avx2()) {
    return {};
  }
  return {Loops::width, &Loops::load_cells, &Loops::store_cells, &Loops::run_stage, &Loops::modulate, &Loops::twiddle};
}

}  // namespace STREAMDSL_DETAIL_ISA
}  // namespace streamdsl::detail::cpu
