// Shows a device's calls to the recordings that are open on it. Each follows those of the thread that is recording it.
// Of the others it needs only to know what they overwrite.
#pragma once

#include "streamdsl/autodiff/tape/open_recording.hpp"
#include "streamdsl/autodiff/tape/primitives.hpp"
#include "streamdsl/autodiff/tape/races.hpp"

namespace streamdsl::detail::derivative {

// While it lasts, the thread's calls are the tape's own.
class Unobserved {
 public:
  Unobserved() : was_(std::exchange(thread_state().is_unobserved, true)) {}
  Unobserved(const Unobserved&) = delete;
  Unobserved& operator=(const Unobserved&) = delete;
  ~Unobserved() { thread_state().is_unobserved = was_; }

 private:
  bool was_;
};

class Watcher final : public Observer {
 public:
  // It guards the open recordings.
  std::mutex mutex;

  explicit Watcher(Backend& backend) : backend_(backend) {}

  STREAMDSL_DETAIL_COLD static Watcher& of(Backend& backend) {
    const std::lock_guard lock(backend.buffers.mutex());
    if (backend.observer() == nullptr) {
      backend.set_observer(std::make_shared<Watcher>(backend));
    }
    return static_cast<Watcher&>(*backend.observer());
  }

  STREAMDSL_DETAIL_COLD void open(OpenRecording& recording) {
    const std::lock_guard lock(mutex);
    open_.push_back(&recording);
    backend_.count_observations(1);
  }

  STREAMDSL_DETAIL_COLD void close(OpenRecording& recording) {
    const std::lock_guard lock(mutex);
    backend_.count_observations(-static_cast<int>(std::erase(open_, &recording)));
  }

  // A source is launched alone only to be checked. Checked mode reports a race itself.
  STREAMDSL_DETAIL_COLD void launch(const Launch& launch) override {
    const auto depends = [&](Recording& recording) { return recording.derivation_of(launch) != nullptr; };
    if (launch.kernel->profile.scatters && launch.site != nullptr && !backend_.checking && is_followed(depends) &&
        SettledKernel::of(*launch.kernel).is_needed()) {
      SettledKernel::of(*launch.kernel).launch(backend_, launch);
      return;
    }
    const auto follow = [&](Recording& recording) { launch.lacks_output() ? void() : recording.follow(launch); };
    show(
        touches_of(launch), follow, [&] { return rerun_of(backend_, launch); }, [&] { backend_.launch(launch); },
        depends);
  }

  STREAMDSL_DETAIL_COLD void run(const Primitive& primitive) override {
    std::vector<std::function<void()>> afterwards;
    show(
        touches_of(primitive), [&](Recording& recording) { afterwards.push_back(follow(recording, primitive)); },
        [&] { return rerun_of(backend_, primitive); },
        [&] {
          backend_.run(primitive);
          for (const std::function<void()>& rest : afterwards) {
            rest ? rest() : void();
          }
        },
        [&](Recording& recording) { return depends_on_watched(recording, primitive); });
  }

  STREAMDSL_DETAIL_COLD void zero(Buffer& buffer) override {
    const auto make_rerun = [&]() -> Rerun {
      return [](std::span<const Window> to) { to[0].backend()->zero(*to[0].buffer); };
    };
    show_constants(byte_range(buffer.address(), buffer.bytes()), make_rerun, [&] { backend_.zero(buffer); });
  }

  STREAMDSL_DETAIL_COLD void upload(Buffer& to, std::uint64_t offset, const void* from, std::uint64_t bytes) override {
    const auto make_rerun = [&]() -> Rerun {
      const auto* const first = static_cast<const std::byte*>(from);
      return [data = std::vector(first, first + bytes)](std::span<const Window> part) { part[0].upload(data.data()); };
    };
    show_constants(byte_range(to.address() + offset, bytes), make_rerun,
                   [&] { backend_.upload(to, offset, from, bytes); });
  }

