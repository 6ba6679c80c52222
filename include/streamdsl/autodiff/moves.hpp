// Copies, clears and sums derivatives, whose elements are known only as data.
#pragma once

#include <numeric>

#include "streamdsl/autodiff/made_kernels.hpp"
#include "streamdsl/autodiff/passes/checkpoints.hpp"
#include "streamdsl/backend/window.hpp"
#include "streamdsl/expr/stretched.hpp"

namespace streamdsl::detail::derivative {

// Elements in memory.
struct Typed {
  Region region;
  Resource element;
};

// Over the first argument.
STREAMDSL_DETAIL_COLD inline void launch_over(Backend& backend, const KernelInfo& kernel,
                                              std::initializer_list<Region> arguments) {
  const Axes& extents = arguments.begin()->extents;
  if (extents.product() != 0) {
    backend.launch({&kernel, Axes::filled(extents.rank, 0), extents, arguments.begin()});
  }
}

// Its elements as plain words, as wide as their place allows.
STREAMDSL_DETAIL_COLD inline Resource words_of(const Region& region) {
  const auto width =
      static_cast<std::uint32_t>(std::gcd(static_cast<std::uint64_t>(region.element_size) | region.address, 4U));
  std::vector<Field> words;
  for (std::uint32_t offset = 0; offset < region.element_size; offset += width) {
    words.push_back({unsigned_type(width), offset});
  }
  return element_with(region.element_size, words);
}

// Of each field, converted to the type that it has in `to`. It has no parameter 1 if `from` has no fields.
STREAMDSL_DETAIL_COLD inline const KernelInfo& copier(int rank, const Resource& to, const Resource& from,
                                                      bool conjugates = false) {
  return made_kernel(rank, {to, from}, conjugates, [&](const Writer& code) {
    declare(code, to, Role::output);
    if (from.field_count != 0) {
      declare(code, from, Role::input);
    }
    for (int field = 0; field < to.field_count; ++field) {
      const Id value = from.field_count == 0 ? no_id : code.field_of(Op::element, 1, field);
      code.write(code.field_of(Op::element, 0, field),
                 conjugates && field == 1 ? code.formula(Op::negate, value) : value);
    }
  });
}

STREAMDSL_DETAIL_COLD inline void clear(Backend& backend, Region region) {
  if (region.is_contiguous() && region.size() * region.element_size % 4 == 0 && region.size() <= max_extent &&
      region.element_size == 1) {
    region = Region::dense(region.address, 4, {1, {region.size() / 4}});
  }
  launch_over(backend, copier(region.extents.rank, words_of(region), {}), {region});
}

// The elements are real numbers.
STREAMDSL_DETAIL_COLD inline void set_to_one(Backend& backend, const Typed& to) {
  const KernelInfo& kernel = made_kernel(to.region.extents.rank, {to.element}, 0, [&](const Writer& code) {
    const Id own = code.field_of(Op::element, declare(code, to.element, Role::output), 0);
    code.write(own, code.real(slope_type(code.type_at(own)), 1));
  });
  launch_over(backend, kernel, {to.region});
}

// Side by side in new memory, but an axis that is broadcast stays so.
STREAMDSL_DETAIL_COLD inline Window packed_copy(Backend& backend, const Region& region) {
  Region own = region;
  own.extents = own_extents(region);
  Window copy = allocate_window(backend, region.element_size, own.extents);
  const Resource words = words_of(region);
  launch_over(backend, copier(own.extents.rank, words, words), {copy.region, own});
  copy.region = stretched(copy.region, region.extents);
  return copy;
}

// In new memory, with the fields of `element`.
STREAMDSL_DETAIL_COLD inline Window converted_copy(Backend& backend, const Typed& from, const Resource& element,
                                                   bool conjugates = false) {
  Window to = allocate_window(backend, element.element_size, from.region.extents);
  launch_over(backend, copier(to.region.extents.rank, element, from.element, conjugates), {to.region, from.region});
  return to;
}

STREAMDSL_DETAIL_COLD inline Window zeros(Backend& backend, std::int64_t element_size, const Axes& extents) {
  Window window = allocate_window(backend, element_size, extents);
  backend.zero(*window.buffer);
  return window;
}

// Sets each float to `factor` times its own, or adds that of `from`. Both may have more fields, which are left alone.
STREAMDSL_DETAIL_COLD inline void update(Backend& backend, const Typed& to, const Typed* from, double factor = 1) {
  const Resource& element = to.element;
  const Type factor_type = slope_type(element.fields[0].type);
  const auto narrow = static_cast<float>(factor);
  const Resource other = from != nullptr ? from->element : scalar_resource(factor_type);
  const KernelInfo& kernel =
      made_kernel(to.region.extents.rank, {element, other}, from != nullptr, [&](const Writer& code) {
        declare(code, element, Role::in_out);
        declare(code, other, from != nullptr ? Role::input : Role::uniform);
        for (int field = 0; field < element.field_count; ++field) {
          if (is_real(element.fields[field].type)) {
            const Id own = code.field_of(Op::element, 0, field);
            const Id old = code.widened(code.read(own));
            code.write(own, from != nullptr
                                ? code.plus(old, code.as(code.type_at(old), code.field_of(Op::element, 1, field)))
                                : code.formula(Op::multiply, old, code.field_of(Op::uniform, 1, 0)));
          }
        }
      });
  const Region uniform{factor_type == Type::f64 ? host_address(&factor) : host_address(&narrow), 0, {}, {}};
  launch_over(backend, kernel, {to.region, from != nullptr ? from->region : uniform});
}

// Shortens an axis by summing elements that lie evenly apart, so that neighbouring instances read neighbours.
STREAMDSL_DETAIL_COLD inline Window sum_some(Backend& backend, const Typed& terms, int axis) {
  constexpr std::int64_t terms_of_a_sum = 64;
  const Resource& element = terms.element;
  Axes extents = terms.region.extents;
  extents[axis] = divide_up(extents[axis], terms_of_a_sum);
  const KernelInfo& kernel =
      made_kernel(extents.rank, {element}, static_cast<std::uint64_t>(axis), [&](const Writer& code) {
        declare(code, element, Role::output);
        declare(code, element, Role::gather, extents.rank);
        Id at[max_rank] = {no_id, no_id, no_id, no_id};
        for (int own = 0; own < extents.rank; ++own) {
          at[own] = code.on_axis(Op::index, own);
        }
        List<Id> sums;
        for (int field = 0; field < element.field_count; ++field) {
          sums.push(code.variable(code.zero(slope_type(element.fields[field].type))));
        }
        const Id first = at[axis];
        const Id step = code.on_axis(Op::domain_extent, axis);
        const Id beyond = code.offset(code.formula(Op::subtract, code.on_axis(Op::extent, axis, 1), first), -1);
        const Id count = code.offset(code.formula(Op::divide, beyond, step), 1);
        code.count(code.zero(Type::i32), count, [&](Id turn) {
          at[axis] = code.plus(first, code.formula(Op::multiply, turn, step));
          const Id location = code.locate(1, at[0], at[1], at[2], at[3]);
          for (int field = 0; field < element.field_count; ++field) {
            if (is_real(element.fields[field].type)) {
              const Id term = code.widened(code.load(location, field));
              code.write(sums[field], code.plus(code.read(sums[field]), term));
            }
          }
        });
        for (int field = 0; field < element.field_count; ++field) {
          code.write(code.field_of(Op::element, 0, field), code.read(sums[field]));
        }
      });
  Window sums = allocate_window(backend, element.element_size, extents);
  launch_over(backend, kernel, {sums.region, terms.region});
  return sums;
}

inline bool is_broadcast(const Region& region) {
  return own_extents(region) != region.extents;
}

// Both have one shape. Along an axis on which `to` is broadcast, it gets the sum, always in the same order.
STREAMDSL_DETAIL_COLD inline void add_into(Backend& backend, Typed to, Typed from) {
  to.region.extents = own_extents(to.region);
  Window sums;
  for (int axis = 0; axis < to.region.extents.rank && from.region.size() != 0; ++axis) {
    while (from.region.extents[axis] != to.region.extents[axis]) {
      sums = sum_some(backend, from, axis);
      from.region = sums.region;
    }
  }
  if (from.region.size() != 0) {
    update(backend, to, &from);
  }
}

}  // namespace streamdsl::detail::derivative
