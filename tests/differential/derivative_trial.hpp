// Checks forward mode against the plain kernel and its differences, and reverse mode against forward mode.
#pragma once

#include <algorithm>
#include <cmath>
#include <cstddef>
#include <cstdint>
#include <sstream>
#include <stdexcept>
#include <string>

#include "differential/smooth_call.hpp"
#include "ir/verifier.hpp"

namespace differential {

/// What the trials have covered.
struct Tally {
  int kernels = 0;
  int failed = 0;
  int refused = 0;       // By either mode.
  int flowing = 0;       // The modes agree on a derivative that is finite and not zero.
  int carried = 0;       // Of those, reverse mode keeps checkpoints of doubles.
  int turned = 0;        // Or it sums in a second kernel.
  int singular = 0;      // Reverse mode met an infinite slope, so the modes were not compared.
  int elements = 0;      // Results that a kernel changed.
  int jumps = 0;         // Of those, the ones at a jump or a kink.
  int out_of_range = 0;  // And the ones that are huge or NaN, or have passed through a pole.
};

class DerivativeTrial {
 public:
  DerivativeTrial(const Tree& tree, const detail::KernelInfo& kernel, Tally& tally)
      : tree_(tree),
        kernel_(kernel),
        tally_(tally),
        random_(~static_cast<std::uint64_t>(tree.seed)),
        call_(tree, random_) {
    for (std::size_t element = 0; element < call_.size(); ++element) {
      start_.push_back(random_.moderate());
      direction_.push_back(takes_part(element) ? random_.moderate() : 0);
      weights_.push_back(takes_part(element) ? random_.moderate() : 0);
    }
  }

  /// Describes what is wrong, or is empty.
  std::string run() {
    ++tally_.kernels;
    report_.precision(17);
    MadeKernel forward;
    if (derive(Mode::forward, forward)) {
      check_forward({&forward.program, {}, {&forward.info}});
      if (derive(Mode::reverse, reverse_.whole)) {
        check_reverse(split());
      }
    }
    return report_.str();
  }

 private:
  using DerivedKernels = detail::derivative::DerivedKernels;
  using MadeKernel = detail::derivative::MadeKernel;
  using Mode = detail::derivative::Mode;
  using Misuse = detail::ir::Misuse;

  static constexpr double largest = 1e5;

  [[nodiscard]] bool takes_part(std::size_t element) const { return call_.takes_part[call_.owner_of(element)]; }

  static bool is_close(double left, double right, double tolerance) {
    return left == right || std::abs(left - right) <= tolerance || (std::isnan(left) && std::isnan(right));
  }

  [[nodiscard]] bool has(Kind kind, int place, Operation operation = Operation::plus) const {
    return std::any_of(tree_.nodes, tree_.nodes + tree_.size, [&](const Node& node) {
      return node.kind == kind && node.name == place && node.operation == operation;
    });
  }

  static void verify(const MadeKernel& made) {
    if (const std::string fault = verifier::first_fault(made.program); !fault.empty()) {
      throw std::logic_error("a derivative is ill formed at " + fault);
    }
  }

  bool derive(Mode mode, MadeKernel& made) {
    const Misuse obstacle =
        detail::derivative::derive_kernel(mode, *kernel_.program, call_.takes_part.data(), made.builder);
    if (obstacle == Misuse::none) {
      made.finish(kernel_.rank);
      verify(made);
      return true;
    }
    ++tally_.refused;
    const bool reads_scatter = has(Kind::load, name::scatter) || has(Kind::update, name::scatter, Operation::multiply);
    if (!reads_scatter || (obstacle != Misuse::derives_own_writes && obstacle != Misuse::derives_atomic)) {
      report_ << "refused, for misuse " << static_cast<int>(obstacle) << "\n";
    }
    return false;
  }

  const DerivedKernels& split() {
    reverse_.split();
    for (int part = 0; part < reverse_.kernels.parts.count(); ++part) {
      verify(reverse_.parts[part]);
    }
    return reverse_.kernels;
  }

  [[nodiscard]] Doubles result_at(double step) const {
    Doubles x = start_;
    for (std::size_t element = 0; element < x.size(); ++element) {
      x[element] += step * direction_[element];
    }
    return call_.run(kernel_, x);
  }

