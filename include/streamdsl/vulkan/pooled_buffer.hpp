// A stream's memory on a Vulkan device.
#pragma once

#include <cstdint>
#include <memory>
#include <mutex>
#include <utility>

#include "streamdsl/backend/buffer.hpp"
#include "streamdsl/core/config.hpp"
#include "streamdsl/vulkan/allocation.hpp"
#include "streamdsl/vulkan/pool.hpp"

namespace streamdsl::detail::vulkan {

// Every buffer of a Vulkan device is one of these, whoever owns its memory.
class PlacedBuffer : public Buffer {
 public:
  PlacedBuffer(const std::shared_ptr<Backend>& owner, const Place& place, std::uint64_t size)
      : Buffer(owner, owner->buffers, place.address, size), place_(place) {}

  static const Place& place_of(const Buffer& buffer) { return static_cast<const PlacedBuffer&>(buffer).place_; }

 private:
  Place place_;
};

class PooledBuffer final : public PlacedBuffer {
 public:
  // `owner` keeps the pool alive.
  PooledBuffer(const std::shared_ptr<Backend>& owner, Pool& pool, std::uint64_t size)
      : PooledBuffer(owner, pool, size, acquire(pool, size)) {}
  PooledBuffer(const PooledBuffer&) = delete;
  PooledBuffer& operator=(const PooledBuffer&) = delete;
  STREAMDSL_DETAIL_COLD ~PooledBuffer() override {
    const std::lock_guard lock(pool_.queue().mutex());
    pool_.release(slot_);
  }

 private:
  PooledBuffer(const std::shared_ptr<Backend>& owner, Pool& pool, std::uint64_t size, const Slot& slot)
      : PlacedBuffer(owner, slot.place, size), pool_(pool), slot_(slot) {}

  static Slot acquire(Pool& pool, std::uint64_t size) {
    const std::lock_guard lock(pool.queue().mutex());
    return pool.acquire(size);
  }

  Pool& pool_;
  Slot slot_;
};

}  // namespace streamdsl::detail::vulkan
