// A Vulkan device as a backend, short of turning kernels into dispatches.
#pragma once

#include <vulkan/vulkan_core.h>

#include <cstring>
#include <memory>
#include <mutex>
#include <span>

#include "streamdsl/backend/primitive.hpp"
#include "streamdsl/backend/verdict.hpp"
#include "streamdsl/core/struct.hpp"
#include "streamdsl/runtime/vulkan/device/instance.hpp"
#include "streamdsl/runtime/vulkan/memory/pooled_buffer.hpp"
#include "streamdsl/runtime/vulkan/memory/staging.hpp"
#include "streamdsl/runtime/vulkan/memory/transfer_commands.hpp"
#include "streamdsl/runtime/vulkan/pipeline/pipelines.hpp"
#include "streamdsl/runtime/vulkan/queue/queue.hpp"

namespace streamdsl::detail::vulkan {

struct Dispatch {
  const Pipeline* pipeline;
  // A multiple of 4 bytes. If they do not fit in the push constants, the shader is pushed their address instead.
  std::span<const std::byte> arguments;
  std::uint32_t groups;  // All on the first axis.
  std::span<const Access> accesses;
  bool heavy;                      // Long enough to be worth a submission of its own.
  const Launch* launch = nullptr;  // Names it in a trace.
  bool leads = false;              // More work follows at once, with which it should travel.
};

// Must be owned by a shared_ptr, which its buffers share. The adapter must outlive it.
class Runtime : public Backend {
 public:
  // The zeros stand in for any element of an empty stream, and one page takes any element back to the host.
  static constexpr std::uint64_t page_bytes = max_element_size;

  STREAMDSL_DETAIL_COLD explicit Runtime(const Adapter& adapter, Options options = {})
      : Backend(adapter.software ? Hardware::emulated_gpu : Hardware::gpu, options.trace),
        context_(adapter, options),
        target_(loosened(context_.target(), options.looseness)),
        queue_(context_, options.trace),
        pipelines_(context_, options),
        device_pool_(queue_, Residence::device),
        host_pool_(queue_, Residence::host),
        uploader_(host_pool_),
        downloader_(host_pool_),
        zeros_(device_pool_.acquire(page_bytes).place) {
    device_pool_.pair_with(host_pool_);
    record_zero(queue_, zeros_, page_bytes);
    // One barrier now, so that dispatches need not list the zeros.
    const Access accesses[] = {zeros_.read(page_bytes)};
    queue_.record(Stage::compute, accesses);
    queue_.trace_at_exit();
    drain_list().add(at_exit_);
  }
  STREAMDSL_DETAIL_COLD ~Runtime() override {
    drain_list().remove(at_exit_);
    queue_.shut_down();
    journal.close();
  }

  [[nodiscard]] STREAMDSL_DETAIL_COLD std::string name() const final { return context_.adapter().name; }
  [[nodiscard]] bool stores(Type type) const final {
    return type == Type::f64    ? target_.float64
           : size_of(type) == 1 ? target_.storage8
                                : size_of(type) != 2 || is_narrow_float(type) || target_.storage16;
  }
  [[nodiscard]] const Adapter& adapter() const { return context_.adapter(); }
  [[nodiscard]] bool compiles_kernels() const final { return true; }

  [[nodiscard]] bool copies_quickly(std::uint64_t bytes) const final {
    return bytes < runtime_tuning::kernel_copy_bytes;
  }
  [[nodiscard]] const glsl::Target& target() const { return target_; }

  // A page of zeros that nothing may write.
  [[nodiscard]] std::uint64_t zero_address() const { return zeros_.address; }

  [[nodiscard]] const Pipeline* find_pipeline(std::uint64_t key) const { return pipelines_.find(key); }
  STREAMDSL_DETAIL_COLD const Pipeline& add_pipeline(std::uint64_t key, glsl::Shader shader,
                                                     const char* primitive = nullptr) {
    // Only software drivers get tables this way, and host memory is their own. It lasts as long as the pipeline.
    if (const std::string& tables = shader.interface.tables; !tables.empty()) {
      const std::lock_guard lock(queue_.mutex());
      const Place place = host_pool_.acquire(round_up(tables.size(), page_bytes)).place;
      std::memcpy(place.on_host(), tables.data(), tables.size());
      shader.interface.tables_address = place.address;
    }
    return pipelines_.add(key, shader, primitive);
  }
  [[nodiscard]] std::uint64_t compile_count() const { return pipelines_.count(); }

  STREAMDSL_DETAIL_COLD void start_primitive(const Primitive& primitive) final {
    follow(*this, primitive);
    primitive.on_gpu(*this);
  }

  Recorder* choose_recorder(Recorder* (* /*plain*/)(Backend&), Recorder* (*gpu)(Runtime&)) final { return gpu(*this); }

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
    if (!work.leads) {
      queue_.pace(work.heavy);
    }
  }

