// Notices when other programs take the cores, and asks for fewer threads meanwhile.
#pragma once

#include <cstdint>

namespace streamdsl::detail::cpu {
namespace tuning {
// In seconds.
inline constexpr double shortest_stall = 0.0005;  // Waking a thread takes far less, and a time slice more.
inline constexpr double stalls_borne = 0.006;     // An idle machine has the odd stall too.
inline constexpr double crowded_time = 0.2;       // Until more threads are tried again.
}  // namespace tuning

// OpenMP's threads spin while they wait, so a team that lacks one core loses a time slice in each launch.
class Crowding {
 public:
  [[nodiscard]] int threads_among(int offered) const { return offered >> halvings_ > 1 ? offered >> halvings_ : 1; }

  // A launch has stalled if it took far longer than any of its workers was busy.
  void note(double start, double end, std::int64_t workers, const auto& busy_time_of) {
    const double waited = end - start;
    bool has_stalled = waited > tuning::shortest_stall;
    for (std::int64_t worker = 0; has_stalled && worker < workers; ++worker) {
      has_stalled = waited > 4 * busy_time_of(worker);
    }
    // Stalls are forgiven at a quarter of the speed of the clock.
    stalled_ += (has_stalled ? waited : 0) - (end - last_end_) / 4;
    stalled_ = stalled_ < 0 ? 0 : stalled_;
    last_end_ = end;
    if (stalled_ > tuning::stalls_borne && halvings_ < 16) {
      ++halvings_;
      stalled_ = 0;
      changed_ = end;
    } else if (halvings_ != 0 && end - changed_ > tuning::crowded_time) {
      --halvings_;
      changed_ = end;
    }
  }

 private:
  int halvings_ = 0;
  double stalled_ = 0;
  double last_end_ = 0;
  double changed_ = 0;
};

// Each calling thread has a team of its own.
inline constinit thread_local Crowding crowding;

}  // namespace streamdsl::detail::cpu
