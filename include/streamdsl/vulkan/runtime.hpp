// A Vulkan device as a backend, short of turning kernels into dispatches.
#pragma once

#include <vulkan/vulkan_core.h>

#include <cstddef>
#include <cstdint>
#include <cstring>
#include <memory>
#include <mutex>
#include <span>
#include <string>

#include "streamdsl/backend/backend.hpp"
#include "streamdsl/backend/buffer.hpp"
#include "streamdsl/core/config.hpp"
#include "streamdsl/glsl/target.hpp"
#include "streamdsl/vulkan/allocation.hpp"
#include "streamdsl/vulkan/context.hpp"
#include "streamdsl/vulkan/fault.hpp"
#include "streamdsl/vulkan/hazards.hpp"
#include "streamdsl/vulkan/instance.hpp"
#include "streamdsl/vulkan/options.hpp"
#include "streamdsl/vulkan/pipelines.hpp"
#include "streamdsl/vulkan/pool.hpp"
#include "streamdsl/vulkan/pooled_buffer.hpp"
#include "streamdsl/vulkan/queue.hpp"
#include "streamdsl/vulkan/runtime_tuning.hpp"
#include "streamdsl/vulkan/staging.hpp"
#include "streamdsl/vulkan/transfer_commands.hpp"

namespace streamdsl::detail::vulkan {

struct Dispatch {
  const Pipeline* pipeline;
  // A multiple of 4 bytes. If they do not fit in the push constants, the shader is pushed their address instead.
  std::span<const std::byte> arguments;
  std::uint32_t groups;  // All on the first axis.
  std::span<const Access> accesses;
  bool heavy;                      // Long enough to be worth a submission of its own.
  const Launch* launch = nullptr;  // Names it in a trace.
};

// Must be owned by a shared_ptr, which its buffers share. The adapter must outlive it.
class Runtime : public Backend {
 public:
  // The size of the zeros, and of the largest Readback.
  static constexpr std::uint64_t page_bytes = 4096;

  STREAMDSL_DETAIL_COLD explicit Runtime(const Adapter& adapter, Options options = {})
      : context_(adapter, options),
        queue_(context_, options.trace),
        pipelines_(context_, options),
        device_pool_(queue_, Residence::device),
        host_pool_(queue_, Residence::host),
        uploader_(host_pool_),
        downloader_(host_pool_),
        fault_(context_, host_pool_.acquire(page_bytes).place, diagnostics_),
        zeros_(device_pool_.acquire(page_bytes).place) {
    record_zero(queue_, zeros_, page_bytes);
    // One barrier now, so that dispatches need not list the zeros.
    const Access accesses[] = {zeros_.read(page_bytes)};
    queue_.record(Stage::compute, accesses);
    queue_.trace_at_exit();
  }
  STREAMDSL_DETAIL_COLD ~Runtime() override { queue_.shut_down(); }

  [[nodiscard]] BackendKind kind() const final { return BackendKind::vulkan; }
  [[nodiscard]] STREAMDSL_DETAIL_COLD std::string name() const final { return context_.adapter().name; }
  [[nodiscard]] bool is_software() const { return context_.adapter().software; }
  [[nodiscard]] const glsl::Target& target() const { return context_.target(); }

  // A page of zeros that nothing may write.
  [[nodiscard]] std::uint64_t zero_address() const { return zeros_.address; }
  [[nodiscard]] std::uint64_t fault_address() const { return fault_.address(); }

  [[nodiscard]] const Pipeline* find_pipeline(std::uint64_t key) const { return pipelines_.find(key); }
  const Pipeline& add_pipeline(std::uint64_t key, const glsl::Shader& shader, const char* primitive = nullptr) {
    return pipelines_.add(key, shader, primitive);
  }
  [[nodiscard]] std::uint64_t compile_count() const { return pipelines_.count(); }

  [[gnu::noinline]] void dispatch(const Dispatch& work) {
    check_recorded_device(*this);
    const bool spills = work.arguments.size() > target().push_constant_bytes;
    const std::shared_ptr<Buffer> spill = spills ? allocate(work.arguments.size()) : nullptr;
    const std::lock_guard lock(queue_.mutex());
    if (spills) {
      record_spilled_dispatch(work, PooledBuffer::place_of(*spill));
    } else {
      record_dispatch(work, work.arguments.data(), work.arguments.size());
    }
    queue_.pace(work.heavy);
  }

  STREAMDSL_DETAIL_COLD std::shared_ptr<Buffer> allocate(std::uint64_t bytes) final {
    return std::make_shared<PooledBuffer>(shared_from_this(), device_pool_, bytes);
  }

  STREAMDSL_DETAIL_COLD void zero(Buffer& buffer) final {
    check_recorded_device(*this);
    const std::lock_guard lock(queue_.mutex());
    record_zero(queue_, PooledBuffer::place_of(buffer), round_up(buffer.bytes(), 4));  // Its slot has the room.
    queue_.pace(buffer.bytes() >= runtime_tuning::heavy_transfer_bytes);
  }

  STREAMDSL_DETAIL_COLD void upload(Buffer& to, std::uint64_t offset, const void* from, std::uint64_t bytes) final {
    const Place place = PooledBuffer::place_of(to) + offset;
    const auto* const data = static_cast<const std::byte*>(from);
    Recorder* const recorder = recorder_for(*this);
    if (bytes > runtime_tuning::inline_upload_bytes || place.offset % 4 != 0 || bytes % 4 != 0) {
      recorder != nullptr ? recorder->upload(to, offset, from, bytes) : uploader_.upload(place, data, bytes);
      return;
    }
    const std::lock_guard lock(queue_.mutex());
    record_update(queue_, place, data, bytes);
    queue_.pace(false);
  }

