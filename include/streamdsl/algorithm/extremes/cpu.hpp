// Finds the least entry of argmin or argmax. It looks at the values alone, and makes only the winner's entry.
#pragma once

#include "streamdsl/algorithm/common/cpu_reader.hpp"
#include "streamdsl/algorithm/extremes/loops.hpp"

namespace streamdsl::detail::cpu {

class WinnerSearch {
 public:
  STREAMDSL_DETAIL_COLD WinnerSearch(const Launch& values, BestStanding best_of) : reader_(values), best_of_(best_of) {}

  [[nodiscard]] STREAMDSL_DETAIL_COLD std::int64_t position() const {
    const std::int64_t blocks = divide_up(reader_.count(), block_);
    const std::int64_t parts = threads_for(reader_.count());
    const Scratch room(parts * std::int64_t{sizeof(Leader)});
    auto* const leaders = reinterpret_cast<Leader*>(room.data());
    in_parallel({parts, true, false, 1, reader_.scratch_bytes() + room_for(block_, size_)},
                [&](std::int64_t first, std::int64_t last, std::byte* scratch) {
                  for (std::int64_t part = first; part < last; ++part) {
                    leaders[part] = search(blocks * part / parts, blocks * (part + 1) / parts, scratch);
                  }
                });
    Leader winner = leaders[0];
    for (std::int64_t part = 1; part < parts; ++part) {
      winner = leaders[part].standing < winner.standing ? leaders[part] : winner;
    }
    return winner.position;
  }

 private:
  struct Leader {
    std::uint64_t standing;
    std::int64_t position;
  };

  [[nodiscard]] std::int64_t length_from(std::int64_t first) const { return least(block_, reader_.count() - first); }

  const std::byte* read(std::int64_t first, std::byte* scratch) const {
    return reader_.read_exactly(first, length_from(first), scratch, scratch + reader_.scratch_bytes());
  }

  // The best block is read again, and halved down to the first of its best elements.
  Leader search(std::int64_t first_block, std::int64_t end_block, std::byte* scratch) const {
    Leader leader{UINT64_MAX, first_block * block_};
    for (std::int64_t first = leader.position; first < end_block * block_; first += block_) {
      if (const std::uint64_t standing = best_of_(read(first, scratch), length_from(first));
          standing < leader.standing) {
        leader = {standing, first};
      }
    }
    const std::byte* elements = read(leader.position, scratch);
    for (std::int64_t count = length_from(leader.position); count > 1;) {
      const std::int64_t half = count / 2;
      const std::int64_t skipped = best_of_(elements, half) == leader.standing ? 0 : half;
      elements += skipped * size_;
      leader.position += skipped;
      count = skipped == 0 ? half : count - half;
    }
    return leader;
  }

  Reader reader_;
  BestStanding best_of_;
  std::int64_t size_ = reader_.element_size();
  std::int64_t block_ = elements_in(tuning::block_bytes, size_);
};

STREAMDSL_DETAIL_ENTRY void find_winner(const Launch& entries, const KernelInfo& values, BestStanding best_of,
                                        void* entry) {
  Launch launch = entries;
  launch.kernel = &values;
  const std::int64_t position = WinnerSearch(launch, best_of).position();
  const Reader reader(entries);
  const Scratch scratch(reader.scratch_bytes() + room_for(1, reader.element_size()));
  copy_bytes(entry, reader.evaluate(position, 1, scratch.data(), scratch.data() + reader.scratch_bytes()),
             reader.element_size());
}

}  // namespace streamdsl::detail::cpu
