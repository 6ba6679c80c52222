// Turns a transform into passes. It needs no tables, so nothing is kept between calls.
#pragma once

#include "streamdsl/fft/factors.hpp"
#include "streamdsl/fft/pass.hpp"
#include "streamdsl/ir/list.hpp"

namespace streamdsl::detail {

// The largest radices that suit a backend: as a pass runs along its lines or across them, and for only a few lines.
struct RadixLimits {
  std::int64_t along;
  std::int64_t across;
  std::int64_t few_lines = 0;
  std::int64_t for_few_lines = 0;
};

// It owns the memory between the passes.
class TransformPlan {
 public:
  ir::List<Pass> passes;

  // Real points are transformed first, or else made last.
  STREAMDSL_DETAIL_COLD TransformPlan(Backend& backend, const Transform& transform, const RadixLimits& limits,
                                      const Region& out, const Region& in)
      : backend_(backend), transform_(transform), limits_(limits) {
    const Axes& axes = transform_.axes;
    const bool ends_real = transform_.to == Form::real;
    const Region between = ends_real && axes.rank > 1 ? room(half_spectra, in.extents) : out;
    for (int step = 0; step < axes.rank; ++step) {
      const int number = ends_real ? step : axes.rank - 1 - step;
      const bool is_last_named = number == axes.rank - 1;
      along(static_cast<int>(axes[number]), step == 0 ? in : between, is_last_named ? transform_.from : Form::complex,
            is_last_named ? out : between, is_last_named ? transform_.to : Form::complex);
    }
  }

 private:
  // The transform along one axis, and the order of the others from slowest to fastest.
  struct Layout {
    Axes shape;
    int axis;
    Axes order;
  };

  // Each axis may use the same memory for the same purpose.
  enum Purpose { even_passes, odd_passes, spectra, filter, half_spectra, purposes };

  STREAMDSL_DETAIL_COLD Region room(Purpose purpose, const Axes& shape) {
    const std::int64_t point_bytes = 2 * std::int64_t{size_of(transform_.part)};
    if (latest_[purpose].address == 0 || latest_[purpose].size() < shape.product()) {
      const Window window = allocate_window(backend_, point_bytes, shape);
      buffers_.push(window.buffer);
      latest_[purpose] = window.region;
    }
    return Region::dense(latest_[purpose].address, point_bytes, shape);
  }

  // For lines of this length, with their axes in the layout's order.
  STREAMDSL_DETAIL_COLD Signals room(Purpose purpose, const Layout& layout, std::int64_t length) {
    Axes shape = layout.shape;
    shape[layout.axis] = length;
    Region region = room(purpose, shape);
    std::int64_t stride = 1;
    for (int place = layout.order.rank - 1; place >= 0; --place) {
      region.strides[layout.order[place]] = stride;
      stride *= shape.values[layout.order[place]];
    }
    return signals_of(layout, region);
  }

  // Axes of one line are left out.
  STREAMDSL_DETAIL_COLD static Layout layout_of(const Region& region, int axis) {
    Layout layout{region.extents, axis, {}};
    for (int added = 0; added < region.extents.rank; ++added) {
      if (added == axis || region.extents[added] > 1) {
        int place = layout.order.rank++;
        for (; place > 0 && region.spacing(static_cast<int>(layout.order[place - 1])) < region.spacing(added);
             --place) {
          layout.order[place] = layout.order[place - 1];
        }
        layout.order[place] = added;
      }
    }
    return layout;
  }

  STREAMDSL_DETAIL_COLD static Signals signals_of(const Layout& layout, const Region& region,
                                                  Form form = Form::complex) {
    Signals signals{.region = region, .form = form, .step = region.strides[layout.axis] * region.element_size};
    for (int place = 0; place < layout.order.rank; ++place) {
      signals.strides[place] =
          layout.order[place] == layout.axis ? 0 : region.strides[layout.order[place]] * region.element_size;
    }
    return signals;
  }

  STREAMDSL_DETAIL_COLD Pass whole_pass(const Layout& layout, const Signals& from, const Signals& to,
                                        std::int64_t points, std::int64_t length) const {
    Pass pass{transform_.part, from, to, layout.order, 0, points, length};
    for (int place = 0; place < layout.order.rank; ++place) {
      pass.part_axis = layout.order[place] == layout.axis ? place : pass.part_axis;
      pass.lines[place] = layout.order[place] == layout.axis ? 1 : layout.shape.values[layout.order[place]];
    }
    return pass;
  }