  STREAMDSL_DETAIL_COLD void download(const Buffer& from, std::uint64_t offset, void* to, std::uint64_t bytes) final {
    downloader_.download(static_cast<std::byte*>(to), PooledBuffer::place_of(from) + offset, bytes, fault_);
    queue_.trace_finished_work();
    trim_if_convenient();
  }

  STREAMDSL_DETAIL_COLD void copy(Buffer& to, const Buffer& from) override {
    check_recorded_device(*this);
    const std::lock_guard lock(queue_.mutex());
    record_copy(queue_, "copy", PooledBuffer::place_of(to), PooledBuffer::place_of(from), from.bytes());
    queue_.pace(from.bytes() >= runtime_tuning::heavy_transfer_bytes);
  }

  STREAMDSL_DETAIL_COLD Ticket flush() final {
    const std::lock_guard lock(queue_.mutex());
    return queue_.flush();
  }

  STREAMDSL_DETAIL_COLD bool ready(Ticket ticket) final {
    if (!queue_.timeline().reached(ticket)) {
      return false;
    }
    wait(ticket);
    return true;
  }

  STREAMDSL_DETAIL_COLD void wait(Ticket ticket) final {
    queue_.timeline().wait(ticket);
    queue_.trace_finished_work();
    trim_if_convenient();
    fault_.check();
  }

  STREAMDSL_DETAIL_COLD HostBuffer allocate_on_host(std::uint64_t bytes) final {
    std::shared_ptr<Buffer> buffer = std::make_shared<PooledBuffer>(unowned(), host_pool_, bytes);
    return {buffer, PooledBuffer::place_of(*buffer).on_host()};
  }

  STREAMDSL_DETAIL_COLD Ticket flush_for_host() final {
    const std::lock_guard lock(queue_.mutex());
    return queue_.flush_for_host({.compute = true});
  }

  Ticket completed() final { return queue_.timeline().completed(); }

  [[nodiscard]] Queue& queue() { return queue_; }

 protected:
  [[nodiscard]] Diagnostics& diagnostics() { return diagnostics_; }

 private:
  friend class Readback;

  [[gnu::noinline]] void record_dispatch(const Dispatch& work, const void* pushed, std::size_t bytes) {
    const Functions& vk = context_.vk();
    Batch& batch = queue_.record(Stage::compute, work.accesses);
    batch.bind(vk, work.pipeline->handle.get());
    if (bytes != 0) {
      vk.cmd_push_constants(batch.commands(), pipelines_.layout(), VK_SHADER_STAGE_COMPUTE_BIT, 0,
                            static_cast<std::uint32_t>(bytes), pushed);
    }
    const bool timed = queue_.trace().start(batch.commands());
    vk.cmd_dispatch(batch.commands(), work.groups, 1, 1);
    if (timed) {
      queue_.trace().finish({"kernel", work.pipeline->primitive, work.launch, work.pipeline->name.c_str()});
    }
  }

  STREAMDSL_DETAIL_COLD void record_spilled_dispatch(const Dispatch& work, const Place& spill) {
    record_update(queue_, spill, work.arguments.data(), work.arguments.size());
    const Access arguments[] = {spill.read(work.arguments.size())};
    queue_.record(Stage::compute, arguments);
    record_dispatch(work, &spill.address, sizeof(std::uint64_t));
    // Once more, because a barrier placed for the other accesses makes the tracker forget the first.
    queue_.record(Stage::compute, arguments);
  }

  // A wait may have let go of blocks that were freed with work pending. It must not queue behind another thread.
  STREAMDSL_DETAIL_COLD void trim_if_convenient() {
    if (queue_.mutex().try_lock()) {
      device_pool_.trim();
      queue_.mutex().unlock();
    }
  }

  Context context_;
  Queue queue_;
  Pipelines pipelines_;
  Pool device_pool_;
  Pool host_pool_;
  Uploader uploader_;
  Downloader downloader_;
  Diagnostics diagnostics_{*this};
  FaultWords fault_;
  Place zeros_;
};

// Host memory that a shader writes directly: the quickest way back for a small result. Make it before the dispatches
// that lead to the result, and they travel in one batch.
class Readback {
 public:
  STREAMDSL_DETAIL_COLD Readback(Runtime& runtime, std::uint64_t bytes) : runtime_(runtime), bytes_(bytes) {
    const std::lock_guard lock(runtime.queue_.mutex());
    slot_ = runtime.host_pool_.acquire(round_up(bytes, Runtime::page_bytes));
    runtime.queue_.promise_flush();
  }
  Readback(const Readback&) = delete;
  Readback& operator=(const Readback&) = delete;
  STREAMDSL_DETAIL_COLD ~Readback() {
    const std::lock_guard lock(runtime_.queue_.mutex());
    runtime_.queue_.withdraw_promise();
    runtime_.host_pool_.release(slot_);
  }

  [[nodiscard]] std::uint64_t address() const { return slot_.place.address; }

  STREAMDSL_DETAIL_COLD void read(void* to) {
    runtime_.wait(runtime_.flush_for_host());
    std::memcpy(to, slot_.place.on_host(), bytes_);
  }

 private:
  Runtime& runtime_;
  std::uint64_t bytes_;
  Slot slot_{};
};

}  // namespace streamdsl::detail::vulkan
