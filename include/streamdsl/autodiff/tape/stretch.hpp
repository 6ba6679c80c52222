// The calls between two checkpoints. Nothing is kept for their derivatives until the backward walk gets to them. Then
// they run again, on copies of the memory that they began with.
#pragma once

#include "streamdsl/autodiff/tape/calls.hpp"
#include "streamdsl/autodiff/tape/keeper.hpp"

namespace streamdsl::detail::derivative {

// Elements that will be there by the time that a derivative reads them.
using Promised = std::shared_ptr<Kept>;

class Stretch {
 public:
  Stretch(Memories& memories, Keeper& keeper) : memories_(memories), keeper_(keeper) {}

  // Comes before the call.
  STREAMDSL_DETAIL_COLD void add(std::span<const Touch> touches, Rerun rerun) {
    Entry entry{{}, {}, std::move(rerun)};
    for (const Touch& touch : touches) {
      entry.places.push_back(memories_.place_of(touch.region));
      entry.uses.push_back(touch.use);
      if (touch.use != Use::replaces) {
        note_read(entry.places.back().memory);
      }
    }
    for (std::size_t number = 0; number < touches.size(); ++number) {
      const Place& place = entry.places[number];
      Start& start = starts_[place.memory];
      start.is_written = start.is_written || touches[number].use != Use::reads;
      start.is_known = start.is_known || (touches[number].use == Use::replaces && place.memory->is_all(place.region));
    }
    log_.push_back(std::move(entry));
  }

  STREAMDSL_DETAIL_COLD Promised promise(const Region& region) {
    Promised promised = std::make_shared<Kept>();
    const Touch read[] = {{region, Use::reads}};
    add(read,
        [promised, &keeper = keeper_](std::span<const Window> windows) { *promised = keeper.keep(windows[0].region); });
    return promised;
  }

  // Whatever it held before is of no use.
  void add_new(const Region& region) { starts_[memories_.place_of(region).memory].is_known = true; }

  STREAMDSL_DETAIL_COLD void run_again() {
    for (const Entry& entry : log_) {
      std::vector<Window> windows;
      std::vector<Touch> touches;
      for (std::size_t number = 0; number < entry.places.size(); ++number) {
        const Place& place = entry.places[number];
        windows.push_back(place.memory->within(stand_in_for(place.memory), place.region));
        touches.push_back({windows.back().region, entry.uses[number]});
      }
      keeper_.before(touches);
      entry.rerun(windows);
    }
  }

 private:
  struct Entry {
    std::vector<Place> places;
    std::vector<Use> uses;
    Rerun rerun;
  };

  struct Start {
    Kept contents;  // The checkpoint.
    std::shared_ptr<Buffer> stand_in;
    bool is_known = false;
    bool is_written = false;
  };

  // Writes to parts of it may have come first. They are only made again. Lent memory may change before any call.
  STREAMDSL_DETAIL_COLD void note_read(const std::shared_ptr<Memory>& memory) {
    Start& start = starts_[memory];
    if (memory->buffer.lock()->is_lent()) {
      start.is_written = true;
      log_.push_back(
          {{{memory, memory->whole}}, {Use::replaces}, [now = keeper_.keep(memory->whole)](std::span<const Window> to) {
             now->backend()->copy(*to[0].buffer, *now->buffer);
           }});
    } else if (!std::exchange(start.is_known, true)) {
      start.contents = keeper_.keep(memory->whole);
    }
  }

  STREAMDSL_DETAIL_COLD const std::shared_ptr<Buffer>& stand_in_for(const std::shared_ptr<Memory>& memory) {
    Start& start = starts_[memory];
    if (!start.stand_in && start.contents && !start.is_written) {
      start.stand_in = start.contents->buffer;
    } else if (!start.stand_in) {
      start.stand_in = memory->backend.allocate(static_cast<std::uint64_t>(memory->whole.size()));
      if (const Kept contents = std::move(start.contents)) {
        memory->backend.copy(*start.stand_in, *contents->buffer);
      }
    }
    return start.stand_in;
  }

  Memories& memories_;
  Keeper& keeper_;
  std::map<std::shared_ptr<Memory>, Start> starts_;
  std::vector<Entry> log_;
};

}  // namespace streamdsl::detail::derivative
