// A sparse product: a dispatch over stretches of equal work, and one that joins the rows which they share.
#pragma once

#include "streamdsl/linalg/gpu_splice.hpp"
#include "streamdsl/linalg/gpu_tuning.hpp"
#include "streamdsl/runtime/glsl/embedded/sparse_product.hpp"

namespace streamdsl::detail::vulkan {

struct SparseDispatcher {
  Runtime& runtime;
  const Launch& finish;
  const Region& starts;
  const Region& columns;
  const Region& values;
  const Region& b;
  FactorType type;
  std::int64_t rows = finish.extents[0];
  std::int64_t width = finish.extents.rank == 1 ? 1 : finish.extents[1];
  bool is_wide = width >= product_tuning::sparse_wide;
  std::int64_t stretch = is_wide ? 1 : product_tuning::sparse_stretch;
  std::int64_t pieces = starts.size() - rows - 2;
  std::int64_t stretches = divide_up(pieces, stretch);
  Window carries = allocate_window(runtime, type.sum_bytes(), {1, {2 * stretches * width}});

  // A stretch and a column go to a group, or else to a thread.
  STREAMDSL_DETAIL_COLD void run(const Skeleton& skeleton, const char* section, bool by_groups, bool joins) const {
    constexpr std::int64_t threads = product_tuning::sparse_threads;
    const Pipeline& shader = Variant{runtime, skeleton, &finish, nullptr, traits_of(type, {stretch})}.pipeline(
        threads, [&](glsl::Module& module) { write(module, section); });
    const std::int64_t most_tasks =
        least(runtime.target().group_count, most_instances / threads) * (by_groups ? 1 : threads);
    const std::int64_t lanes = least(width, most_tasks);
    const Binding binding{.runtime = runtime, .launch = &finish, .box = whole_box(), .leads = !joins};
    for (std::int64_t column = 0; column < width; column += lanes) {
      for (std::int64_t first = 0; first < stretches; first += most_tasks / lanes) {
        const std::int64_t last = least(first + most_tasks / lanes, stretches);
        const Parameters passed = {{"starts", starts.address},
                                   {"columns", columns.address},
                                   {"values", values.address},
                                   {"b", b.address},
                                   {"carries", carries.region.address},
                                   {"rows", rows},
                                   {"pieces", pieces},
                                   {"items", rows + values.size()},
                                   {"width", width},
                                   {"lanes", lanes},
                                   {"first", first},
                                   {"last", last},
                                   {"first_column", column},
                                   {"b_inner", b.strides[0] * b.element_size},
                                   {"b_outer", b.strides[1] * b.element_size}};
        binding.dispatch(shader, divide_up((last - first) * lanes, by_groups ? 1 : threads), passed,
                         {reading(starts), reading(columns), reading(values), reading(b), writing(carries.region)});
      }
    }
  }

  [[nodiscard]] Box whole_box() const {
    return {finish.begin, Axes::filled(finish.extents.rank, 1), finish.begin, finish.extents};
  }

  STREAMDSL_DETAIL_COLD void write(glsl::Module& module, const char* section) const {
    glsl::write_factors(module, type);
    glsl::write_finish(module, *finish.kernel, type);
    module.parameters({"starts", "columns", "values", "b", "carries"},
                      {"rows", "pieces", "items", "width", "lanes", "first", "last", "first_column"},
                      {"b_inner", "b_outer"});
    module.constant("PIECE", sparse_piece);
    module.constant("STRETCH", stretch);
    module.include_all(glsl::embedded::sparse_product, {"sparse", section}, Type::none);
  }
};

STREAMDSL_DETAIL_ENTRY void multiply_sparse(Runtime& runtime, const Launch& finish, const Written& starts,
                                            const Written& columns, const Written& values, const Written& b,
                                            const SparseProduct& product) {
  constexpr Skeleton skeleton("sparse matmul");
  constexpr Skeleton join("sparse matmul join");
  const SparseDispatcher dispatcher{runtime,       finish,   starts.region, columns.region,
                                    values.region, b.region, product.type};
  dispatcher.run(skeleton, dispatcher.is_wide ? "sparse_threads" : "sparse_groups", !dispatcher.is_wide, false);
  dispatcher.run(join, "sparse_join", false, true);
}

}  // namespace streamdsl::detail::vulkan
