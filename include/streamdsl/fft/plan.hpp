// Turns a transform into passes. It needs no tables, so nothing is kept between calls.
#pragma once

#include "streamdsl/fft/factors.hpp"
#include "streamdsl/fft/pass.hpp"

namespace streamdsl::detail {

class PassRunner {
 public:
  // The largest radix that suits a pass. `is_across` as in a Pass.
  [[nodiscard]] virtual std::int64_t largest_radix(bool is_across, std::int64_t lines) const = 0;
  virtual void run(const Pass& pass) const = 0;

 protected:
  ~PassRunner() = default;
};

class TransformPlan {
 public:
  TransformPlan(Backend& backend, const Transform& transform, const PassRunner& runner)
      : backend_(backend), transform_(transform), runner_(runner) {}

  // Real points are transformed first, or else made last.
  STREAMDSL_DETAIL_COLD void run(const Region& out, const Region& in) const {
    const Axes& axes = transform_.axes;
    const bool ends_real = transform_.to == Form::real;
    const Window spare = ends_real && axes.rank > 1 ? allocate(in.extents) : Window{};
    const Region& between = spare.buffer ? spare.region : out;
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

  [[nodiscard]] Window allocate(const Axes& shape) const {
    return allocate_window(backend_, 2 * std::int64_t{size_of(transform_.part)}, shape);
  }

  // With its axes in the layout's order.
  STREAMDSL_DETAIL_COLD Window allocate(const Layout& layout, std::int64_t length) const {
    Axes shape = layout.shape;
    shape[layout.axis] = length;
    Window window = allocate(shape);
    std::int64_t stride = 1;
    for (int place = layout.order.rank - 1; place >= 0; --place) {
      window.region.strides[layout.order[place]] = stride;
      stride *= shape.values[layout.order[place]];
    }
    return window;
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

  STREAMDSL_DETAIL_COLD void along(int axis, const Region& in, Form from, const Region& out, Form to) const {
    const Layout layout = layout_of(out, axis);
    const std::int64_t points = most(in.extents[axis], out.extents[axis]);
    const std::int64_t length = is_smooth(points) ? points : next_smooth(2 * points - 1);
    Pass whole = whole_pass(layout, signals_of(layout, in, from), signals_of(layout, out, to), points, length);
    whole.from.conjugates = whole.to.conjugates = transform_.is_inverse;
    whole.scale = transform_.is_inverse ? 1 / static_cast<double>(points) : 1;
    length == points ? in_passes(layout, whole) : by_chirps(layout, whole);
  }

  STREAMDSL_DETAIL_COLD void by_chirps(const Layout& layout, Pass whole) const {
    const Window filter = allocate({1, {whole.length}});
    const Layout single = layout_of(filter.region, 0);
    Pass making = whole_pass(single, signals_of(single, {}, Form::chirp), signals_of(single, filter.region),
                             whole.points, whole.length);
    making.scale = 1 / static_cast<double>(whole.length);
    in_passes(single, making);

    whole.from.chirps = whole.to.chirps = true;
    whole.filter = filter.region;
    if (fits_one_pass(whole)) {
      whole.convolves = true;
      run_one(whole);
      return;
    }
    const Window spectra = allocate(layout, whole.length);
    const Signals between = signals_of(layout, spectra.region);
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

  void run_one(const Pass& whole) const { runner_.run(without_parts(whole)); }

  [[nodiscard]] STREAMDSL_DETAIL_COLD bool fits_one_pass(const Pass& whole) const {
    const Pass pass = without_parts(whole);
    return pass.length <= runner_.largest_radix(pass.reads_across() || pass.writes_across(), pass.lines.product());
  }

  // The passes take turns with two spare streams. The last reads the very points that it writes, so it may work in
  // place.
  STREAMDSL_DETAIL_COLD void in_passes(const Layout& layout, const Pass& whole) const {
    if (fits_one_pass(whole)) {
      run_one(whole);
      return;
    }
    const Factors radices = split(whole.length, least(whole.length - 1, runner_.largest_radix(true, INT32_MAX)));
    const bool output_serves = whole.to.form == Form::complex && !whole.to.chirps &&
                               (radices.count > 2 || whole.from.region.address != whole.to.region.address);
    Window spares[2];
    Pass pass = whole;
    for (int number = 0; number < radices.count; ++number) {
      const int later = radices.count - 1 - number;
      if (later == 0) {
        pass.to = whole.to;
      } else if (later == 1 && output_serves) {
        pass.to = signals_of(layout, whole.to.region);
      } else {
        Window& spare = spares[later % 2];
        spare = spare.buffer ? spare : allocate(layout, whole.length);
        pass.to = signals_of(layout, spare.region);
      }
      pass.scale = later == 0 ? whole.scale : 1;
      pass.radix = radices.at[number];
      pass.lines[pass.part_axis] = pass.parts();
      runner_.run(pass);
      pass.from = pass.to;
      pass.filter = {};
      pass.span *= pass.radix;
    }
  }

  Backend& backend_;
  const Transform& transform_;
  const PassRunner& runner_;
};

}  // namespace streamdsl::detail