  STREAMDSL_DETAIL_COLD void copy(Buffer& to, const Buffer& from) override {
    const Region source = byte_range(from.address(), from.bytes());
    const Region target = byte_range(to.address(), from.bytes());
    const auto follow = [&](Recording& recording) {
      recording.overwrite(target);
      const std::shared_ptr<Memory> memory = recording.memories.find(source);
      for (const auto& [region, element] : memory ? memory->active : std::vector<Typed>()) {
        recording.follow_move(memory->within(to.shared_from_this(), region).region, region, element);
      }
    };
    const auto make_rerun = [&]() -> Rerun {
      return [](std::span<const Window> both) { both[0].backend()->copy(*both[0].buffer, *both[1].buffer); };
    };
    show({{target, Use::replaces}, {source, Use::reads}}, follow, make_rerun, [&] { backend_.copy(to, from); });
  }

  STREAMDSL_DETAIL_COLD void before_download(const Buffer& from, std::uint64_t offset, std::uint64_t bytes) override {
    refuse_host_read(byte_range(from.address() + offset, bytes));
  }

  STREAMDSL_DETAIL_COLD void before_lending(const Region& elements) override {
    refuse_host_read(elements);
    const Unobserved unobserved;
    const std::lock_guard lock(mutex);
    for (OpenRecording* recording : open_) {
      recording->before_lending(elements);
    }
  }

  STREAMDSL_DETAIL_COLD void before_graph() override {
    const std::lock_guard lock(mutex);
    for (const OpenRecording* recording : open_) {
      if (recording->follows_this_thread() || recording->memories.meets_a_graph()) {
        Recording::refuse(
            "a graph", "it would not see what the graph writes. Make the calls themselves, or run it after backward");
      }
    }
  }

 private:
  STREAMDSL_DETAIL_COLD bool is_followed(const Depends& depends) {
    const std::lock_guard lock(mutex);
    return std::any_of(open_.begin(), open_.end(), [&](OpenRecording* recording) {
      return recording->follows_this_thread() && depends(*recording);
    });
  }

  STREAMDSL_DETAIL_COLD void refuse_host_read(const Region& elements) {
    if (is_followed([&](Recording& recording) { return recording.memories.is_active(elements); })) {
      Recording::refuse("a read by the host, or a copy to another device", host_remedy);
    }
  }

  template <class MakeRerun, class Run>
  void show_constants(const Region& written, const MakeRerun& make_rerun, const Run& run) {
    show(
        {{written, Use::replaces}}, [&](Recording& recording) { recording.overwrite(written); }, make_rerun, run);
  }

  // The call itself runs outside the lock, since it may start threads that make calls.
  STREAMDSL_DETAIL_COLD void show(
      const std::vector<Touch>& touches, const std::function<void(Recording&)>& follow,
      const std::function<Rerun()>& make_rerun, const std::function<void()>& run,
      const Depends& depends = [](Recording& /*recording*/) { return true; }) {
    const Unobserved unobserved;
    if (current_recorder() != nullptr && is_taping()) {
      Recording::refuse("sd::record", "record the graph outside the tape's recording");
    }
    try {
      if (current_recorder() == nullptr && !touches.empty() && touches[0].region.size() != 0) {
        const std::lock_guard lock(mutex);
        for (OpenRecording* recording : open_) {
          if (recording->follows_this_thread()) {
            recording->check_inputs(touches);
            follow(*recording);
          } else {
            recording->pass_by(touches, depends);
          }
          recording->before(touches, make_rerun);
        }
      }
      run();
    } catch (...) {
      const std::lock_guard lock(mutex);
      for (OpenRecording* recording : open_) {
        recording->has_failed = recording->has_failed || recording->follows_this_thread();
      }
      throw;
    }
  }

  Backend& backend_;
  std::vector<OpenRecording*> open_;
};

}  // namespace streamdsl::detail::derivative
