// Gives an algorithm the elements of its source side by side, a block at a time.
#pragma once

#include <cstring>

#include "streamdsl/backend/primitive.hpp"
#include "streamdsl/core/struct.hpp"
#include "streamdsl/runtime/cpu/runner.hpp"

namespace streamdsl::detail::cpu {
namespace tuning {
inline constexpr std::int64_t block_bytes = 16384;  // Of a source, evaluated at once; half an L1 cache.
}  // namespace tuning

// Native code runs whole vectors, and so may touch two vectors' worth of elements past the last.
inline constexpr std::int64_t overrun = 2 * tuning::widest_lanes + 1;

constexpr std::int64_t room_for(std::int64_t count, std::int64_t size) {
  return aligned((count + overrun) * size);
}

// About as many elements as fill `bytes`, in whole vectors.
constexpr std::int64_t elements_in(std::int64_t bytes, std::int64_t size) {
  return most(1, bytes / size / tuning::widest_lanes) * tuning::widest_lanes;
}

inline void copy_bytes(void* to, const void* from, std::int64_t bytes) {
  std::memmove(to, from, static_cast<std::size_t>(bytes));
}

class Reader {
 public:
  explicit Reader(const Launch& source) : Reader(source, source.plain_address()) {}

  // The elements lie ready at `address`, unless that is 0.
  STREAMDSL_DETAIL_COLD Reader(const Launch& source, std::uint64_t address)
      : runner_(source, true),
        count_(source.extents.product()),
        size_(source.kernel->program->resources[0].element_size),
        in_place_(host_pointer<std::byte>(address)) {
    const ir::Resource& element = source.kernel->program->resources[0];
    for (int field = 0; field < element.field_count; ++field) {
      in_place_ = element.fields[field].type == Type::boolean ? nullptr : in_place_;
    }
  }

  [[nodiscard]] std::int64_t count() const { return count_; }
  [[nodiscard]] std::int64_t element_size() const { return size_; }
  [[nodiscard]] std::int64_t scratch_bytes() const { return runner_.scratch_bytes(); }
  [[nodiscard]] const Runner& runner() const { return runner_; }
  [[nodiscard]] bool is_worth_threads() const { return runner_.is_worth_threads(); }

  // The source's own elements, if they lie side by side and need no work. A bool's byte must first become 0 or 1.
  [[nodiscard]] const std::byte* in_place() const { return in_place_; }

  // `block` has room_for the elements.
  std::byte* evaluate(std::int64_t first, std::int64_t count, std::byte* scratch, std::byte* block) const {
    runner_.run_instances(first, first + count, scratch, block);
    return block;
  }

  // Evaluates the elements only if it must. Either way, native code may read past the last.
  const std::byte* read(std::int64_t first, std::int64_t count, std::byte* scratch, std::byte* block) const {
    const bool has_room = first + count + overrun <= count_;
    return in_place_ != nullptr && has_room ? in_place_ + first * size_ : evaluate(first, count, scratch, block);
  }

  // Likewise for code that reads no more than `count`.
  const std::byte* read_exactly(std::int64_t first, std::int64_t count, std::byte* scratch, std::byte* block) const {
    return in_place_ != nullptr ? in_place_ + first * size_ : evaluate(first, count, scratch, block);
  }

 private:
  Runner runner_;
  std::int64_t count_;
  std::int64_t size_;
  const std::byte* in_place_;
};

// Runs an operator, or a predicate, along elements that lie side by side.
inline void run_packed(const OperatorInfo& op, std::int64_t count, std::byte* result, const std::byte* left,
                       const std::byte* right = nullptr) {
  std::byte* const elements[] = {result, const_cast<std::byte*>(left), const_cast<std::byte*>(right)};
  NativeCall call{op.arguments, elements};
  call.counts[0] = static_cast<std::int32_t>(count);
  run_call(*op.kernel, call);
}

// Combines each of `count` pairs of neighbours, with an operator that does not commute.
inline void run_on_pairs(const OperatorInfo& op, std::int64_t count, std::byte* result, const std::byte* pairs) {
  std::byte* const elements[] = {result, const_cast<std::byte*>(pairs),
                                 const_cast<std::byte*>(pairs) + op.element_size()};
  const NativeCall call{.arguments = op.arguments, .elements = elements, .counts = {static_cast<std::int32_t>(count)}};
  runs_natively(*op.kernel) ? op.run_on_pairs(call) : interpret_call(*op.kernel, call, 2);
}

STREAMDSL_DETAIL_ENTRY void interpret_operator(const OperatorInfo& op, void* result, const void* left,
                                               const void* right) {
  const auto bytes = [](const void* place) { return host_pointer<std::byte>(host_address(place)); };
  std::byte* const elements[] = {bytes(result), bytes(left), bytes(right)};
  interpret_call(*op.kernel, {.arguments = op.arguments, .elements = elements, .counts = {1}});
}

// Neighbours pair up in place, or the two halves do if the operator commutes. An odd element is kept aside meanwhile,
// since native code writes whole vectors.
STREAMDSL_DETAIL_COLD inline void halve(const OperatorInfo& op, std::byte* elements, std::int64_t count) {
  const std::int64_t size = op.element_size();
  const std::int64_t half = count / 2;
  std::byte odd_one[max_element_size];
  copy_bytes(odd_one, elements + (count - 1) * size, count % 2 * size);
  op.commutes() ? run_packed(op, half, elements, elements, elements + half * size)
                : run_on_pairs(op, half, elements, elements);
  copy_bytes(elements + half * size, odd_one, count % 2 * size);
}

STREAMDSL_DETAIL_ENTRY void combine_one(const OperatorInfo& op, void* result, const void* left, const void* right) {
  const std::int64_t size = op.element_size();
  const std::int64_t room = room_for(1, size);
  const Scratch scratch(2 * room);
  std::memset(scratch.data(), 0, 2 * static_cast<std::size_t>(room));
  copy_bytes(scratch.data(), left, size);
  copy_bytes(scratch.data() + room, right, size);
  run_packed(op, 1, scratch.data(), scratch.data(), scratch.data() + room);
  copy_bytes(result, scratch.data(), size);
}

}  // namespace streamdsl::detail::cpu
