// Gathers the steps of a graph, and the buffers that they use.
#pragma once

#include <cstddef>
#include <cstdint>
#include <memory>
#include <utility>
#include <vector>

#include "streamdsl/backend/recorder.hpp"
#include "streamdsl/backend/saved_launch.hpp"
#include "streamdsl/cpu/perform.hpp"

namespace streamdsl::detail {

// The thread's recorder, for as long as it lives. Each step makes its call again, which suits the CPU.
//
// It is a template so that files which record nothing skip it. g++ optimises every overrider that a virtual call might
// reach, before it finds that nothing makes the class.
template <class = void>
class Recording : public Recorder {
 public:
  explicit Recording(Backend& device) : Recorder(device) {
    recorded_->backend = device.shared_from_this();
    current_recorder() = this;
  }
  ~Recording() override { current_recorder() = nullptr; }

  virtual std::shared_ptr<Step> finish() { return recorded_; }

  void add(std::shared_ptr<Step> step) override { recorded_->steps.push_back(std::move(step)); }

  void keep(std::uint64_t address) override {
    auto& kept = recorded_->buffers;
    backend.buffers.visit([&](Buffer& buffer) {
      if (address - buffer.address() >= buffer.bytes()) {
        return;
      }
      for (const std::shared_ptr<Buffer>& other : kept) {
        if (other.get() == &buffer) {
          return;
        }
      }
      kept.push_back(buffer.weak_from_this().lock());
    });
  }

  void keep_arguments(const Launch& launch) override {
    for (int number = 0; number < launch.kernel->program->parameter_count; ++number) {
      if (launch.kernel->program->resources[number].role != ir::Role::uniform) {
        keep(launch.arguments[number].address);
      }
    }
  }

  void launch(const Launch& launch) override {
    cpu::perform(
        backend, nullptr, {}, [&device = backend](const Launch& saved) { device.launch(saved); }, launch);
  }

  void zero(Buffer& buffer) override {
    later([to = buffer.shared_from_this()] { to->backend()->zero(*to); });
  }

  void upload(Buffer& buffer, std::uint64_t offset, const void* from, std::uint64_t bytes) override {
    const auto* const first = static_cast<const std::byte*>(from);
    later([to = buffer.shared_from_this(), offset, data = std::vector(first, first + bytes)] {
      to->backend()->upload(*to, offset, data.data(), data.size());
    });
  }

  void copy(Buffer& buffer, const Buffer& source) override {
    later([to = buffer.shared_from_this(), from = source.shared_from_this()] { to->backend()->copy(*to, *from); });
  }

 private:
  // The steps are destroyed first, and wait for their runs if they must.
  struct Recorded final : Step {
    std::shared_ptr<Backend> backend;
    std::vector<std::shared_ptr<Buffer>> buffers;
    std::vector<std::shared_ptr<Step>> steps;

    void run() override {
      const TraceSpan span(backend->trace, {"graph", "graph"});
      for (const std::shared_ptr<Step>& step : steps) {
        step->run();
      }
    }
  };

  template <class Work>
  void later(const Work& work) {
    cpu::perform(backend, nullptr, {}, work);
  }

  std::shared_ptr<Recorded> recorded_ = std::make_shared<Recorded>();
};

}  // namespace streamdsl::detail
