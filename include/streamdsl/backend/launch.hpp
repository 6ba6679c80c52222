// A kernel, and one call of it, as backends see them.
#pragma once

#include "streamdsl/backend/region.hpp"
#include "streamdsl/core/source_line.hpp"
#include "streamdsl/ir/profile.hpp"
#include "streamdsl/ir/program.hpp"

namespace streamdsl::detail {

// One piece of work for a kernel's native code: a run of neighbours along the last axis, or one group.
struct NativeCall {
  const Region* arguments = nullptr;
  // For each elementwise parameter, its elements side by side, with room for whole vectors.
  std::byte* const* elements = nullptr;
  std::byte* scratch = nullptr;
  std::int32_t index[max_rank] = {};   // Of the first instance.
  std::int32_t counts[max_rank] = {};  // The instances along each axis that lie in the domain.
  std::int32_t domain[max_rank] = {};
  std::int32_t group_id[max_rank] = {};
};

struct KernelInfo {
  const ir::Program* program;
  int rank;
  ir::Profile profile;
  void (*run_native)(const NativeCall&);  // Null for a program made at run time.
  int lanes;                              // The instances in one of the native code's vectors.
  std::int64_t scratch_bytes;
  // Throws for a host value that does not fit the type it takes. Null when the program converts none.
  void (*check_host_values)(const char* call, const ir::Program&, const Region* arguments) = nullptr;
  bool needs_avx2 = false;  // The native code has more than its file's flags promise.
};

// How the user knows a launch.
struct CallSite {
  const char* name = "";
  SourceLine source{};
  const int* origins = nullptr;  // For each parameter, the number of its argument, or 0 in an expression.
  bool is_rehearsal = false;     // The launch will be made again, so this one reports nothing.
  bool is_instrumented = false;
  std::uint64_t witness = 0;  // The address that check_source gave an algorithm's source.
  Axes steps{};               // Between the indices that the kernel sees. Its rank is 0 unless `over` was given any.
};

struct Launch {
  const KernelInfo* kernel = nullptr;
  Axes begin;    // The index of the first instance.
  Axes extents;  // Of the domain, which is not empty.
  // One for each parameter. An elementwise one has the domain's extents, and a uniform's address is on the host.
  const Region* arguments = nullptr;
  const CallSite* site = nullptr;  // Null for the library's own.

  [[nodiscard]] bool lacks_output() const {
    return kernel->program->parameter_count != 0 && kernel->program->resources[0].role == ir::Role::output &&
           arguments[0].element_size == 0;
  }

  // An algorithm's source is a launch whose parameter 0 is an unbound output. When that output is just a contiguous
  // stream, this is the stream's address. Otherwise it is 0.
  [[nodiscard]] std::uint64_t plain_address() const { return kernel->profile.copies ? address_if_contiguous(1) : 0; }

  [[nodiscard]] std::uint64_t address_if_contiguous(int parameter) const {
    return arguments[parameter].is_contiguous() ? arguments[parameter].address : 0;
  }
};

// How an algorithm combines two elements: a kernel whose parameters are the result, the left, the right, and then a
// uniform for each of the lambda's captures. The result's argument points at the initial value. A predicate has no
// right.
struct OperatorInfo {
  const KernelInfo* kernel;
  // Native code in which each input steps over every other element. Null when the operator commutes.
  void (*run_on_pairs)(const NativeCall&);
  const Region* arguments;
  const void* init = nullptr;  // Null if the fold has no initial value.

  [[nodiscard]] bool commutes() const { return run_on_pairs == nullptr; }
  [[nodiscard]] std::int64_t element_size() const { return kernel->program->resources[0].element_size; }
};

template <class T>
T* host_pointer(std::uint64_t address) {
  return reinterpret_cast<T*>(static_cast<std::uintptr_t>(address));  // NOLINT(performance-no-int-to-ptr)
}

inline std::uint64_t host_address(const void* pointer) {
  return reinterpret_cast<std::uintptr_t>(pointer);
}

}  // namespace streamdsl::detail
