// Runs a pass on the CPU. A thread brings a few lines into its cache, with one in each lane, and transforms them in
// place.
#pragma once

#include "streamdsl/fft/cpu_points.hpp"
#include "streamdsl/fft/plan.hpp"
#include "streamdsl/runtime/cpu/parallel.hpp"

namespace streamdsl::detail::cpu {
namespace tuning {
inline constexpr std::int64_t transform_bytes = 1 << 19;  // Of a thread's cells.
inline constexpr std::int64_t stage_bytes = 1 << 14;      // Cells that go through all their remaining stages together.
inline constexpr std::int64_t shortest_split = 256;       // A few lines are cut into parts to fill the lanes.
inline constexpr std::int64_t parallel_points = 1 << 14;
}  // namespace tuning

STREAMDSL_DETAIL_BEGIN_STRICT

template <class Real>
class CpuPass {
 public:
  STREAMDSL_DETAIL_COLD CpuPass(const Pass& pass, const TransformLoops& loops) : pass_(pass), loops_(loops) {
    std::int64_t rest = pass.radix;
    for (const std::int64_t radix : {13, 11, 7, 5, 3, 8, 4, 2}) {
      for (; rest % radix == 0 && (radix != 8 || rest != 16); rest /= radix) {
        radices_.at[radices_.count++] = radix;
      }
    }
    // The stages leave a point where its digits, read backwards, say.
    std::int64_t placed = 1;
    for (const std::int64_t radix : radices_) {
      const auto block = static_cast<std::uint32_t>(pass.radix / placed / radix);
      for (std::int64_t point = placed; point < placed * radix; ++point) {
        order_.data[point] = order_.data[point - placed] + block;
      }
      placed *= radix;
    }
    const Roots<Real> roots(pass.radix);
    for (int turn = 0; turn < roots_.size; ++turn) {
      roots_[turn] = roots[turn];
    }
    for (int point = 0; point < chirp_.size; ++point) {
      chirp_[point] = chirp_at(point);
      unmoved_[point] = static_cast<std::uint32_t>(point);
    }
  }

  STREAMDSL_DETAIL_COLD void run() const {
    const std::int64_t lines = pass_.lines.product();
    const std::int64_t cells = 2 * pass_.radix + fine_twiddles + divide_up(pass_.radix, fine_twiddles);
    in_parallel(
        {divide_up(lines, lanes_), lines * pass_.radix >= tuning::parallel_points, false, 1, cells * cell_bytes_},
        [&](std::int64_t first, std::int64_t last, std::byte* scratch) {
          Axes position = position_of(first * lanes_, pass_.lines);
          for (std::int64_t block = first; block < last; ++block) {
            run_block(find_lines(position, lines - block * lanes_), scratch);
          }
        });
  }

 private:
  using Number = Point<Real>;

  // Of each lane: where its line starts, and the first of its points.
  struct End {
    std::byte* starts[tuning::widest_lanes];
    std::int64_t firsts[tuning::widest_lanes];
  };

  struct Block {
    End from;
    End to;
  };

  // Lanes past the last line repeat it.
  Block find_lines(Axes& position, std::int64_t left) const {
    Block block;
    for (int lane = 0; lane < lanes_; ++lane) {
      const std::int64_t part = pass_.part_axis < 0 ? 0 : position[pass_.part_axis];
      const std::int64_t k = pass_.span == 1 ? 0 : part % pass_.span;
      block.from.starts[lane] = host_pointer<std::byte>(pass_.from.start_of(position));
      block.from.firsts[lane] = part;
      block.to.starts[lane] = host_pointer<std::byte>(pass_.to.start_of(position));
      block.to.firsts[lane] = (part - k) * pass_.radix + k;
      for (int axis = position.rank - 1; lane + 1 < left && ++position[axis] == pass_.lines[axis]; --axis) {
        position[axis] = 0;
      }
    }
    return block;
  }

  [[nodiscard]] Number get(const std::byte* cells, std::int64_t cell, int lane) const {
    const Real* const place = reinterpret_cast<const Real*>(cells) + 2 * cell * lanes_ + lane;
    return {place[0], place[lanes_]};
  }

  void set(std::byte* cells, std::int64_t cell, int lane, Number value) const {
    Real* const place = reinterpret_cast<Real*>(cells) + 2 * cell * lanes_ + lane;
    place[0] = value.re;
    place[lanes_] = value.im;
  }

  [[nodiscard]] Number chirp_at(std::int64_t n) const { return chirp_roots_[n * n % (2 * pass_.points)]; }

