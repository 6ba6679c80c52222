// The native backend. Every call is finished when it returns.
#pragma once

#include <cstddef>
#include <cstdint>
#include <cstring>
#include <memory>
#include <string>
#include <utility>

#include "streamdsl/backend/backend.hpp"
#include "streamdsl/backend/diagnostics.hpp"
#include "streamdsl/backend/launch.hpp"
#include "streamdsl/backend/recorder.hpp"
#include "streamdsl/cpu/heap.hpp"
#include "streamdsl/cpu/interpreter.hpp"
#include "streamdsl/cpu/parallel.hpp"
#include "streamdsl/cpu/runner.hpp"

namespace streamdsl::detail::cpu {

class CpuBackend final : public Backend {
 public:
  [[nodiscard]] BackendKind kind() const override { return BackendKind::cpu; }

  [[nodiscard]] STREAMDSL_DETAIL_COLD std::string name() const override {
    return concat({"CPU (", thread_count(), thread_count() == 1 ? " thread)" : " threads)"});
  }

  STREAMDSL_DETAIL_COLD std::shared_ptr<Buffer> allocate(std::uint64_t bytes) override {
    return std::make_shared<HeapBuffer>(shared_from_this(), heap_, bytes);
  }

  STREAMDSL_DETAIL_COLD HostBuffer allocate_on_host(std::uint64_t bytes) override {
    std::shared_ptr<Buffer> buffer = std::make_shared<HeapBuffer>(unowned(), heap_, bytes);
    return {buffer, host_pointer<void>(buffer->address())};
  }

  STREAMDSL_DETAIL_COLD void zero(Buffer& buffer) override {
    Recorder* const recorder = recorder_for(*this);
    recorder != nullptr ? recorder->zero(buffer) : write("zero", buffer.address(), 0, buffer.bytes());
  }

  STREAMDSL_DETAIL_COLD void upload(Buffer& to, std::uint64_t offset, const void* from, std::uint64_t bytes) override {
    Recorder* const recorder = recorder_for(*this);
    recorder != nullptr ? recorder->upload(to, offset, from, bytes)
                        : write("upload", to.address() + offset, host_address(from), bytes);
  }

  STREAMDSL_DETAIL_COLD void download(const Buffer& from, std::uint64_t offset, void* to,
                                      std::uint64_t bytes) override {
    diagnostics_.deliver();
    write("download", host_address(to), from.address() + offset, bytes);
  }

  STREAMDSL_DETAIL_COLD void copy(Buffer& to, const Buffer& from) override {
    Recorder* const recorder = recorder_for(*this);
    recorder != nullptr ? recorder->copy(to, from) : write("copy", to.address(), from.address(), from.bytes());
  }

  STREAMDSL_DETAIL_COLD void launch(const Launch& launch) override {
    if (Recorder* const recorder = recorder_for(*this)) {
      recorder->launch(launch);
    } else if (instruments(launch)) {
      diagnostics_.launch(launch);
    } else {
      const TraceSpan span(trace, {"kernel", nullptr, &launch});
      launch.kernel->run_native == nullptr ? interpret(launch, launch.extents.product() >= tuning::parallel_interpreted)
                                           : run_native(launch);
    }
  }

  Ticket flush() override { return 0; }
  Ticket flush_for_host() override { return 0; }
  Ticket completed() override { return 0; }
  void wait(Ticket /*ticket*/) override { diagnostics_.deliver(); }

  bool ready(Ticket ticket) override {
    wait(ticket);
    return true;
  }

 private:
  STREAMDSL_DETAIL_COLD static void run_native(const Launch& launch) {
    const Runner runner(launch);
    Schedule schedule{launch.extents.product(), runner.is_worth_threads(), launch.kernel->profile.loops,
                      launch.kernel->lanes, runner.scratch_bytes()};
    if (launch.kernel->program->group.rank == 0) {
      in_parallel(schedule, [&](std::int64_t first, std::int64_t last, std::byte* scratch) {
        runner.run_instances(first, last, scratch);
      });
      return;
    }
    schedule.count = runner.group_counts().product();
    schedule.granularity = 1;
    in_parallel(schedule, [&](std::int64_t first, std::int64_t last, std::byte* scratch) {
      for (std::int64_t group = first; group < last; ++group) {
        runner.run_group(group, scratch);
      }
    });
  }

  class HeapBuffer final : public Buffer {
   public:
    HeapBuffer(const std::shared_ptr<Backend>& owner, Heap& heap, std::uint64_t bytes)
        : HeapBuffer(owner, heap, bytes, heap.acquire(bytes)) {}
    ~HeapBuffer() override { heap_.release(block_); }

   private:
    HeapBuffer(const std::shared_ptr<Backend>& owner, Heap& heap, std::uint64_t bytes, Heap::Block block)
        : Buffer(owner, owner->buffers, host_address(block.data), bytes), heap_(heap), block_(block) {}

    Heap& heap_;
    Heap::Block block_;
  };

  // Copies, or writes zeros when `from` is 0. The name is for a trace.
  STREAMDSL_DETAIL_COLD void write(const char* name, std::uint64_t to, std::uint64_t from, std::uint64_t bytes) const {
    const auto count = static_cast<std::int64_t>(bytes);
    if (count == 0) {
      return;
    }
    const TraceSpan span(trace, TraceLabel::transfer(name, bytes));
    in_parallel({count, count >= tuning::parallel_bytes, false, tuning::alignment},
                [=](std::int64_t first, std::int64_t last, std::byte* /*scratch*/) {
                  const auto length = static_cast<std::size_t>(last - first);
                  std::byte* const target = host_pointer<std::byte>(to) + first;
                  from == 0 ? std::memset(target, 0, length)
                            : std::memcpy(target, host_pointer<std::byte>(from) + first, length);
                });
  }

  Heap heap_;
  Diagnostics diagnostics_{*this};
};

}  // namespace streamdsl::detail::cpu
