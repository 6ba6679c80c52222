// One call of a smooth kernel or of its derivative. All the arguments lie in one vector of doubles.
#pragma once

#include <array>
#include <cstddef>
#include <cstdint>
#include <string>
#include <vector>

#include <streamdsl/autodiff.hpp>

#include "differential/arguments.hpp"
#include "differential/random.hpp"
#include "differential/sweep/run_time_capture.hpp"

namespace differential {

using Doubles = std::vector<double>;

class SmoothCall {
 public:
  enum Parameter : std::size_t {
    first_input,
    second_input,
    uniform,
    small_uniform,
    gather,
    scatter,
    in_out,
    output,
    digest,
    count
  };

  std::array<bool, count> takes_part{};

  SmoothCall(const Tree& tree, Random& random) : small_uniform_(random.between(-2, 5)) {
    const Layout& layout = tree.layout;
    const int widest = layout.rank == 2 ? 9 : random.one_in(16) ? 300 : 24;
    const Extents streams{layout.rank == 1 ? 1 : random.between(1, 3), random.between(3, widest)};
    const Extents gathered{random.between(1, 4), random.one_in(20) ? 0 : random.between(1, 9)};
    shapes_.fill(axes(layout.rank, streams));
    shapes_[uniform] = shapes_[small_uniform] = axes(1, {});
    shapes_[gather] = axes(layout.gather_rank, gathered);
    shapes_[scatter] = axes(2, scatter_extents(tree, streams));
    const Extents skipped{random.below(streams.rows), random.below(3)};
    domain_ = {axes(layout.rank, random.one_in(3) ? skipped : Extents{0, 0}), shapes_[output]};
    for (std::size_t number = 0; number < count; ++number) {
      takes_part[number] = number == digest || (number != small_uniform && !random.one_in(number == scatter ? 20 : 6));
      starts_[number] = owners_.size();
      owners_.resize(owners_.size() + static_cast<std::size_t>(shapes_[number].product()),
                     static_cast<Parameter>(number));
    }
  }

  [[nodiscard]] std::size_t size() const { return owners_.size(); }
  [[nodiscard]] Parameter owner_of(std::size_t element) const { return owners_[element]; }
  [[nodiscard]] std::string name_of(std::size_t element) const {
    return "element " + std::to_string(element - starts_[owners_[element]]) + " of parameter " +
           std::to_string(owners_[element]);
  }

  [[nodiscard]] Doubles run(const detail::KernelInfo& kernel, const Doubles& x) const {
    const streamdsl::Stream<double> stream(x);
    detail::CallOf<count> call("kernel");
    bind(call, stream, x);
    call.run(kernel, domain_.begin, domain_.end);
    return stream.to_vector();
  }

  void run(detail::derivative::Mode mode, const detail::KernelInfo& kernel,
           const detail::derivative::DerivedKernels& derived, Doubles& x, Doubles& dx) const {
    const streamdsl::Stream<double> stream(x);
    const streamdsl::Stream<double> twin_stream(dx);
    std::array<detail::Window, count> windows;
    std::array<detail::derivative::GivenTwin, count> twins;
    for (std::size_t number = 0; number < count; ++number) {
      windows[number] = part_of(twin_stream, number);
      twins[number].stream = takes_part[number] ? &windows[number] : nullptr;
    }
    if (mode == detail::derivative::Mode::forward) {
      twins[uniform] = {nullptr, &dx[starts_[uniform]]};
    }
    detail::CallOf<count> call("derivative");
    bind(call, stream, x);
    detail::derivative::DualCall{call, kernel, derived, twins.data(), domain_};
    x = stream.to_vector();
    dx = twin_stream.to_vector();
  }

 private:
  static detail::Axes axes(int rank, Extents extents) {
    return rank == 1 ? detail::Axes{1, {extents.columns}} : detail::Axes{2, {extents.rows, extents.columns}};
  }

  [[nodiscard]] detail::Window part_of(const streamdsl::Stream<double>& all, std::size_t number) const {
    const detail::Window& whole = window_of(all);
    return {whole.buffer, detail::Region::dense(whole.region.address + starts_[number] * sizeof(double), sizeof(double),
                                                shapes_[number])};
  }

  void bind(detail::Call& call, const streamdsl::Stream<double>& stream, const Doubles& x) const {
    for (std::size_t number = 0; number < count; ++number) {
      ++call.argument;
      number == uniform         ? call.add_uniform(&x[starts_[uniform]])
      : number == small_uniform ? call.add_uniform(&small_uniform_)
                                : call.add(part_of(stream, number));
    }
  }

  std::int32_t small_uniform_;
  detail::Domain domain_;
  std::array<detail::Axes, count> shapes_;
  std::array<std::size_t, count> starts_{};
  std::vector<Parameter> owners_;
};

}  // namespace differential