  STREAMDSL_DETAIL_COLD void along(int axis, const Region& in, Form from, const Region& out, Form to) {
    const Layout layout = layout_of(out, axis);
    const std::int64_t points = most(in.extents[axis], out.extents[axis]);
    const std::int64_t length = is_smooth(points) ? points : next_smooth(2 * points - 1);
    Pass whole = whole_pass(layout, signals_of(layout, in, from), signals_of(layout, out, to), points, length);
    whole.from.conjugates = whole.to.conjugates = transform_.is_inverse;
    whole.scale = transform_.is_inverse ? 1 / static_cast<double>(points) : 1;
    length == points ? in_passes(layout, whole) : by_chirps(layout, whole);
  }

  STREAMDSL_DETAIL_COLD void by_chirps(const Layout& layout, Pass whole) {
    const Region points = room(filter, {1, {whole.length}});
    const Layout single = layout_of(points, 0);
    Pass making =
        whole_pass(single, signals_of(single, {}, Form::chirp), signals_of(single, points), whole.points, whole.length);
    making.scale = 1 / static_cast<double>(whole.length);
    in_passes(single, making);

    whole.from.chirps = whole.to.chirps = true;
    whole.filter = points;
    if (fits_one_pass(whole)) {
      whole.convolves = true;
      add_whole(whole);
      return;
    }
    const Signals between = room(spectra, layout, whole.length);
    in_passes(layout, whole_pass(layout, whole.from, between, whole.points, whole.length));
    whole.from = between;
    in_passes(layout, whole);
  }

  // A pass of one part does without the axis of parts, unless that is the only one.
  STREAMDSL_DETAIL_COLD static Pass without_parts(Pass pass) {
    if (pass.lines.rank > 1) {
      --pass.lines.rank;
      for (int axis = std::exchange(pass.part_axis, -1); axis < pass.lines.rank; ++axis) {
        pass.lines[axis] = pass.lines[axis + 1];
        pass.from.strides[axis] = pass.from.strides[axis + 1];
        pass.to.strides[axis] = pass.to.strides[axis + 1];
      }
    }
    return pass;
  }

  void add_whole(const Pass& whole) { passes.push(without_parts(whole)); }

  [[nodiscard]] STREAMDSL_DETAIL_COLD bool fits_one_pass(const Pass& whole) const {
    const Pass pass = without_parts(whole);
    return pass.length <= (pass.lines.product() <= limits_.few_lines     ? limits_.for_few_lines
                           : pass.reads_across() || pass.writes_across() ? limits_.across
                                                                         : limits_.along);
  }

  // The passes take turns with two spare streams. The last reads the very points that it writes, so it may work in
  // place.
  STREAMDSL_DETAIL_COLD void in_passes(const Layout& layout, const Pass& whole) {
    if (fits_one_pass(whole)) {
      add_whole(whole);
      return;
    }
    const Factors radices = split(whole.length, least(whole.length - 1, limits_.across));
    const bool output_serves = whole.to.form == Form::complex && !whole.to.chirps &&
                               (radices.count > 2 || whole.from.region.address != whole.to.region.address);
    Pass pass = whole;
    for (int number = 0; number < radices.count; ++number) {
      const int later = radices.count - 1 - number;
      if (later == 0) {
        pass.to = whole.to;
      } else if (later == 1 && output_serves) {
        pass.to = signals_of(layout, whole.to.region);
      } else {
        pass.to = room(later % 2 == 0 ? even_passes : odd_passes, layout, whole.length);
      }
      pass.scale = later == 0 ? whole.scale : 1;
      pass.radix = radices.at[number];
      pass.lines[pass.part_axis] = pass.parts();
      passes.push(pass);
      pass.from = pass.to;
      pass.filter = {};
      pass.span *= pass.radix;
    }
  }

  Backend& backend_;
  const Transform& transform_;
  RadixLimits limits_;
  ir::List<std::shared_ptr<Buffer>> buffers_;
  Region latest_[purposes];
};

}  // namespace streamdsl::detail
