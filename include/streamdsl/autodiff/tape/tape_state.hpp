// The life of a tape: the streams that it watches, its recording, and the gradients that the last one left.
#pragma once

#include "streamdsl/autodiff/tape/watcher.hpp"

namespace streamdsl::detail::derivative {

// A stream is known by its variable, whatever storage that is given later. A view is known by its elements.
struct Watched {
  std::shared_ptr<Seat> seat;
  Window view;
  Resource element;
  std::shared_ptr<Window> gradient{};  // It has no buffer until the backward walk has passed.

  // Null once the stream is destroyed.
  [[nodiscard]] const Window* window() const {
    const Owner* const owner = seat ? seat->present().owner : nullptr;
    return !seat ? &view : owner != nullptr ? &owner->window() : nullptr;
  }

  [[nodiscard]] bool is(const Watched& other) const {
    return seat ? window() == other.window() : !other.seat && view.region.is_same_as(other.view.region);
  }
};

class TapeState {
 public:
  TapeState() = default;
  TapeState(const TapeState&) = delete;
  TapeState& operator=(const TapeState&) = delete;
  ~TapeState() { clear(); }

  STREAMDSL_DETAIL_COLD void watch(const Watched& stream) {
    std::erase_if(watched_, [](const Watched& known) { return known.window() == nullptr; });
    if (find(stream) != nullptr) {
      return;
    }
    if (!backend_ && stream.window()->buffer) {
      backend_ = stream.window()->buffer->backend();
    }
    check_device("watch", *stream.window());
    if (recording_) {
      locked([&] { check_late_watch(stream.window()->region); });
    }
    watched_.push_back(stream);
    if (recording_) {
      const std::lock_guard lock(Watcher::of(*backend_).mutex);
      start_following(watched_.back());
    }
  }

  // With `ends`, only the loss is left to compute.
  STREAMDSL_DETAIL_COLD void record(const std::function<void()>& work, bool ends = false) {
    refuse_while_recording("Tape::record");
    if (is_recording()) {
      work();
      return;
    }
    if (recording_) {
      check_intact(ends ? "backward" : "record");
    }
    try {
      recording_ ? void() : open();
      const Following following(*this);
      work();
    } catch (...) {
      ends ? void() : clear();
      throw;
    }
  }

  STREAMDSL_DETAIL_COLD void repeat(std::int64_t steps, const std::function<void(std::int64_t)>& step) {
    if (steps < 0) {
      fail(ErrorCode::invalid_argument, {"Tape::repeat: there are ", steps, " steps; pass 0 or more"});
    }
    record([&] {
      const bool is_nested = recording_->is_in_stretch();
      const auto length = static_cast<std::int64_t>(__builtin_ceil(__builtin_sqrt(static_cast<double>(steps))));
      for (std::int64_t number = 0; number < steps; ++number) {
        // The last steps are the first that the backward walk needs, so they are kept as usual.
        const bool is_stretched = !is_nested && number < (steps - 1) / length * length;
        if (is_stretched && number % length == 0) {
          locked([&] { recording_->begin_stretch(); });
        }
        try {
          step(number);
        } catch (...) {
          recording_->has_failed = true;
          throw;
        }
        if (is_stretched && (number + 1) % length == 0) {
          locked([&] { recording_->end_stretch(); });
        }
      }
    });
  }

  STREAMDSL_DETAIL_COLD void check_can_walk_back() const {
    if (is_taping() || !recording_) {
      fail(ErrorCode::invalid_argument,
           {"Tape::backward: ", is_taping() ? "this thread is still recording; call it after record has returned"
                                            : "there is no recording, and each serves only once; call record first"});
    }
    refuse_while_recording("Tape::backward");
  }

  STREAMDSL_DETAIL_COLD void backward(const Window& loss, Type type) {
    check_device("backward", loss);
    locked([&] {
      recording_->refuse_strays(loss.region);
      if (loss.region.size() != 0 && !recording_->memories.is_active(loss.region)) {
        fail(ErrorCode::invalid_argument,
             {"Tape::backward: the loss does not depend on a watched stream, or only through integers, floor or "
              "stop_gradient; watch before you record, and compute every step inside record"});
      }
    });
    Watcher::of(*backend_).close(*recording_);
    const std::unique_ptr<OpenRecording> recording = std::move(recording_);
    const Unobserved unobserved;
    if (loss.region.size() != 0) {
      const Place place = recording->memories.place_of(loss.region);
      set_to_one(*backend_, {place.derivatives().region, place.stored(scalar_resource(type))});
    }
    recording->walk_back();
  }

