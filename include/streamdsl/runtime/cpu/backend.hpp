// The native backend. Every call is finished when it returns.
#pragma once

#include <memory>
#include <mutex>

#include "streamdsl/backend/primitive.hpp"
#include "streamdsl/backend/recorder.hpp"
#include "streamdsl/runtime/cpu/heap.hpp"
#include "streamdsl/runtime/cpu/interpret.hpp"
#include "streamdsl/runtime/cpu/parallel.hpp"
#include "streamdsl/runtime/cpu/runner.hpp"
#include "streamdsl/runtime/cpu/tile_runner.hpp"
#include "streamdsl/runtime/debug/diagnostics.hpp"
#include "streamdsl/runtime/debug/trace_file.hpp"

namespace streamdsl::detail::cpu {

class CpuBackend final : public Backend {
 public:
  CpuBackend() : Backend(Hardware::cpu, trace_file()) {}

  [[nodiscard]] STREAMDSL_DETAIL_COLD std::string name() const override {
    return concat({"CPU (", thread_count(), thread_count() == 1 ? " thread" : " threads",
                   asks_for_avx2 && !has_avx2() ? ", no AVX2)" : ")"});
  }

  STREAMDSL_DETAIL_COLD std::shared_ptr<Buffer> allocate(std::uint64_t bytes) override {
    return std::make_shared<HeapBuffer>(shared_from_this(), heap_, bytes);
  }

  STREAMDSL_DETAIL_COLD HostBuffer allocate_on_host(std::uint64_t bytes) override {
    std::shared_ptr<Buffer> buffer = std::make_shared<HeapBuffer>(unowned(), heap_, bytes);
    return {buffer, host_pointer<void>(buffer->address())};
  }

  STREAMDSL_DETAIL_COLD void start_zero(Buffer& buffer) override {
    Recorder* const recorder = recorder_for(*this);
    recorder != nullptr ? recorder->zero(buffer) : transfer("zero", buffer.address(), 0, buffer.bytes());
  }

  STREAMDSL_DETAIL_COLD void start_upload(Buffer& to, std::uint64_t offset, const void* from,
                                          std::uint64_t bytes) override {
    Recorder* const recorder = recorder_for(*this);
    recorder != nullptr ? recorder->upload(to, offset, from, bytes)
                        : transfer("upload", to.address() + offset, 0, bytes, from);
  }

  STREAMDSL_DETAIL_COLD void start_download(const Buffer& from, std::uint64_t offset, void* to,
                                            std::uint64_t bytes) override {
    require_intact(*this, from.address() + offset, bytes);
    write("download", host_address(to), from.address() + offset, bytes);
  }

  STREAMDSL_DETAIL_COLD void start_copy(Buffer& to, const Buffer& from) override {
    Recorder* const recorder = recorder_for(*this);
    recorder != nullptr ? recorder->copy(to, from) : transfer("copy", to.address(), from.address(), from.bytes());
  }

  [[nodiscard]] bool copies_quickly(std::uint64_t /*bytes*/) const override { return true; }

  [[nodiscard]] std::int64_t longest_row(bool is_dense, std::int64_t bytes) const override {
    return least(tuning::row_lines * (is_dense ? tuning::row_line : 1),
                 tuning::row_cache_bytes / bytes / (is_dense ? 1 : tuning::rows_abreast));
  }

  STREAMDSL_DETAIL_COLD void start_launch(const Launch& launch) override {
    if (Recorder* const recorder = recorder_for(*this)) {
      recorder->launch(launch);
    } else if (instruments(launch)) {
      launch_with_report(*this, launch);
    } else {
      const TraceSpan span(trace, {"kernel", nullptr, &launch});
      runs_natively(*launch.kernel) ? run_native(launch)
                                    : interpret(launch, launch.extents.product() >= tuning::parallel_interpreted);
      follow(*this, launch);
    }
  }

  STREAMDSL_DETAIL_COLD void start_primitive(const Primitive& primitive) override {
    if (Recorder* const recorder = recorder_for(*this)) {
      recorder->run(primitive);
      return;
    }
    for (const Primitive::Argument& argument : primitive.arguments) {
      if (argument.as<Launch>() != nullptr && primitive.first<Answer>() != nullptr) {
        require_intact(*this, *argument.as<Launch>());
      }
    }
    follow(*this, primitive);
    const TraceSpan span(trace, {"kernel", primitive.name, primitive.first<Launch>()});
    primitive.on_cpu(*this);
  }

  STREAMDSL_DETAIL_COLD void visit_locks(void (*visit)(std::mutex&)) override {
    Backend::visit_locks(visit);
    visit(heap_.mutex());
  }

  Ticket flush() override { return 0; }
  Ticket latest() override { return 0; }
  Ticket completed() override { return 0; }
  void reach(Ticket /*ticket*/) override {}

  bool ready(Ticket ticket) override {
    wait(ticket);
    return true;
  }

 private:
  STREAMDSL_DETAIL_COLD static void run_native(const Launch& launch) {
    const Runner runner(launch);
    if (Tiling::pays(launch)) {
      const TileRunner tiles(launch);
      in_parallel({tiles.tile_count(), runner.is_worth_threads(), false, 1, tiles.scratch_bytes()},
                  [&](std::int64_t first, std::int64_t last, std::byte* scratch) {
                    for (std::int64_t tile = first; tile < last; ++tile) {
                      tiles.run_tile(tile, scratch);
                    }
                  });
      return;
    }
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
    ~HeapBuffer() override {
      forget(*backend(), address(), bytes());
      heap_.release(block_);
    }

   private:
    HeapBuffer(const std::shared_ptr<Backend>& owner, Heap& heap, std::uint64_t bytes, Heap::Block block)
        : Buffer(owner, owner->buffers, block.address, bytes), heap_(heap), block_(block) {}

    Heap& heap_;
    Heap::Block block_;
  };

  // From the device's address `from`, or else from the host, or else zeros.
  STREAMDSL_DETAIL_COLD void transfer(const char* name, std::uint64_t to, std::uint64_t from, std::uint64_t bytes,
                                      const void* from_host = nullptr) {
    write(name, to, from != 0 ? from : host_address(from_host), bytes);
    follow_transfer(*this, to, from, bytes);
  }

  // Copies, or writes zeros when `from` is 0. The name is for a trace.
  STREAMDSL_DETAIL_COLD void write(const char* name, std::uint64_t to, std::uint64_t from, std::uint64_t bytes) const {
    if (bytes != 0) {
      const TraceSpan span(trace, TraceLabel::transfer(name, bytes));
      if (from != 0 && to < from + bytes && from < to + bytes) {  // The range of a transfer may be wrapped as well.
        std::memmove(host_pointer<void>(to), host_pointer<void>(from), bytes);
      } else {
        copy_in_parallel(host_pointer<std::byte>(to), host_pointer<std::byte>(from), bytes);
      }
    }
  }

  Heap heap_;
};

}  // namespace streamdsl::detail::cpu
