// The tape's rules for dense and sparse products. While it records, they store their results as they are.
#pragma once

#include "streamdsl/autodiff/tape/folds.hpp"
#include "streamdsl/linalg/cpu_loops.hpp"

namespace streamdsl::detail::derivative {

inline Resource number_element(Type part, int parts) {
  return parts == 1 ? scalar_resource(part)
                    : element_with(2 * std::int64_t{size_of(part)}, {{part, 0}, {part, size_of(part)}});
}

// With a new axis of extent 1, which has `after` axes behind it.
inline Region unsqueezed(Region region, int after) {
  for (int axis = region.extents.rank++, place = axis - after; axis >= place; --axis) {
    region.extents[axis] = axis == place ? 1 : region.extents[axis - 1];
    region.strides[axis] = axis == place ? 0 : region.strides[axis - 1];
  }
  return region;
}

class DenseStep {
 public:
  STREAMDSL_DETAIL_COLD DenseStep(Recording& recording, const Primitive& primitive)
      : type_(primitive.arguments[3].as<Product>()->type),
        loops_(is_narrow_float(type_.part) ? cpu::dense_loops<float>() : *primitive.arguments[4].as<cpu::DenseLoops>()),
        copy_(*primitive.first<Launch>()->kernel),
        factor_(number_element(type_.part, type_.parts)),
        sum_(number_element(type_.sum_part(), type_.parts)) {
    Region factors[] = {primitive.arguments[1].as<Written>()->region, primitive.arguments[2].as<Written>()->region};
    Region out = primitive.first<Launch>()->arguments[0];
    as_matrices(factors[0], factors[1], out);
    for (int side = 0; side < 2; ++side) {
      if (recording.memories.is_active(factors[side])) {
        places_[side] = recording.memories.place_of(factors[side]);
        kept_[1 - side] = recording.keep(factors[1 - side]);
      }
    }
    out_ = recording.memories.place_of(out);
    recording.memories.activate({out, sum_});
  }

  // With g for the derivatives of the product, those of a are g b*, and those of b are a* g.
  STREAMDSL_DETAIL_COLD void operator()() const {
    if (!out_.has_derivatives()) {
      return;
    }
    const Window given = out_.take();
    for (int side = 0; side < 2; ++side) {
      if (places_[side].memory) {
        const Window other = adjoint(**kept_[1 - side]);
        const Window terms = side == 0 ? product(given, other) : product(other, given);
        Place{places_[side].memory, stretched(places_[side].region, terms.region.extents)}.add(factor_, terms, sum_);
      }
    }
  }

 private:
  // A batch that shares b is one tall matrix, which spares a product for each of its matrices.
  STREAMDSL_DETAIL_COLD static void as_matrices(Region& a, Region& b, Region& out) {
    const bool are_vectors = a.extents.rank == 1 && b.extents.rank == 1;
    if (b.extents.rank == 1) {
      b = unsqueezed(b, 0);
      out = unsqueezed(out, 0);
    }
    if (a.extents.rank == 1) {
      a = unsqueezed(a, 1);
      out = are_vectors ? out : unsqueezed(out, 1);
    }
    if (const std::int64_t rows = out.size() / b.extents[1];
        b.extents.rank == 2 && a.is_contiguous() && out.is_contiguous() && rows <= max_extent) {
      a = Region::dense(a.address, a.element_size, {2, {rows, b.extents[0]}});
      out = Region::dense(out.address, out.element_size, {2, {rows, b.extents[1]}});
    }
  }

  // In the type of the sums, since derivatives need the range of a float.
  [[nodiscard]] STREAMDSL_DETAIL_COLD Window adjoint(const Window& factor) const {
    const bool is_changed = type_.parts == 2 || type_.part != type_.sum_part();
    Window turned =
        is_changed ? converted_copy(*factor.backend(), {factor.region, factor_}, sum_, type_.parts == 2) : factor;
    const int last = turned.region.extents.rank - 1;
    std::swap(turned.region.extents[last], turned.region.extents[last - 1]);
    std::swap(turned.region.strides[last], turned.region.strides[last - 1]);
    return turned;
  }

  [[nodiscard]] STREAMDSL_DETAIL_COLD Window product(const Window& a, const Window& b) const {
    const Axes shape = product_shape(a.region.extents, b.region.extents);
    Window out = allocate_window(*a.backend(), sum_.element_size, shape);
    const KernelInfo& copy = copy_.rank == shape.rank ? copy_ : copier(shape.rank, sum_, sum_);
    CallOf<2> call("matmul");
    call.add(out);
    call.add({nullptr, {0, sum_.element_size, shape, {}}});
    multiply({call, copy, copy, shape}, {type_.sum_part(), type_.parts}, a, b, loops_);
    return out;
  }

  FactorType type_;
  cpu::DenseLoops loops_;
  KernelInfo copy_;
  Resource factor_;
  Resource sum_;
  Place out_;
  Place places_[2];
  Promised kept_[2];
};

template <class T>
struct SparseRows {
  constexpr void operator()(Instance it, Gather<std::int32_t> starts, Gather<std::int32_t> columns, Gather<T> values,
                            Gather<T, 2> b, Out<T> out) const {
    auto sum = it.var(T{0});
    for (auto entry : it.range(starts(it.index(0)), starts(it.index(0) + 1))) {
      sum += values(entry) * b(columns(entry), it.index(1));
    }
    out = sum;
  }
};

// It is taken for a kernel with an instance for each result.
STREAMDSL_DETAIL_COLD inline void follow_sparse_product(Recording& recording, const Primitive& primitive) {
  const FactorType type = primitive.arguments[5].as<SparseProduct>()->type;
  if (type.parts != 1 || !is_float(type.part)) {
    Recording::refuse("this sparse matmul", "only one in float or double has a derivative");
  }
  const auto argument = [&](std::size_t number) { return primitive.arguments[number].as<Written>()->region; };
  const auto as_matrix = [](const Region& region) { return region.extents.rank == 1 ? unsqueezed(region, 0) : region; };
  const Region arguments[] = {argument(1), argument(2), argument(3), as_matrix(argument(4)),
                              as_matrix(primitive.first<Launch>()->arguments[0])};
  recording.follow(
      launch_of(type.part == Type::f32 ? plain_kernel<SparseRows<float>, 2> : plain_kernel<SparseRows<double>, 2>,
                arguments[4].extents, arguments));
}

}  // namespace streamdsl::detail::derivative
