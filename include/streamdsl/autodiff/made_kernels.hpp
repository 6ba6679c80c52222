// Kernels that are made while the program runs. They last as long as it does, since graphs and the journal name them.
#pragma once

#include <map>
#include <memory>
#include <mutex>
#include <vector>

#include "streamdsl/autodiff/parts.hpp"
#include "streamdsl/backend/launch.hpp"
#include "streamdsl/ir/survey.hpp"

namespace streamdsl::detail::derivative {

// Makes each value once. Each place that calls `find` has keys of its own.
template <class Made>
class Shelf {
 public:
  // `make` fills in a new one. If it throws, nothing is kept.
  template <class Make>
  static const Made& find(std::uint64_t key, const Make& make) {
    static Shelf& shelf = *new Shelf;
    const std::lock_guard lock(shelf.mutex_);
    std::unique_ptr<Made>& place = shelf.made_[key];
    if (!place) {
      auto made = std::make_unique<Made>();
      make(*made);
      place = std::move(made);
    }
    return *place;
  }

 private:
  std::mutex mutex_;
  std::map<std::uint64_t, std::unique_ptr<Made>> made_;
};

inline std::uint64_t hash_element(std::uint64_t state, const Resource& element) {
  state = ir::mix(state, element.element_size);
  for (int field = 0; field < element.field_count; ++field) {
    state = ir::mix(state, static_cast<std::uint64_t>(element.fields[field].type) | element.fields[field].offset << 8U);
  }
  return state;
}

// An element with these fields.
STREAMDSL_DETAIL_COLD inline Resource element_with(std::int64_t size, const std::vector<Field>& fields) {
  Resource element{Role::input, static_cast<std::uint32_t>(size), static_cast<int>(fields.size()), fields.data(), {}};
  element.fields = Shelf<std::vector<Field>>::find(hash_element(0, element), [&](auto& kept) { kept = fields; }).data();
  return element;
}

struct MadeKernel {
  Builder builder;
  Program program;
  KernelInfo info{};

  // Follows the writing of its code.
  STREAMDSL_DETAIL_COLD void finish(int rank) {
    const std::uint64_t hash = ir::take_survey(builder).hash;
    program = builder.program();
    program.hash = hash;
    info = {&program, rank, ir::profile_of(program), nullptr, 1, 0};
  }
};

// A derivative in reverse mode.
struct MadeDerivative {
  MadeKernel whole;
  MadeKernel parts[most_parts];
  DerivedKernels kernels;

  // Follows the finish of the whole.
  STREAMDSL_DETAIL_COLD void split() {
    const int rank = whole.info.rank;
    kernels = {&whole.program, Parts(whole.program, rank)};
    for (int part = 0; part < kernels.parts.count(); ++part) {
      kernels.parts.write(part, whole.program, rank, parts[part].builder);
      parts[part].finish(kernels.parts.rank_of(part, rank));
      kernels.kernels[part] = &parts[part].info;
    }
  }
};

// The code must depend on nothing but the type of `write`, the rank, the elements and the traits.
template <class Write>
const KernelInfo& made_kernel(int rank, std::initializer_list<Resource> elements, std::uint64_t traits,
                              const Write& write) {
  std::uint64_t key = ir::mix(ir::mix(0, traits), static_cast<std::uint64_t>(rank));
  for (const Resource& element : elements) {
    key = hash_element(key, element);
  }
  return Shelf<MadeKernel>::find(key,
                                 [&](MadeKernel& made) {
                                   write(Writer(made.builder));
                                   made.finish(rank);
                                 })
      .info;
}

// Adds a parameter with the elements of `like`.
inline int declare(const Writer& code, const Resource& like, Role role, int rank = 0) {
  return code.out.add_parameter({role, like.element_size, like.field_count, like.fields, {rank, {}}});
}

}  // namespace streamdsl::detail::derivative