  // Returns how many points the vectors have moved.
  std::int64_t move_cells(std::int64_t (*loop)(const Move&), const Signals& signals, const End& end,
                          std::int64_t spacing, Move move) const {
    std::byte* lines[tuning::widest_lanes];
    move.is_across = true;
    for (int lane = 0; lane < lanes_; ++lane) {
      lines[lane] = end.starts[lane] + end.firsts[lane] * signals.step;
      move.is_across = move.is_across && lines[lane] == lines[0] + lane * signals.region.element_size;
    }
    move.lines = lines;
    move.step = spacing * signals.step;
    move.is_real = signals.form == Form::real;
    move.conjugates = signals.conjugates;
    return loop(move);
  }

  // The points of a line that lie in memory.
  [[nodiscard]] std::int64_t stored_points(const Signals& end) const {
    return end.form == Form::half_spectrum ? pass_.points / 2 + 1 : end.chirps ? pass_.points : pass_.length;
  }

  // How many of each lane's points the vectors can move as they are.
  [[nodiscard]] std::int64_t plain_points(const Signals& end, bool is_filtered) const {
    const bool is_plain = end.form != Form::chirp && (pass_.convolves || !(end.chirps || is_filtered));
    return is_plain ? stored_points(end) / pass_.parts() : 0;
  }

  [[nodiscard]] Number load_point(const std::byte* line, std::int64_t n) const {
    const Signals& from = pass_.from;
    const std::int64_t points = pass_.points;
    if (from.form == Form::chirp) {
      return least(n, pass_.length - n) < points ? chirp_at(least(n, pass_.length - n)).conjugated() : Number{};
    }
    if (from.chirps && n >= points) {
      return {};
    }
    const bool mirrors = from.form == Form::half_spectrum && 2 * n > points;
    const auto* const parts = reinterpret_cast<const Real*>(line + (mirrors ? points - n : n) * from.step);
    const bool is_real = from.form == Form::real || (from.form == Form::half_spectrum && (n == 0 || 2 * n == points));
    Number value = Number{parts[0], is_real ? 0 : parts[1]}.conjugated(mirrors != from.conjugates);
    value = from.chirps && !pass_.convolves ? value.times(chirp_at(n)) : value;
    return pass_.filters() && !pass_.convolves ? value.times(host_pointer<Number>(pass_.filter.address)[n]).conjugated()
                                               : value;
  }

  void store_point(std::byte* line, std::int64_t n, Number value) const {
    const Signals& to = pass_.to;
    value = to.chirps && !pass_.convolves ? value.conjugated().times(chirp_at(n)) : value;
    auto* const parts = reinterpret_cast<Real*>(line + n * to.step);
    parts[0] = value.re * static_cast<Real>(pass_.scale);
    if (to.form != Form::real) {
      const bool is_real = to.form == Form::half_spectrum && (n == 0 || 2 * n == pass_.points);
      parts[1] = is_real ? 0 : value.conjugated(to.conjugates).im * static_cast<Real>(pass_.scale);
    }
  }

  // In half a spectrum, the first point and the middle one are real whatever their imaginary parts are. So those go
  // alone, like all that the vectors leave.
  void for_other_points(const Signals& end, std::int64_t moved, std::int64_t count, const auto& move) const {
    const bool is_half = end.form == Form::half_spectrum && moved != 0;
    for (int lane = 0; lane < lanes_; ++lane) {
      if (is_half) {
        move(0, lane);
      }
      for (std::int64_t point = moved - (is_half ? 1 : 0); point < count; ++point) {
        move(point, lane);
      }
    }
  }

  void load_cells(const End& end, std::byte* cells, std::int64_t count) const {
    const std::int64_t parts = pass_.parts();
    const std::int64_t moved = move_cells(loops_.load, pass_.from, end, parts,
                                          {.cells = cells, .count = plain_points(pass_.from, pass_.filters())});
    for_other_points(pass_.from, moved, count, [&](std::int64_t point, int lane) {
      set(cells, point, lane, load_point(end.starts[lane], end.firsts[lane] + point * parts));
    });
  }

  void store_cells(const End& end, std::byte* cells, const std::uint32_t* order) const {
    const std::int64_t stored = stored_points(pass_.to);
    const std::int64_t moved =
        move_cells(loops_.store, pass_.to, end, pass_.span,
                   {.cells = cells, .count = plain_points(pass_.to, false), .order = order, .scale = pass_.scale});
    for_other_points(pass_.to, moved, divide_up(stored, pass_.parts()), [&](std::int64_t point, int lane) {
      if (const std::int64_t n = end.firsts[lane] + point * pass_.span; n < stored) {
        store_point(end.starts[lane], n, get(cells, order[point], lane));
      }
    });
  }