  [[nodiscard]] STREAMDSL_DETAIL_COLD Window gradient(const Watched& stream) const {
    const Watched* const known = find(stream);
    if (known == nullptr || !known->gradient || !known->gradient->buffer) {
      fail(ErrorCode::invalid_argument,
           {"Tape::gradient: ", known == nullptr
                                    ? "this stream is not watched; pass the very stream or view that watch was given"
                                    : "there is none yet; call backward first"});
    }
    return *known->gradient;
  }

  void clear() noexcept {
    if (recording_) {
      Watcher::of(*backend_).close(*recording_);
      recording_ = nullptr;
    }
  }

  [[nodiscard]] bool is_recording() const { return recording_ && recording_->follows_this_thread(); }

 private:
  struct Following {
    TapeState& tape;

    explicit Following(TapeState& state) : tape(state) { set(&thread_state(), 1); }
    Following(const Following&) = delete;
    Following& operator=(const Following&) = delete;
    ~Following() { set(nullptr, -1); }

    void set(const ThreadState* thread, int change) const {
      tape.locked([&] { tape.recording_->thread = thread; });
      thread_state().tapes_recording += change;
    }
  };

  template <class Work>
  void locked(const Work& work) const {
    const std::lock_guard lock(Watcher::of(*backend_).mutex);
    work();
  }

  [[nodiscard]] const Watched* find(const Watched& stream) const {
    const auto found =
        std::find_if(watched_.begin(), watched_.end(), [&](const Watched& known) { return known.is(stream); });
    return found != watched_.end() ? &*found : nullptr;
  }

  STREAMDSL_DETAIL_COLD void check_device(const char* call, const Window& window) const {
    if (!window.buffer) {
      refuse_missing_storage("Tape");
    }
    if (window.backend() != backend_.get()) {
      fail(ErrorCode::device_mismatch, {"Tape::", call, ": a stream is on ", window.backend()->id,
                                        ", but the tape is on ", backend_->id, "; use a tape for each device"});
    }
  }

  STREAMDSL_DETAIL_COLD void check_intact(const char* call) const {
    if (recording_->has_failed || recording_->has_gap) {
      fail(ErrorCode::invalid_argument,
           {"Tape::", call, ": ",
            recording_->has_failed
                ? "a recorded call threw, so the recording is not whole; call clear, and record again"
                : "a stream that takes part has been written since the last record; make that call inside "
                  "record or after backward, and call clear"});
    }
  }

  STREAMDSL_DETAIL_COLD void check_late_watch(const Region& region) const {
    const std::shared_ptr<Memory> memory = recording_->memories.find(region);
    if (recording_->is_in_stretch() || (memory && memory->was_read && !recording_->memories.is_active(region))) {
      fail(ErrorCode::invalid_argument,
           {"Tape::watch: the recording has used this stream as a constant, or is within repeat; watch it sooner"});
    }
  }

  STREAMDSL_DETAIL_COLD void open() {
    std::erase_if(watched_, [](const Watched& known) { return known.window() == nullptr; });
    if (watched_.empty()) {
      fail(ErrorCode::invalid_argument, {"Tape::record: no stream is watched; call watch first"});
    }
    recording_ = std::make_unique<OpenRecording>(*backend_);
    for (Watched& stream : watched_) {
      check_device("record", *stream.window());
      start_following(stream);
    }
    Watcher::of(*backend_).open(*recording_);
  }

  // The last step that needs a buffer's derivatives may have them without a copy.
  STREAMDSL_DETAIL_COLD void start_following(Watched& stream) {
    const Region& region = stream.window()->region;
    stream.gradient = std::make_shared<Window>();
    Place place{nullptr, region};
    if (region.size() != 0) {
      place = recording_->memories.place_of(region);
      recording_->memories.activate({region, stream.element}, true);
    }
    recording_->add_step([place, element = stream.element, gradient = stream.gradient, &backend = *backend_] {
      if (!place.has_derivatives()) {
        *gradient = zeros(backend, element.element_size, place.region.extents);
      } else if (place.memory.use_count() == 1 && place.memory->widening == 1) {
        *gradient = place.derivatives();
      } else {
        *gradient = converted_copy(backend, {place.derivatives().region, place.stored(element)}, element);
      }
    });
  }

  std::shared_ptr<Backend> backend_;
  std::vector<Watched> watched_;
  std::unique_ptr<OpenRecording> recording_;
};

}  // namespace streamdsl::detail::derivative
