// Gathers the steps of a graph, and the buffers that they use.
#pragma once

#include <initializer_list>
#include <memory>
#include <vector>

#include "streamdsl/backend/recorder.hpp"
#include "streamdsl/backend/saved_launch.hpp"
#include "streamdsl/graph/claims.hpp"
#include "streamdsl/graph/handovers.hpp"
#include "streamdsl/graph/recorded_flows.hpp"

namespace streamdsl::detail {

// The thread's recorder, for as long as it lives. Each step makes its call again, which suits the CPU.
//
// It is a template so that files which record nothing skip it. g++ optimises every overrider that a virtual call might
// reach, before it finds that nothing makes the class.
template <class Unused = void>
class Recording : public Recorder {
 public:
  explicit Recording(Backend& device) : Recorder(device) {
    recorded_->backend = device.shared_from_this();
    current_recorder() = this;
  }
  ~Recording() override { current_recorder() = nullptr; }

  std::shared_ptr<Step> finish() override {
    end_stretch();
    recorded_->claims.find_owners();
    handovers_.accept(recorded_->claims);
    return recorded_;
  }

  void add(std::shared_ptr<Step> step) override {
    end_stretch();
    append(std::move(step));
  }

  Window take_verdict_words() override {
    if (!verdicts_ || verdicts_taken_ == verdicts_per_page) {
      start_page_of_verdicts();
    }
    return {verdicts_, Region::dense(verdicts_->address() + verdicts_taken_++ * sizeof blank_verdict, 4, {1, {1}})};
  }

  void follow(std::shared_ptr<const Flow> flow, const Window& verdict) override {
    if (!flows_) {
      flows_ = std::make_shared<RecordedFlows<Unused>>(backend);
    }
    flows_->add(std::move(flow), verdict);
  }

  void keep(std::uint64_t address) override {
    backend.buffers.visit([&](Buffer& buffer) {
      if (address == buffer.address() || address - buffer.address() < buffer.bytes()) {
        recorded_->claims.keep(buffer);
      }
    });
  }

  void note(Owner& owner) override { handovers_.note(owner); }

  void keep_arguments(const Launch& launch) override {
    for (int number = 0; number < launch.kernel->program->parameter_count; ++number) {
      if (launch.kernel->program->resources[number].role != ir::Role::uniform) {
        keep(launch.arguments[number].address);
      }
    }
  }

  void launch(const Launch& launch) override {
    keep_arguments(launch);
    later({}, [&device = backend, saved = std::make_shared<SavedLaunch>(launch)] { device.launch(*saved); });
  }

  void run(const Primitive& primitive) override {
    later({}, [&device = backend, saved = std::make_shared<SavedPrimitive>(primitive, *this)] { device.run(*saved); });
  }

  void zero(Buffer& buffer) override {
    later({buffer.address()}, [&buffer] { buffer.backend()->zero(buffer); });
  }

  void upload(Buffer& buffer, std::uint64_t offset, const void* from, std::uint64_t bytes) override {
    const auto* const first = static_cast<const std::byte*>(from);
    later({buffer.address()}, [&buffer, offset, data = std::vector(first, first + bytes)] {
      buffer.backend()->upload(buffer, offset, data.data(), data.size());
    });
  }

  void copy(Buffer& buffer, const Buffer& source) override {
    later({buffer.address(), source.address()}, [&buffer, &source] { buffer.backend()->copy(buffer, source); });
  }

 protected:
  void append(std::shared_ptr<Step> step) { recorded_->steps.push_back(std::move(step)); }

  // Makes steps of what has gathered since the last one.
  virtual void end_stretch() {
    if (flows_) {
      append(std::move(flows_));
    }
  }

 private:
  static constexpr std::size_t verdicts_per_page = 128;

  // The steps are destroyed first, and wait for their runs if they must.
  struct Recorded final : Step {
    std::shared_ptr<Backend> backend;
    Claims<Unused> claims;
    std::vector<std::shared_ptr<Step>> steps;

    void run() override {
      auto* const outer = static_cast<Recording*>(recorder_for(*backend));
      claims.check_owners();
      if (outer == nullptr && backend->is_observed()) {
        backend->observer()->before_graph();
      }
      outer != nullptr ? join(*outer) : replay();
    }

    // The outer graph answers for the owners, which may have been swapped for this part of it alone.
    void join(Recording& outer) const {
      outer.recorded_->claims.keep(claims);
      for (const std::shared_ptr<Step>& step : steps) {
        outer.add(step);
      }
    }

    void replay() const {
      const TraceSpan span(backend->trace, {"graph", "graph"});
      for (const std::shared_ptr<Step>& step : steps) {
        step->run();
      }
    }
  };

  template <class Work>
  void later(std::initializer_list<std::uint64_t> addresses, Work work) {
    for (const std::uint64_t address : addresses) {
      keep(address);
    }
    add(make_step(std::move(work)));
  }

  void start_page_of_verdicts() {
    std::uint32_t page[2 * verdicts_per_page];
    for (std::size_t word = 0; word < std::size(page); ++word) {
      page[word] = blank_verdict[word % 2];
    }
    verdicts_ = backend.allocate(sizeof page);
    verdicts_taken_ = 0;
    backend.upload(*verdicts_, 0, page, sizeof page);
  }

  std::shared_ptr<Recorded> recorded_ = std::make_shared<Recorded>();
  Handovers<Unused> handovers_;
  std::shared_ptr<RecordedFlows<Unused>> flows_;
  std::shared_ptr<Buffer> verdicts_;
  std::size_t verdicts_taken_ = 0;
};

}  // namespace streamdsl::detail
