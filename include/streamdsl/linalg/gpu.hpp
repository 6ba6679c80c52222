// A dense product: in tiles, or with a few threads for each result where it is thin or small.
#pragma once

#include <bit>

#include "streamdsl/linalg/gpu_tiles.hpp"

namespace streamdsl::detail::vulkan {

class DirectProduct {
 public:
  // With `joins`, it adds up the shares of a split product, which are its first factor.
  STREAMDSL_DETAIL_COLD DirectProduct(const DenseProduct& product, bool joins) : product_(product), joins_(joins) {
    using namespace product_tuning;
    const glsl::Target& target = product.runtime.target();
    const std::int64_t results = product.shape().product();
    const std::int64_t busy = direct_groups * target.tuning.processors;
    threads_ = glsl::fitting_threads(target, target.tuning.threads, product.type.sum_bytes());
    adjoins_ = !joins && runs_inward() && (is_thin() || product.depth >= least_shared_depth);
    // Neighbouring lanes load at least a sector of memory, and so do neighbouring results.
    const std::int64_t worthwhile = most(product.depth / direct_terms, adjoins_ && product.depth >= 8 ? 8 : 1);
    const std::int64_t wanted =
        adjoins_ ? threads_ : least(busy * threads_ / results, threads_ / least(results, direct_abreast));
    lanes_ = floor_power_of_two(most(1, least(worthwhile, wanted)));
    const std::int64_t splits =
        least(busy / divide_up(results, threads_ / lanes_), product.depth / (lanes_ * split_terms));
    span_ = joins || splits < 4 ? product.depth : round_up(divide_up(product.depth, splits), lanes_ * direct_batch);
  }

  [[nodiscard]] std::int64_t span() const { return span_; }

  // The product has taken the span by now.
  STREAMDSL_DETAIL_COLD void run() const {
    constexpr Skeleton skeleton("thin matmul");
    const std::uint64_t traits = traits_of(product_.type, {lanes_, adjoins_, joins_, product_.splits() > 1});
    const Pipeline& shader = Variant{product_.runtime, skeleton, &product_.finish, nullptr, traits}.pipeline(
        threads_, [&](glsl::Module& module) {
          product_.write(module);
          module.constant("LANES", lanes_);
          module.constant("BATCH", product_tuning::direct_batch);
          module.flag("LANES_ADJOIN", adjoins_);
          module.flag("JOINS", joins_);
          module.include(glsl::embedded::product, "direct_product");
        });
    product_.dispatch(shader, Axes::filled(product_.shape().rank, 1), threads_ / lanes_);
  }

 private:
  [[nodiscard]] bool is_thin() const {
    return product_.a.walk.resting_axis(product_.shape()) < 0 || product_.b.walk.resting_axis(product_.shape()) < 0;
  }

  // Whether the terms of a result lie closer together than those of neighbouring results, in the larger factor.
  [[nodiscard]] bool runs_inward() const {
    const auto bytes = [](const DenseFactor& factor) { return factor.access.end - factor.access.begin; };
    const Walk& walk = (bytes(product_.a) >= bytes(product_.b) ? product_.a : product_.b).walk;
    for (int axis = max_rank - 1; axis >= 0; --axis) {
      if (walk.strides[axis] != 0) {
        return magnitude(walk.inner) < magnitude(walk.strides[axis]);
      }
    }
    return true;
  }

  const DenseProduct& product_;
  bool joins_;
  bool adjoins_;  // Whether a result's lanes are neighbouring threads.
  std::int64_t threads_;
  std::int64_t lanes_;
  std::int64_t span_;
};

template <class Method>
STREAMDSL_DETAIL_COLD void run_and_join(DenseProduct& product, const Method& method) {
  product.span = method.span();
  if (product.splits() == 1) {
    method.run();
    return;
  }
  const std::int64_t bytes = product.type.sum_bytes();
  const Window shares = allocate_window(product.runtime, bytes, {1, {product.splits() * product.shape().product()}});
  product.shares = shares.region;
  method.run();
  DenseFactor all{shares.region.address, {{}, product.shape().product() * bytes}, reading(shares.region)};
  for (int axis = 0; axis < product.shape().rank; ++axis) {
    all.walk.strides[axis] = Region::dense(0, bytes, product.shape()).strides[axis] * bytes;
  }
  const DenseProduct joined{product.runtime, product.finish, product.type, product.splits(), all, all};
  DirectProduct(joined, true).run();
}

STREAMDSL_DETAIL_ENTRY void multiply(Runtime& runtime, const Launch& finish, const Written& a, const Written& b,
                                     const Product& product, const cpu::DenseLoops& /*loops*/) {
  DenseProduct dense{runtime,
                     finish,
                     product.type,
                     product.depth,
                     {a.region.address, product.a, reading(a.region)},
                     {b.region.address, product.b, reading(b.region)}};
  int row_axis = product.b.resting_axis(finish.extents);
  int column_axis = product.a.resting_axis(finish.extents);
  const std::int64_t rows = row_axis < 0 ? 0 : finish.extents[row_axis];
  const std::int64_t columns = column_axis < 0 ? 0 : finish.extents[column_axis];
  if (rows * columns < product_tuning::least_tiled ||
      least(rows, columns) * product.depth <= product_tuning::most_in_small_factor) {
    run_and_join(dense, DirectProduct(dense, false));
    return;
  }
  // Neighbouring threads store neighbouring columns, so a transposed output takes the transposed product.
  if (finish.arguments[0].spacing(row_axis) < finish.arguments[0].spacing(column_axis)) {
    std::swap(dense.a, dense.b);
    std::swap(row_axis, column_axis);
  }
  run_and_join(dense, TiledProduct(dense, row_axis, column_axis));
}

}  // namespace streamdsl::detail::vulkan
