// Keeps the elements that derivatives will read. They stay where they are until a call is about to overwrite them.
#pragma once

#include "streamdsl/autodiff/tape/memory.hpp"

namespace streamdsl::detail::derivative {

using Kept = std::shared_ptr<Window>;

class Keeper {
 public:
  explicit Keeper(Memories& memories) : memories_(memories) {}

  // The region's elements as they are now.
  STREAMDSL_DETAIL_COLD Kept keep(const Region& region) {
    Memory& memory = *memories_.place_of(region).memory;
    for (const std::weak_ptr<Window>& entry : memory.kept) {
      if (Kept known = entry.lock(); known && known->region.is_same_as(region)) {
        return known;
      }
    }
    Kept kept = std::make_shared<Window>(Window{memory.buffer.lock(), region});
    memory.kept.push_back(kept);
    // The application writes lent memory with no call of ours.
    if (kept->buffer->is_lent()) {
      before_writing(region);
    }
    return kept;
  }

  STREAMDSL_DETAIL_COLD void before(std::span<const Touch> touches) {
    for (const Touch& touch : touches) {
      if (touch.use != Use::reads) {
        before_writing(touch.region);
      }
    }
  }

 private:
  // Large parts share one copy of the whole.
  STREAMDSL_DETAIL_COLD void before_writing(const Region& written) {
    const std::shared_ptr<Memory> memory = memories_.find(written);
    if (!memory) {
      return;
    }
    std::shared_ptr<Buffer> copy;
    for (std::weak_ptr<Window>& entry : memory->kept) {
      const Kept kept = entry.lock();
      if (!kept || !overlap(kept->region, written)) {
        continue;
      }
      if (!copy && 2 * own_extents(kept->region).product() * kept->region.element_size > memory->whole.size()) {
        copy = memory->backend.allocate(kept->buffer->bytes());
        memory->backend.copy(*copy, *kept->buffer);
      }
      *kept = copy ? memory->within(copy, kept->region) : packed_copy(memory->backend, kept->region);
      entry.reset();
    }
    std::erase_if(memory->kept, [](const std::weak_ptr<Window>& entry) { return entry.expired(); });
  }

  Memories& memories_;
};

}  // namespace streamdsl::detail::derivative