  // Large blocks go depth first, so that the later stages find them in the cache.
  void run_stages(std::byte* cells, std::int64_t count, int number = 0) const {
    for (std::int64_t length = count; number < radices_.count; length /= radices_.at[number++]) {
      if (length != count && count * cell_bytes_ > tuning::stage_bytes) {
        for (std::int64_t first = 0; first < count; first += length) {
          run_stages(cells + first * cell_bytes_, length, number);
        }
        return;
      }
      loops_.stage({cells, count, length, radices_.at[number], bytes_of(roots_), pass_.radix / length});
    }
  }

  static const std::byte* bytes_of(const ir::List<Number>& table) {
    return reinterpret_cast<const std::byte*>(table.data);
  }

  void twiddle(const End& from, std::byte* cells, std::byte* fine) const {
    std::byte* const coarse = fine + fine_twiddles * cell_bytes_;
    for (int lane = 0; lane < lanes_; ++lane) {
      const std::int64_t k = from.firsts[lane] % pass_.span;
      for (std::int64_t point = 0; point < least(fine_twiddles, pass_.radix); ++point) {
        set(fine, point, lane, twiddles_[point * k]);
      }
      for (std::int64_t point = 0; point < pass_.radix; point += fine_twiddles) {
        set(coarse, point / fine_twiddles, lane, twiddles_[point * k]);
      }
    }
    loops_.twiddle({cells, pass_.radix, coarse, fine});
  }

  void run_block(const Block& block, std::byte* cells) const {
    const std::int64_t radix = pass_.radix;
    std::byte* const spare = cells + radix * cell_bytes_;
    if (pass_.convolves) {
      const std::int64_t points = pass_.points;
      load_cells(block.from, cells, points);
      loops_.modulate({cells, cells, unmoved_.data, bytes_of(chirp_), points, false, false});
      std::memset(cells + points * cell_bytes_, 0, static_cast<std::size_t>((radix - points) * cell_bytes_));
      run_stages(cells, radix);
      loops_.modulate({spare, cells, order_.data, host_pointer<std::byte>(pass_.filter.address), radix, false, true});
      run_stages(spare, radix);
      loops_.modulate({cells, spare, order_.data, bytes_of(chirp_), points, true, false});
      store_cells(block.to, cells, unmoved_.data);
      return;
    }
    load_cells(block.from, cells, radix);
    if (pass_.span != 1) {
      twiddle(block.from, cells, spare);
    }
    run_stages(cells, radix);
    store_cells(block.to, cells, order_.data);
  }

  const Pass& pass_;
  const TransformLoops& loops_;
  std::int64_t lanes_ = loops_.lanes;
  std::int64_t cell_bytes_ = lanes_ * std::int64_t{sizeof(Number)};
  Factors radices_;
  ir::List<std::uint32_t> order_{static_cast<int>(pass_.radix)};
  ir::List<Number> roots_{static_cast<int>(pass_.radix)};
  Roots<Real> twiddles_{pass_.span == 1 ? 1 : pass_.span * pass_.radix};
  Roots<Real> chirp_roots_{pass_.points == pass_.length ? 1 : 2 * pass_.points};
  ir::List<Number> chirp_{pass_.convolves ? static_cast<int>(pass_.points) : 0};
  ir::List<std::uint32_t> unmoved_{chirp_.size};
};

STREAMDSL_DETAIL_END_STRICT

template <class Real>
STREAMDSL_DETAIL_COLD void run_passes(Backend& backend, const Region& out, const Region& in, const Transform& transform,
                                      const TransformLoops& given) {
  const TransformLoops& loops = given.stage != nullptr ? given : PlainLoops<Real>::loops;
  const std::int64_t cells = tuning::transform_bytes / (loops.lanes * std::int64_t{2 * sizeof(Real)});
  const TransformPlan plan(backend, transform, {cells, cells, loops.lanes / 2, tuning::shortest_split - 1}, out, in);
  for (int number = 0; number < plan.passes.size; ++number) {
    CpuPass<Real>(plan.passes[number], loops).run();
  }
}

STREAMDSL_DETAIL_ENTRY void transform(Backend& backend, const Written& out, const Written& in,
                                      const Transform& transform, const TransformLoops& loops) {
  (transform.part == Type::f32 ? run_passes<float> : run_passes<double>)(backend, out.region, in.region, transform,
                                                                         loops);
}

}  // namespace streamdsl::detail::cpu
