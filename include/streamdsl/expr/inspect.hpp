// The GLSL and SPIR-V of a kernel or expression. No device is needed.
#pragma once

#include <cstdint>
#include <string>
#include <vector>

#include "streamdsl/expr/evaluate.hpp"
#include "streamdsl/expr/kernel.hpp"
#include "streamdsl/glsl/compile.hpp"
#include "streamdsl/glsl/kernel.hpp"

namespace streamdsl {
namespace detail {

template <class Declared>
constexpr int pinned_domain_rank() {
  if constexpr (ParameterOf<Declared>::takes_argument) {
    return is_elementwise(ParameterOf<Declared>::role) ? ParameterOf<Declared>::rank : 0;
  } else {
    return 0;
  }
}

inline std::string shader_text(const ir::Program& program, int rank) {
  return glsl::write_kernel(program, ir::profile_of(program), rank, {}, false).source;
}

template <class F, class... Declared>
constexpr int lowest_rank(TypeList<Declared...> /*signature*/) {
  return highest_of({ir::survey_of<DirectTracer<F>>.least_rank, pinned_domain_rank<Declared>()...});
}

template <class F, class... Declared>
constexpr const ir::Program& program_that_runs(TypeList<Declared...> /*signature*/) {
  if constexpr ((ParameterOf<Declared>::pushes || ...)) {
    return ir::program_of<FinalTracer<DirectTracer<F>>>;
  } else {
    return ir::program_of<DirectTracer<F>>;
  }
}

}  // namespace detail

/// The compute shader that evaluates an expression on a current desktop GPU.
template <detail::Lazy X>
std::string glsl(const X& /*expression*/) {
  using Tracer = detail::ExpressionTracer<detail::ElementOf<X>, detail::rank_of<X>, detail::NodeOf<X>>;
  return detail::shader_text(detail::ir::program_of<Tracer>, detail::rank_of<X>);
}

/// Likewise for a statement kernel, at the lowest rank that it can run at.
template <class F>
std::string glsl(const Kernel<F>& /*kernel*/) {
  constexpr int rank = detail::lowest_rank<F>(detail::SignatureOf<F>{});
  return detail::shader_text(detail::program_that_runs<F>(detail::SignatureOf<F>{}), rank);
}

/// That shader, compiled for Vulkan 1.2.
template <class X>
std::vector<std::uint32_t> spirv(const X& x) requires requires {
  streamdsl::glsl(x);
}
{ return detail::glsl::compile(streamdsl::glsl(x)); }

}  // namespace streamdsl
