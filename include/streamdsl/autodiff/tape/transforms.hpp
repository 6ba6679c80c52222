// The tape's rule for Fourier transforms: the derivatives go through the opposite one.
#pragma once

#include "streamdsl/autodiff/tape/products.hpp"
#include "streamdsl/fft/cpu_cells.hpp"

namespace streamdsl::detail::derivative {

class TransformStep {
 public:
  STREAMDSL_DETAIL_COLD TransformStep(Recording& recording, const Primitive& primitive)
      : transform_(*primitive.arguments[2].as<Transform>()),
        loops_(*primitive.arguments[3].as<cpu::TransformLoops>()),
        out_(recording.memories.place_of(primitive.arguments[0].as<Written>()->region)),
        in_(recording.memories.place_of(primitive.arguments[1].as<Written>()->region)) {
    recording.memories.activate({out_.region, element_of(transform_.to)});
  }

  STREAMDSL_DETAIL_COLD void operator()() const {
    if (!out_.has_derivatives()) {
      return;
    }
    Backend& backend = out_.memory->backend;
    Transform opposite = transform_;
    opposite.is_inverse = !transform_.is_inverse;
    opposite.from = transform_.to;
    opposite.to = transform_.to == Form::complex ? Form::complex : transform_.from;
    const Window given = out_.take();
    Resource element = element_of(opposite.to);
    const Window terms = allocate_window(backend, element.element_size, in_.region.extents);
    if (opposite.from == Form::half_spectrum) {
      scale_mirrored(given.region, 0.5);
    }
    run_transform(opposite, terms, given, loops_);
    if (opposite.to == Form::half_spectrum) {
      scale_mirrored(terms.region, 2);
    }
    double points = 1;
    for (int number = 0; number < transform_.axes.rank; ++number) {
      points *= static_cast<double>(length_of(number));
    }
    update(backend, {terms.region, element}, nullptr, transform_.is_inverse ? 1 / points : points);
    element.field_count = element_of(transform_.from).field_count;
    in_.add(element_of(transform_.from), terms, element);
  }

 private:
  [[nodiscard]] Resource element_of(Form form) const {
    return number_element(transform_.part, form == Form::real ? 1 : 2);
  }

  [[nodiscard]] std::int64_t length_of(int number) const {
    const auto axis = static_cast<int>(transform_.axes[number]);
    return most(in_.region.extents[axis], out_.region.extents[axis]);
  }

  // The points of half a spectrum that stand for their conjugates too.
  STREAMDSL_DETAIL_COLD void scale_mirrored(const Region& half, double factor) const {
    const int last = transform_.axes.rank - 1;
    Axes corner = Axes::filled(half.extents.rank, 0);
    Axes extents = half.extents;
    corner.values[transform_.axes[last]] = 1;
    extents.values[transform_.axes[last]] = (length_of(last) - 1) / 2;
    update(out_.memory->backend, {half.box(corner, extents), element_of(Form::complex)}, nullptr, factor);
  }

  Transform transform_;
  cpu::TransformLoops loops_;
  Place out_;
  Place in_;
};

}  // namespace streamdsl::detail::derivative
