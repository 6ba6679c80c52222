// The short way to add a workload: declare its streams and its call, and the counting and checking follow.
#pragma once

#include <algorithm>
#include <cmath>
#include <cstddef>
#include <functional>
#include <span>
#include <stdexcept>
#include <string>
#include <tuple>
#include <type_traits>
#include <utility>
#include <vector>

#include "harness/bench.hpp"

namespace bench {

template <class T>
constexpr double usual_tolerance = std::is_same_v<T, float>    ? 1e-4
                                   : std::is_same_v<T, double> ? 1e-10
                                                               : 0;

/// The tolerance is absolute up to a magnitude of 1, and relative beyond.
template <class T>
bool agrees(T found, T expected, double tolerance) {
  const auto wide_found = static_cast<double>(found);
  const auto wide_expected = static_cast<double>(expected);
  const bool is_close = std::abs(wide_found - wide_expected) < tolerance * std::max(1.0, std::abs(wide_expected));
  return found == expected || is_close || (std::isnan(wide_found) && std::isnan(wide_expected));
}

/// Makes the streams of a custom workload, on one device and at one size.
class Setup {
 public:
  using Body = void (*)(Setup&);

  static void run(Trial& trial, Body body) {
    Setup setup(trial, device_of(trial), Purpose::timing);
    body(setup);
    if (!std::all_of(setup.outputs_.begin(), setup.outputs_.end(), std::mem_fn(&Output::checked))) {
      Setup reference(trial, sd::Device::cpu(), Purpose::reference);
      body(reference);
      setup.check_against(reference);
    }
  }

  [[nodiscard]] std::size_t size() const { return trial_.size(); }
  [[nodiscard]] sd::Shape<2> square() const { return sd::Shape{trial_.side(), trial_.side()}; }
  [[nodiscard]] const sd::Device& device() const { return device_; }

  /// Random values from `low` up to `high`. T is float, double, uint8_t, int32_t or uint32_t.
  template <class T, int N>
  sd::View<const T, N> input(const sd::Shape<N>& shape, double low, double high) {
    sd::Stream<T, N> stream(shape, device_);
    stream.upload(random<T>(stream.size(), {++input_count_, low, high}));
    input_bytes_ += stream.size() * sizeof(T);
    return stream;
  }

  template <class T>
  sd::View<const T, 1> input(double low, double high) {
    return input<T>(sd::Shape{size()}, low, high);
  }

  /// Zeros, for the call to write.
  template <class T, int N>
  sd::View<T, N> output(const sd::Shape<N>& shape, double tolerance = usual_tolerance<T>) {
    static_assert(std::is_arithmetic_v<T>, "bench: an output holds scalars; give each component an output of its own");
    sd::Stream<T, N> stream(shape, device_);
    const sd::View<T, N> view = stream;
    outputs_.push_back({.storage = storage_of(view),
                        .tolerance = tolerance,
                        .clear = [=] { view.fill(T{}); },
                        .fetch = [=](int slot) { return static_cast<const void*>(fetch(view, slot).data()); },
                        .count_wrong =
                            [=](const void* expected) {
                              return count_disagreements(
                                  view, tolerance, [&](std::size_t i) { return static_cast<const T*>(expected)[i]; });
                            }});
    output_bytes_ += view.size() * sizeof(T);
    return view;
  }

  template <class T>
  sd::View<T, 1> output(double tolerance = usual_tolerance<T>) {
    return output<T>(sd::Shape{size()}, tolerance);
  }

  /// Times the call. Its rate counts the bytes of each input and output once, unless `work` counts something else.
  void measure(const Trial::Action& call) { measure(bytes(input_bytes_ + output_bytes_), call); }

  void measure(Work work, const Trial::Action& call) {
    if (purpose_ == Purpose::timing) {
      trial_.measure(work.with_transfers(input_bytes_, output_bytes_), call);
    }
    // A call may add to its outputs, so the one that is checked starts from zeros.
    for (const Output& each : outputs_) {
      each.clear();
    }
    call();
  }

  /// After `measure`, checks that each element of `result` is `host` of the same element of each input. An output that
  /// is not checked so is compared with what the CPU backend makes of the same inputs.
  template <class T, int N, class Host, class... Inputs>
  void expect(const sd::View<T, N>& result, const Host& host, const Inputs&... inputs) {
    if (((inputs.size() != result.size()) || ...)) {
      throw std::logic_error("expect: each input must have as many elements as the result");
    }
    if (purpose_ == Purpose::timing) {
      Output& declared = output_of(storage_of(result));
      const auto compare_with = [&](const auto... values) {
        return count_disagreements(result, declared.tolerance, [&](std::size_t i) { return host(values[i]...); });
      };
      [[maybe_unused]] int slot = first_reference_slot;
      trial_.check(std::apply(compare_with, std::tuple{fetch(inputs, slot++)...}));
      declared.checked = true;
    }
  }

 private:
  enum class Purpose { timing, reference };

  static constexpr int first_reference_slot = 1;

  struct Output {
    const void* storage;
    double tolerance;
    Trial::Action clear;
    std::function<const void*(int slot)> fetch;
    std::function<std::size_t(const void* expected)> count_wrong;
    bool checked = false;
  };

  Setup(Trial& trial, const sd::Device& device, Purpose purpose) : trial_(trial), device_(device), purpose_(purpose) {}

  static const void* storage_of(const auto& view) { return window_of(view).buffer.get(); }

  template <class T, int N>
  static std::size_t count_disagreements(const sd::View<T, N>& result, double tolerance, const auto& expected_at) {
    const std::span<const T> found = fetch(result);
    return count_failures(found.size(),
                          [&](std::size_t i) { return agrees(found[i], static_cast<T>(expected_at(i)), tolerance); });
  }

  Output& output_of(const void* storage) {
    for (Output& each : outputs_) {
      if (each.storage == storage) {
        return each;
      }
    }
    throw std::logic_error("expect: the result must come from Setup::output");
  }

  void check_against(const Setup& reference) {
    for (std::size_t i = 0; i < outputs_.size(); ++i) {
      if (!outputs_[i].checked) {
        trial_.check(outputs_[i].count_wrong(reference.outputs_.at(i).fetch(first_reference_slot)));
      }
    }
  }

  Trial& trial_;
  sd::Device device_;
  Purpose purpose_;
  std::vector<Output> outputs_;
  unsigned input_count_ = 0;
  std::size_t input_bytes_ = 0;
  std::size_t output_bytes_ = 0;
};

/// Registers a workload from a function that declares its streams and measures its call.
struct Custom : Workload {
  Custom(std::string name, Setup::Body body, Sweep sweep = {})
      : Workload(
            std::move(name), [body](Trial& trial) { Setup::run(trial, body); }, sweep) {}
};

}  // namespace bench
