// Runs the launches that print or are checked, and delivers what they report.
#pragma once

#include <cstdint>
#include <cstdio>
#include <memory>
#include <mutex>
#include <string>
#include <utility>

#include "streamdsl/backend/recorder.hpp"
#include "streamdsl/backend/report.hpp"
#include "streamdsl/backend/saved_launch.hpp"
#include "streamdsl/backend/window.hpp"

namespace streamdsl::detail {

// Safe to use from any thread. It belongs to the backend.
class Diagnostics {
 public:
  explicit Diagnostics(Backend& backend) : backend_(backend) {}
  Diagnostics(const Diagnostics&) = delete;
  Diagnostics& operator=(const Diagnostics&) = delete;
  STREAMDSL_DETAIL_COLD ~Diagnostics() {
    while (oldest_ != nullptr) {
      delete std::exchange(oldest_, oldest_->next);
    }
  }

  // For a launch that the backend `instruments`. It comes back to the backend as one that it does not.
  STREAMDSL_DETAIL_COLD void launch(const Launch& launch) {
    if (Recorder* const recorder = recorder_for(backend_)) {
      recorder->launch(launch);
      return;
    }
    const ir::Instrumented instrumented(*launch.kernel->program, launch.extents.rank, backend_.checking,
                                        launch.lacks_output());
    const int words = launch.site->is_rehearsal ? 0 : instrumented.layout().words();
    const HostBuffer report = backend_.allocate_on_host(4 * static_cast<std::uint64_t>(words));
    backend_.zero(*report.buffer);  // In queue order, since a call that failed may have left work pending on it.
    run(launch, instrumented, Region::dense(report.buffer->address(), 4, {1, {words}}));
    if (words != 0) {
      const std::lock_guard lock(mutex_);
      Pending** end = &oldest_;
      while (*end != nullptr) {
        end = &(*end)->next;
      }
      *end = new Pending{SavedLaunch(launch), instrumented.layout(), report, no_ticket};
      __atomic_store_n(&is_used_, true, __ATOMIC_RELEASE);
      try_to_issue_tickets();
      collect();
    }
  }

  // Follows each wait of the user's. Of the faults since the last, the first is thrown.
  void deliver() {
    if (__atomic_load_n(&is_used_, __ATOMIC_ACQUIRE)) {
      collect_and_throw();
    }
  }

 private:
  static constexpr Ticket no_ticket = UINT64_MAX;

  struct Pending {
    SavedLaunch launch;
    ir::ReportLayout layout;
    HostBuffer report;
    Ticket ticket;
    Pending* next = nullptr;
  };

  STREAMDSL_DETAIL_COLD void run(const Launch& launch, const ir::Instrumented& instrumented, const Region& report) {
    const ir::Program& program = instrumented.program();
    ir::List<Region> arguments(program.parameter_count);
    ir::List<std::shared_ptr<Buffer>> shadows(instrumented.report());
    arguments[instrumented.report()] = report;
    for (int number = 0; number < instrumented.report(); ++number) {
      arguments[number] = launch.arguments[number];
      if (const int shadow = instrumented.shadow_of(number)) {
        const Window window =
            allocate_window(backend_, program.resources[shadow].element_size, launch.arguments[number].extents);
        backend_.zero(*window.buffer);
        shadows[number] = window.buffer;
        arguments[shadow] = window.region;
      }
    }
    // The backend picks a mapping by the profile, and one that takes several instances at a time would be slow to
    // compile.
    ir::Profile profile = launch.kernel->profile;
    profile.loops = profile.scatters = true;
    const KernelInfo kernel{&program, launch.extents.rank, profile, nullptr, 1, 0};
    CallSite site = *launch.site;
    site.is_instrumented = true;
    backend_.launch({&kernel, launch.begin, launch.extents, arguments.data, &site});
  }

  // Returns the ticket that it gave to the launches which had none, or `no_ticket` if all had one.
  STREAMDSL_DETAIL_COLD Ticket issue_tickets() {
    Ticket issued = no_ticket;
    for (Pending* pending = oldest_; pending != nullptr; pending = pending->next) {
      if (pending->ticket == no_ticket) {
        issued = issued == no_ticket ? backend_.flush_for_host() : issued;
        pending->ticket = issued;
      }
    }
    return issued;
  }

  // The launch has been accepted, so it must not throw for lack of memory. The next launch or wait tries again.
  STREAMDSL_DETAIL_COLD void try_to_issue_tickets() {
    try {
      issue_tickets();
    } catch (const Error& error) {
      if (error.code() != ErrorCode::out_of_memory) {
        throw;
      }
    }
  }

  STREAMDSL_DETAIL_COLD void collect() {
    while (oldest_ != nullptr && oldest_->ticket <= backend_.completed()) {
      const ReportReader reader(oldest_->launch, oldest_->layout, static_cast<std::uint32_t*>(oldest_->report.data));
      const std::string text = reader.printed();
      if (!text.empty()) {
        std::fwrite(text.data(), 1, text.size(), stdout);
        std::fflush(stdout);
      }
      if (fault_.empty()) {
        fault_ = reader.fault();
      }
      delete std::exchange(oldest_, oldest_->next);
    }
  }

  STREAMDSL_DETAIL_COLD void collect_and_throw() {
    std::unique_lock lock(mutex_);
    if (const Ticket late = issue_tickets(); late != no_ticket) {
      lock.unlock();
      backend_.wait(late);  // It delivers.
      return;
    }
    collect();
    if (!fault_.empty()) {
      fail(ErrorCode::device_fault, {std::exchange(fault_, {})});
    }
  }

  Backend& backend_;
  bool is_used_ = false;
  std::mutex mutex_;
  Pending* oldest_ = nullptr;
  std::string fault_;
};

}  // namespace streamdsl::detail
