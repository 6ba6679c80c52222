// Gives an algorithm the elements of its source side by side, a block at a time.
#pragma once

#include <cstddef>
#include <cstdint>
#include <cstring>

#include "streamdsl/cpu/runner.hpp"

namespace streamdsl::detail::cpu {

// Native code runs whole vectors, and so may touch two vectors' worth of elements past the last.
inline constexpr std::int64_t overrun = 2 * tuning::widest_lanes + 1;

constexpr std::int64_t room_for(std::int64_t count, std::int64_t size) {
  return aligned((count + overrun) * size);
}

// About as many elements as fill `bytes`, in whole vectors.
constexpr std::int64_t elements_in(std::int64_t bytes, std::int64_t size) {
  return most(1, bytes / size / tuning::widest_lanes) * tuning::widest_lanes;
}

// Among how many threads it pays to share the elements.
inline std::int64_t threads_for(std::int64_t count) {
  return most(1, least(thread_count(), count / tuning::parallel_elements));
}

inline void copy_bytes(void* to, const void* from, std::int64_t bytes) {
  std::memmove(to, from, static_cast<std::size_t>(bytes));
}

class Reader {
 public:
  STREAMDSL_DETAIL_COLD explicit Reader(const Launch& source)
      : runner_(source, true),
        count_(source.extents.product()),
        size_(source.kernel->program->resources[0].element_size),
        in_place_(host_pointer<std::byte>(source.plain_address())) {}

  [[nodiscard]] std::int64_t count() const { return count_; }
  [[nodiscard]] std::int64_t element_size() const { return size_; }
  [[nodiscard]] std::int64_t scratch_bytes() const { return runner_.scratch_bytes(); }
  [[nodiscard]] bool is_worth_threads() const { return runner_.is_worth_threads(); }

  // Returns the stream's own elements if it can, and else evaluates them into `block`, which has room_for them.
  // Either way, native code may read past the last.
  const std::byte* read(std::int64_t first, std::int64_t count, std::byte* scratch, std::byte* block) const {
    if (in_place_ != nullptr && first + count + overrun <= count_) {
      return in_place_ + first * size_;
    }
    runner_.run_instances(first, first + count, scratch, block);
    return block;
  }

 private:
  Runner runner_;
  std::int64_t count_;
  std::int64_t size_;
  const std::byte* in_place_;
};

// Runs an operator, or a predicate, along elements that lie side by side.
inline void run_packed(void (*native)(const NativeCall&), const OperatorInfo& op, std::int64_t count, std::byte* result,
                       const std::byte* left, const std::byte* right = nullptr) {
  std::byte* const elements[] = {result, const_cast<std::byte*>(left), const_cast<std::byte*>(right)};
  NativeCall call{op.arguments, elements};
  call.counts[0] = static_cast<std::int32_t>(count);
  native(call);
}

}  // namespace streamdsl::detail::cpu