  // It takes the weight off each result that is out of range.
  void check_forward(const DerivedKernels& derived) {
    constexpr double step = 0x1p-22;
    const Doubles plain = result_at(0);
    const Doubles ahead = result_at(step);
    const Doubles behind = result_at(-step);
    Doubles primal = start_;
    pushed_ = direction_;
    call_.run(Mode::forward, kernel_, derived, primal, pushed_);
    for (std::size_t element = 0; element < plain.size(); ++element) {
      const double value = plain[element];
      const double slope = pushed_[element];
      const double right = (ahead[element] - value) / step;
      const double left = (value - behind[element]) / step;
      const double scale = 1 + std::abs(value) + std::min(std::abs(left), std::abs(right));
      const double bend = std::abs(right - left);
      tally_.elements += value != start_[element] ? 1 : 0;
      if (!is_close(primal[element], value, 1e-12 * std::abs(value))) {
        report_ << call_.name_of(element) << " is " << primal[element] << " in forward mode, not " << value << "\n";
      }
      if (!(scale < largest) || (may_be_singular_ && !std::isfinite(slope))) {
        ++tally_.out_of_range;
        may_be_singular_ = true;
        weights_[element] = 0;
      } else if (!(bend < 1e-3 * scale)) {
        ++tally_.jumps;
        weights_[element] = std::abs(slope) < largest ? weights_[element] : 0;
      } else if (takes_part(element) && !is_close(slope, (left + right) / 2, 1e-6 * scale + bend)) {
        report_ << call_.name_of(element) << " has the derivative " << slope << ", but the differences " << left
                << " and " << right << "\n";
      }
    }
  }

  // As maps of the whole vector, the two modes are each other's transpose. But an Out is the same in neither.
  void check_reverse(const DerivedKernels& derived) {
    double forward_sum = 0;
    double change = 0;
    for (std::size_t element = 0; element < pushed_.size(); ++element) {
      const bool is_same = pushed_[element] == direction_[element];
      const bool counts = weights_[element] != 0 && !(is_same && call_.owner_of(element) == SmoothCall::output);
      forward_sum += counts ? weights_[element] * pushed_[element] : 0;
      change += counts && !is_same ? std::abs(weights_[element] * pushed_[element]) : 0;
    }
    Doubles x = start_;
    Doubles pulled = weights_;
    call_.run(Mode::reverse, kernel_, derived, x, pulled);
    double reverse_sum = 0;
    for (std::size_t element = 0; element < x.size(); ++element) {
      const bool is_written = takes_part(element) && call_.owner_of(element) != SmoothCall::output;
      reverse_sum += is_written ? pulled[element] * direction_[element] : 0;
      if (x[element] != start_[element] || (!is_written && pulled[element] != weights_[element])) {
        report_ << "reverse mode changed " << call_.name_of(element) << ", or its derivative\n";
      }
    }
    if (may_be_singular_ && !std::isfinite(reverse_sum)) {
      ++tally_.singular;
    } else if (!is_close(forward_sum, reverse_sum, 1e-10 * (1 + change))) {
      report_ << "forward mode gives " << forward_sum << ", and reverse mode " << reverse_sum << "\n";
    } else if (change != 0) {
      ++tally_.flowing;
      tally_.carried += keeps_checkpoints(*derived.whole) ? 1 : 0;
      tally_.turned += derived.parts.count() > 1 ? 1 : 0;
    }
  }

  static bool keeps_checkpoints(const detail::ir::Program& program) {
    return std::any_of(program.resources, program.resources + program.resource_count, [](const auto& array) {
      return array.role == detail::ir::Role::private_array && array.fields[0].type == detail::Type::f64 &&
             array.extents[0] == detail::derivative::most_checkpoints;
    });
  }

  const Tree& tree_;
  const detail::KernelInfo& kernel_;
  Tally& tally_;
  bool may_be_singular_ = tree_.has_poles;  // An overflow will do too.
  Random random_;
  SmoothCall call_;
  Doubles start_, direction_, weights_, pushed_;
  detail::derivative::MadeDerivative reverse_;
  std::ostringstream report_;
};

}  // namespace differential
