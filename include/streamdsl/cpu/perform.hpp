// Runs a primitive of the CPU backend now, or adds it to the graph that is being recorded.
#pragma once

#include <cstdint>
#include <initializer_list>
#include <memory>
#include <tuple>
#include <type_traits>

#include "streamdsl/backend/recorder.hpp"
#include "streamdsl/backend/saved_launch.hpp"

namespace streamdsl::detail::cpu {

template <class Work, class... Inputs>
class SavedWork final : public Step {
 public:
  explicit SavedWork(const Work& work, const Inputs&... inputs) : work_(work), inputs_(inputs...) {}

  void run() override { std::apply(work_, inputs_); }

 private:
  Work work_;
  std::tuple<std::conditional_t<std::is_same_v<Inputs, Launch>, SavedLaunch, SavedOperator>...> inputs_;
};

inline void keep_input(Recorder& recorder, const Launch& source) {
  recorder.keep_arguments(source);
}

inline void keep_input(Recorder& /*recorder*/, const OperatorInfo& /*op*/) {}

// Calls `work(inputs...)`. The inputs are sources and operators, and `written` has an address in each other buffer
// that it uses. It captures by value, apart from the backend.
template <class Work, class... Inputs>
void perform(Backend& backend, std::initializer_list<std::uint64_t> written, const Work& work,
             const Inputs&... inputs) {
  Recorder* const recorder = recorder_for(backend);
  if (recorder == nullptr) {
    work(inputs...);
    return;
  }
  for (const std::uint64_t address : written) {
    recorder->keep(address);
  }
  (keep_input(*recorder, inputs), ...);
  recorder->add(std::make_shared<SavedWork<Work, Inputs...>>(work, inputs...));
}

}  // namespace streamdsl::detail::cpu