  STREAMDSL_DETAIL_COLD std::shared_ptr<Buffer> allocate(std::uint64_t bytes) final {
    std::shared_ptr<Buffer> buffer = std::make_shared<PooledBuffer>(shared_from_this(), device_pool_, bytes);
    // A graph keeps its scratch memory, which must not carry damage from one run to the next.
    if (current_recorder() != nullptr) {
      follow_transfer(*this, buffer->address(), 0, bytes);
    }
    return buffer;
  }

  STREAMDSL_DETAIL_COLD void start_zero(Buffer& buffer) final {
    check_recorded_device(*this);
    follow_transfer(*this, buffer.address(), 0, buffer.bytes());
    const std::lock_guard lock(queue_.mutex());
    record_zero(queue_, PooledBuffer::place_of(buffer), round_up(buffer.bytes(), 4));  // Its slot has the room.
    queue_.pace(buffer.bytes() >= runtime_tuning::heavy_transfer_bytes);
  }

  STREAMDSL_DETAIL_COLD void start_upload(Buffer& to, std::uint64_t offset, const void* from,
                                          std::uint64_t bytes) final {
    const Place place = PooledBuffer::place_of(to) + offset;
    const auto* const data = static_cast<const std::byte*>(from);
    Recorder* const recorder = recorder_for(*this);
    if (bytes <= runtime_tuning::inline_upload_bytes && place.offset % 4 == 0 && bytes % 4 == 0) {
      const std::lock_guard lock(queue_.mutex());
      record_update(queue_, place, data, bytes);
      queue_.pace(false);
    } else if (recorder != nullptr) {
      recorder->upload(to, offset, from, bytes);
      return;
    } else {
      uploader_.upload(place, data, bytes);
    }
    follow_transfer(*this, place.address, 0, bytes);
  }

  STREAMDSL_DETAIL_COLD void start_download(const Buffer& from, std::uint64_t offset, void* to,
                                            std::uint64_t bytes) final {
    downloader_.download(static_cast<std::byte*>(to), PooledBuffer::place_of(from) + offset, bytes, *this);
    queue_.trace_finished_work();
    trim_if_convenient();
  }

  STREAMDSL_DETAIL_COLD void start_copy(Buffer& to, const Buffer& from) override {
    check_recorded_device(*this);
    follow_transfer(*this, to.address(), from.address(), from.bytes());
    const std::lock_guard lock(queue_.mutex());
    record_copy(queue_, "copy", PooledBuffer::place_of(to), PooledBuffer::place_of(from), from.bytes());
    queue_.pace(from.bytes() >= runtime_tuning::heavy_transfer_bytes);
  }

  // A global object may well wait in its destructor. By then the exit guard has done so.
  STREAMDSL_DETAIL_COLD Ticket flush() final {
    if (is_past_exit()) {
      return completed();
    }
    const std::lock_guard lock(queue_.mutex());
    return queue_.flush();
  }

  STREAMDSL_DETAIL_COLD bool ready(Ticket ticket) final {
    if (!is_past_exit() && !queue_.timeline().reached(ticket)) {
      return false;
    }
    wait(ticket);
    return true;
  }

  STREAMDSL_DETAIL_COLD void reach(Ticket ticket) final {
    if (is_past_exit()) {
      return;
    }
    queue_.timeline().wait(ticket);
    queue_.trace_finished_work();
    trim_if_convenient();
  }

  STREAMDSL_DETAIL_COLD HostBuffer allocate_on_host(std::uint64_t bytes) final {
    std::shared_ptr<Buffer> buffer = std::make_shared<PooledBuffer>(unowned(), host_pool_, bytes);
    return {buffer, PooledBuffer::place_of(*buffer).on_host()};
  }

  STREAMDSL_DETAIL_COLD Ticket latest() final {
    const std::lock_guard lock(queue_.mutex());
    return queue_.latest();
  }

  Ticket completed() final { return queue_.timeline().completed(); }

  [[nodiscard]] Queue& queue() { return queue_; }

 protected:
  void set_trials(glsl::Trials& trials) { target_.trials = &trials; }

 private:
  friend class Readback;

  // So that a program which never waits still gets what its kernels printed.
  STREAMDSL_DETAIL_COLD static void settle_at_exit(void* owner) {
    Runtime& self = *static_cast<Runtime*>(owner);
    if (self.journal.is_watching()) {
      self.queue_.timeline().drain_for_exit();
      self.queue_.timeline().idle();
      self.journal.settle(self.completed());
    }
  }

  STREAMDSL_DETAIL_COLD Ticket flush_for_host() {
    const std::lock_guard lock(queue_.mutex());
    return queue_.flush_for_host({.compute = true});
  }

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
  glsl::Target target_;
  Queue queue_;
  Pipelines pipelines_;
  Pool device_pool_;
  Pool host_pool_;
  Uploader uploader_;
  Downloader downloader_;
  Place zeros_;
  Drainable at_exit_{&settle_at_exit, this, nullptr};
};

}  // namespace streamdsl::detail::vulkan
