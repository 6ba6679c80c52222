// Captures a kernel while the program runs, which gives a shader but no native code, so the CPU interprets it.
#pragma once

#include <string>

#include <streamdsl/streamdsl.hpp>

namespace differential {

namespace detail = streamdsl::detail;

/// Thrown for what would be a compile error.
struct Misused {
  int number;
};

class CapturedKernel {
 public:
  template <class Lambda>
  CapturedKernel(const Lambda& /*lambda*/, int rank) : rank_(rank) {
    detail::DirectTracer<Lambda>::trace(builder_);
    finish();
  }

  template <int Rank, class... Arguments>
  void launch(const streamdsl::Index<Rank>& begin, const streamdsl::Index<Rank>& end,
              const Arguments&... arguments) const {
    detail::CallOf<sizeof...(Arguments)> call("kernel");
    (add(call, arguments), ...);
    call.run(info(), axes_of(begin), axes_of(end));
  }

  [[nodiscard]] detail::KernelInfo info() const {
    return {&program_, rank_, detail::ir::profile_of(program_), nullptr, 1, 0};
  }

  [[nodiscard]] std::string glsl() const { return detail::shader_text(program_, rank_); }

 private:
  void finish() {
    const detail::ir::Survey survey = detail::ir::take_survey(builder_);
    if (survey.misuse != detail::ir::Misuse::none) {
      throw Misused{static_cast<int>(survey.misuse)};
    }
    program_ = builder_.program();
    program_.hash = survey.hash;
  }

  template <class Argument>
  static void add(detail::Call& call, const Argument& argument) {
    if constexpr (streamdsl::Scalar<Argument>) {
      call.add_uniform(&argument);
    } else {
      call.add(window_of(argument));
    }
  }

  detail::ir::Builder builder_;
  detail::ir::Program program_;
  int rank_;
};

}  // namespace differential
