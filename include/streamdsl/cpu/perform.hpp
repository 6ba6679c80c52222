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

inline const Launch* source_among() {
  return nullptr;
}

template <class... Others>
const Launch* source_among(const Launch& first, const Others&... /*others*/) {
  return &first;
}

template <class Work, class... Inputs>
void run_traced(TraceFile* trace, const char* primitive, const Work& work, const Inputs&... inputs) {
  const TraceSpan span(primitive != nullptr ? trace : nullptr, {"kernel", primitive, source_among(inputs...)});
  work(inputs...);
}

template <class Work, class... Inputs>
class SavedWork final : public Step {
 public:
  SavedWork(TraceFile* trace, const char* primitive, const Work& work, const Inputs&... inputs)
      : trace_(trace), primitive_(primitive), work_(work), inputs_(inputs...) {}

  void run() override {
    std::apply([this](const auto&... inputs) { run_traced(trace_, primitive_, work_, inputs...); }, inputs_);
  }

 private:
  TraceFile* trace_;
  const char* primitive_;
  Work work_;
  std::tuple<std::conditional_t<std::is_same_v<Inputs, Launch>, SavedLaunch, SavedOperator>...> inputs_;
};

inline void keep_input(Recorder& recorder, const Launch& source) {
  recorder.keep_arguments(source);
}

inline void keep_input(Recorder& /*recorder*/, const OperatorInfo& /*op*/) {}

// Calls `work(inputs...)`. The inputs are sources and operators, and `written` has an address in each other buffer
// that it uses. It captures by value, apart from the backend. `primitive` names it in a trace, and is null for a call
// of the backend, which traces itself.
template <class Work, class... Inputs>
void perform(Backend& backend, const char* primitive, std::initializer_list<std::uint64_t> written, const Work& work,
             const Inputs&... inputs) {
  Recorder* const recorder = recorder_for(backend);
  if (recorder == nullptr) {
    run_traced(backend.trace, primitive, work, inputs...);
    return;
  }
  for (const std::uint64_t address : written) {
    recorder->keep(address);
  }
  (keep_input(*recorder, inputs), ...);
  recorder->add(std::make_shared<SavedWork<Work, Inputs...>>(backend.trace, primitive, work, inputs...));
}

}  // namespace streamdsl::detail::cpu
