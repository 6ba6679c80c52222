// Checks a product's shapes, devices and overlaps, and hands it to the backend.
#pragma once

#include <initializer_list>

#include "streamdsl/backend/overlap.hpp"
#include "streamdsl/expr/stretched.hpp"
#include "streamdsl/linalg/cpu_blocks.hpp"

namespace streamdsl::detail {

STREAMDSL_DETAIL_ENTRY Axes product_shape(const Axes& a, const Axes& b) {
  const auto refuse = [&](const char* remedy) {
    fail(ErrorCode::shape_mismatch, {"matmul: the shapes ", to_text(a), " and ", to_text(b), " do not fit; ", remedy});
  };
  if (a[a.rank - 1] != b[b.rank == 1 ? 0 : b.rank - 2]) {
    refuse(b.rank == 1 ? "the second needs as many elements as the last axis of the first"
                       : "the second needs a row for each element on the last axis of the first");
  }
  Axes shape = Axes::filled(static_cast<int>(most(most(a.rank, b.rank) - 2, 0)), 1);
  for (int axis = 0; axis < shape.rank; ++axis) {
    const auto extent_of = [&](const Axes& factor) {
      const int own = axis + factor.rank - 2 - shape.rank;
      return own < 0 ? 1 : factor[own];
    };
    if (extent_of(a) != extent_of(b) && extent_of(a) != 1 && extent_of(b) != 1) {
      refuse("before the last two axes, each extent must be equal or 1");
    }
    shape[axis] = extent_of(a) == 1 ? extent_of(b) : extent_of(a);
  }
  if (a.rank > 1) {
    shape[shape.rank++] = a[a.rank - 2];
  }
  if (b.rank > 1) {
    shape[shape.rank++] = b[b.rank - 1];
  }
  return shape.rank == 0 ? Axes{1, {1}} : shape;
}

// `outer` is the factor's axis that becomes axis `becomes` of the product, which has `batches` axes of matrices.
STREAMDSL_DETAIL_COLD inline Walk walk_of(const Region& factor, int outer, int becomes, int batches) {
  const int rank = factor.extents.rank;
  const auto stride = [&](int axis) {
    return factor.extents[axis] == 1 ? 0 : factor.strides[axis] * factor.element_size;
  };
  Walk walk{{}, stride(rank == 1 ? 0 : 2 * rank - 3 - outer)};
  for (int axis = 0; axis < rank - 2; ++axis) {
    walk.strides[axis + batches - (rank - 2)] = stride(axis);
  }
  if (rank > 1) {
    walk.strides[becomes] = stride(outer);
  }
  return walk;
}

// Calls `run(launch)`, unless the product is empty or has no terms.
STREAMDSL_DETAIL_COLD void run_product(const Finishing& finishing, const Axes& shape, bool has_terms,
                                       std::initializer_list<const Window*> factors, const auto& run) {
  Call& call = finishing.call;
  const Region out = call.regions()[0];
  const Axes origin = Axes::filled(shape.rank, 0);
  if (out.extents != shape) {
    fail(ErrorCode::shape_mismatch,
         {"matmul: the output has the shape ", to_text(out.extents), ", but the product has ", to_text(shape),
          "; give it that shape, or write out = sd::matmul(a, b)"});
  }
  if (finishing.shape != shape && finishing.shape.product() != 1) {
    fail(ErrorCode::shape_mismatch, {"matmul: the extras would stretch the product's shape ", to_text(shape), " to ",
                                     to_text(finishing.shape), "; give each an extent of 1 where the product has one"});
  }
  for (const Window* factor : factors) {
    call.use_device(factor->backend());
    if (overlap(out, factor->region)) {
      fail(ErrorCode::overlap, {"matmul: the output overlaps a factor; write to another stream, or assign the result "
                                "of sd::matmul(a, b)"});
    }
  }
  Region& product = call.regions()[product_parameter];
  const std::int64_t sum_bytes = std::exchange(product, {}).element_size;
  const Launch launch = call.prepare(finishing.kernel, origin, shape);
  if (shape.product() == 0) {
    return;
  }
  call.check_overlaps(*finishing.kernel.program);
  Backend& backend = call.backend();
  if (has_terms && !backend.instruments(launch) && (!is_taping() || finishing.kernel.profile.copies)) {
    run(launch);
    return;
  }
  // Only an ordinary launch prints, checks and has a derivative, so the product is stored for it.
  const Window stored = allocate_window(backend, sum_bytes, has_terms ? shape : Axes{1, {1}});
  const Region arguments[] = {stored.region, {}};
  has_terms ? run(Launch{&finishing.copy, origin, shape, arguments}) : backend.zero(*stored.buffer);
  product = stretched(stored.region, shape);
  backend.launch(launch);
}

STREAMDSL_DETAIL_ENTRY void multiply(const Finishing& finishing, FactorType type, const Window& a, const Window& b,
                                     const cpu::DenseLoops& loops) {
  const Axes& left = a.region.extents;
  const Axes& right = b.region.extents;
  const Axes shape = product_shape(left, right);
  const auto batches = static_cast<int>(most(most(left.rank, right.rank) - 2, 0));
  const Product product{type, left[left.rank - 1], walk_of(a.region, left.rank - 2, batches, batches),
                        walk_of(b.region, right.rank - 1, shape.rank - 1, batches)};
  run_product(finishing, shape, product.depth != 0, {&a, &b}, [&](const Launch& finish) {
    finishing.call.backend().run({"matmul", cpu::multiply, STREAMDSL_DETAIL_GPU_METHOD(vulkan::multiply), finish,
                                  Written(a, Use::reads), Written(b, Use::reads), product, loops});
  });
}

STREAMDSL_DETAIL_ENTRY void multiply(const Finishing& finishing, const SparseProduct& product, const SparseWindows& a,
                                     const Window& b) {
  run_product(finishing, product_shape(a.shape, b.region.extents), a.values.region.size() != 0,
              {&a.starts, &a.values, &b}, [&](const Launch& finish) {
                finishing.call.backend().run({"sparse matmul", cpu::multiply_sparse,
                                              STREAMDSL_DETAIL_GPU_METHOD(vulkan::multiply_sparse), finish,
                                              Written(a.starts, Use::reads), Written(a.columns, Use::reads),
                                              Written(a.values, Use::reads), Written(b, Use::reads), product});
              });
}

}  // namespace streamdsl::detail
