// Moves data between the host and the device through rings of host-visible chunks, so that the host copies one chunk
// while the device copies another.
#pragma once

#include <cstddef>
#include <cstdint>
#include <cstring>
#include <mutex>

#include "streamdsl/backend/backend.hpp"
#include "streamdsl/core/config.hpp"
#include "streamdsl/vulkan/allocation.hpp"
#include "streamdsl/vulkan/fault.hpp"
#include "streamdsl/vulkan/pool.hpp"
#include "streamdsl/vulkan/queue.hpp"
#include "streamdsl/vulkan/runtime_tuning.hpp"
#include "streamdsl/vulkan/transfer_commands.hpp"

namespace streamdsl::detail::vulkan {

// One core copies memory several times slower than the bus does.
STREAMDSL_DETAIL_COLD inline void copy_on_host(std::byte* to, const std::byte* from, std::uint64_t bytes) {
#ifdef _OPENMP
  if (bytes >= runtime_tuning::parallel_copy_bytes) {
    const std::uint64_t share = round_up(bytes / runtime_tuning::copy_threads + 1, 4096);
    // The team keeps its usual size: libgomp ends and restarts threads whenever that changes.
#pragma omp parallel for schedule(static)
    for (std::uint64_t done = 0; done < bytes; done += share) {
      std::memcpy(to + done, from + done, at_most(share, bytes - done));
    }
    return;
  }
#endif
  std::memcpy(to, from, bytes);
}

// Each direction has its own, so that a download which waits for a kernel holds up no upload.
class StagingRing {
 public:
  explicit StagingRing(Pool& host_pool) : pool_(host_pool), queue_(host_pool.queue()) {}

 protected:
  static constexpr std::uint64_t chunk_bytes = runtime_tuning::staging_chunk_bytes;

  struct Chunk {
    Place place;
    Ticket last_use = 0;
  };

  // A chunk is allocated on first use, and lasts as long as the pool. The caller holds the queue's lock.
  STREAMDSL_DETAIL_COLD Chunk& chunk(std::uint64_t turn) {
    Chunk& found = chunks_[turn % runtime_tuning::staging_chunks];
    if (found.place.mapping == nullptr) {
      found.place = pool_.acquire(chunk_bytes).place;
    }
    return found;
  }

  Pool& pool_;
  Queue& queue_;
  std::mutex mutex_;  // Taken before the queue's.
  Chunk chunks_[runtime_tuning::staging_chunks];
};

// Small uploads share a chunk, so an upload waits only when a whole ring of data is still pending.
class Uploader : StagingRing {
 public:
  using StagingRing::StagingRing;

  STREAMDSL_DETAIL_COLD void upload(const Place& to, const std::byte* from, std::uint64_t bytes) {
    const std::lock_guard lock(mutex_);
    for (std::uint64_t done = 0; done < bytes; done += chunk_bytes) {
      const std::uint64_t part = at_most(chunk_bytes, bytes - done);
      const Place staged = reserve(part);
      copy_on_host(staged.on_host(), from + done, part);
      send(to + done, staged, part);
    }
  }

 private:
  Place reserve(std::uint64_t bytes) {
    if (bytes > room_) {
      const Chunk& next = start_chunk(turn_);
      queue_.timeline().wait(next.last_use);
      next_ = next.place;
      room_ = chunk_bytes;
      ++turn_;
    }
    const Place reserved = next_;
    const std::uint64_t taken = round_up(bytes, 64);
    next_ = next_ + taken;
    room_ -= taken;
    return reserved;
  }

  const Chunk& start_chunk(std::uint64_t turn) {
    const std::lock_guard lock(queue_.mutex());
    const Chunk& found = chunk(turn);
    queue_.start(found.last_use);
    return found;
  }

  void send(const Place& to, const Place& staged, std::uint64_t bytes) {
    const std::lock_guard lock(queue_.mutex());
    record_copy(queue_, "upload", to, staged, bytes);
    chunk(turn_ - 1).last_use = queue_.latest();
    queue_.pace(bytes >= runtime_tuning::heavy_transfer_bytes);
  }

  std::uint64_t turn_ = 0;  // Of the next chunk to fill.
  Place next_;
  std::uint64_t room_ = 0;
};

class Downloader : StagingRing {
 public:
  using StagingRing::StagingRing;

  STREAMDSL_DETAIL_COLD void download(std::byte* to, const Place& from, std::uint64_t bytes, const FaultWords& fault) {
    const std::lock_guard lock(mutex_);
    std::uint64_t requested = 0;
    for (std::uint64_t turn = 0; turn * chunk_bytes < bytes; ++turn) {
      for (; requested < turn + runtime_tuning::staging_chunks && requested * chunk_bytes < bytes; ++requested) {
        request(requested, from, bytes);
      }
      const Chunk& arriving = chunks_[turn % runtime_tuning::staging_chunks];
      queue_.timeline().wait(arriving.last_use);
      // Every earlier launch has finished by now, and nothing of the user's has been written.
      if (turn == 0) {
        fault.check();
      }
      const std::uint64_t done = turn * chunk_bytes;
      copy_on_host(to + done, arriving.place.on_host(), at_most(chunk_bytes, bytes - done));
    }
  }

 private:
  void request(std::uint64_t turn, const Place& from, std::uint64_t bytes) {
    const std::lock_guard lock(queue_.mutex());
    const std::uint64_t done = turn * chunk_bytes;
    Chunk& into = chunk(turn);
    record_copy(queue_, "download", into.place, from + done, at_most(chunk_bytes, bytes - done));
    into.last_use = queue_.flush_for_host({.transfer = true});
  }
};

}  // namespace streamdsl::detail::vulkan
