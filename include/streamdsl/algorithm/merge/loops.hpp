// The loops of a merge, which have the comparator inlined. Whatever it answers, they move each item exactly once.
#pragma once

#include <cstring>

#include "streamdsl/backend/primitive.hpp"
#include "streamdsl/native/inline_operator.hpp"

namespace streamdsl::detail::cpu {

struct MergeItems {
  std::byte* keys;
  std::byte* values;  // Null if there are none.
};

// The items [left, left_end) and [right, right_end), and the place of the first once they are merged.
struct MergeTask {
  std::int64_t left;
  std::int64_t left_end;
  std::int64_t right;
  std::int64_t right_end;
  std::int64_t place;
};

struct MergeLoops {
  // The left item that is next when the merge has come to `place`. The two runs are neighbours.
  std::int64_t (*split)(const OperatorInfo& less, const std::byte* keys, const MergeTask& runs, std::int64_t place);
  void (*merge)(const OperatorInfo& less, MergeItems from, MergeItems to, const MergeTask& task);
};

void merge_sort_with(Backend& backend, const MergeLoops& loops, const OperatorInfo& less, const Region& keys,
                     const Region& values);
void merge_with(const MergeLoops& loops, const OperatorInfo& less, const Region& runs, std::int64_t middle,
                const Region& merged);

STREAMDSL_DETAIL_COLD inline bool comes_before(const OperatorInfo& less, const std::byte* keys, std::int64_t one,
                                               std::int64_t other) {
  const std::int64_t size = less.kernel->program->resources[1].element_size;
  bool answer = false;
  interpret_operator(less, &answer, keys + one * size, keys + other * size);
  return answer;
}

STREAMDSL_DETAIL_COLD inline std::int64_t split_slowly(const OperatorInfo& less, const std::byte* keys,
                                                       const MergeTask& runs, std::int64_t place) {
  std::int64_t low = most(runs.left, place - (runs.right_end - runs.right));
  for (std::int64_t high = least(place, runs.left_end); low < high;) {
    const std::int64_t probe = (low + high) / 2;
    comes_before(less, keys, runs.right + place - 1 - probe, probe) ? high = probe : low = probe + 1;
  }
  return low;
}

template <std::int64_t KeyBytes, std::int64_t ValueBytes>
STREAMDSL_DETAIL_COLD void merge_slowly(const OperatorInfo& less, MergeItems from, MergeItems to,
                                        const MergeTask& task) {
  for (MergeTask rest = task; rest.left < rest.left_end || rest.right < rest.right_end; ++rest.place) {
    const bool is_right = rest.left == rest.left_end ||
                          (rest.right < rest.right_end && comes_before(less, from.keys, rest.right, rest.left));
    const std::int64_t item = is_right ? rest.right++ : rest.left++;
    std::memcpy(to.keys + rest.place * KeyBytes, from.keys + item * KeyBytes, KeyBytes);
    if constexpr (ValueBytes != 0) {
      std::memcpy(to.values + rest.place * ValueBytes, from.values + item * ValueBytes, ValueBytes);
    }
  }
}

inline namespace STREAMDSL_DETAIL_ISA {
STREAMDSL_DETAIL_BEGIN_NATIVE

template <Storable Key, const ir::Program* Code>
std::int64_t split_runs(const OperatorInfo& op, const std::byte* bytes, const MergeTask& runs, std::int64_t place) {
  ScalarOperator<Key, Code, bool> less(op);
  const Key* const keys = reinterpret_cast<const Key*>(bytes);
  std::int64_t low = most(runs.left, place - (runs.right_end - runs.right));
  for (std::int64_t high = least(place, runs.left_end); low < high;) {
    const std::int64_t probe = (low + high) / 2;
    bool is_beyond = false;
    less(is_beyond, keys[runs.right + place - 1 - probe], keys[probe]);
    high = is_beyond ? probe : high;
    low = is_beyond ? low : probe + 1;
  }
  return low;
}

template <Storable Key, std::size_t ValueBytes, const ir::Program* Code>
void merge_runs(const OperatorInfo& op, const MergeItems from, const MergeItems to, const MergeTask& task) {
  ScalarOperator<Key, Code, bool> less(op);
  const auto move = [&](std::int64_t place, std::int64_t item) __attribute__((always_inline)) {
    std::memcpy(to.keys + place * std::int64_t{sizeof(Key)}, from.keys + item * std::int64_t{sizeof(Key)}, sizeof(Key));
    if constexpr (ValueBytes != 0) {
      std::memcpy(to.values + place * std::int64_t{ValueBytes}, from.values + item * std::int64_t{ValueBytes},
                  ValueBytes);
    }
  };
  // 1 or 0. It is used in arithmetic, since a branch would be mispredicted half the time.
  const auto overtakes = [&](std::int64_t right, std::int64_t left) __attribute__((always_inline)) {
    const Key* const keys = reinterpret_cast<const Key*>(from.keys);
    bool answer = false;
    less(answer, keys[right], keys[left]);
    return std::int64_t{answer};
  };
  MergeTask rest = task;
  const auto take_first = [&]() __attribute__((always_inline)) {
    const std::int64_t from_right = overtakes(rest.right, rest.left);
    move(rest.place++, rest.left + ((rest.right - rest.left) & -from_right));
    rest.right += from_right;
    rest.left += 1 - from_right;
  };

  // Each step waits for the one before, so the two ends go on side by side, as far as neither run can run out.
  std::int64_t end = task.place + (task.left_end - task.left) + (task.right_end - task.right);
  for (std::int64_t steps = least(task.left_end - task.left, task.right_end - task.right); steps > 0; --steps) {
    take_first();
    const std::int64_t from_left = overtakes(rest.right_end - 1, rest.left_end - 1);
    move(--end, rest.right_end - 1 + ((rest.left_end - rest.right_end) & -from_left));
    rest.left_end -= from_left;
    rest.right_end -= 1 - from_left;
  }
  // Only a comparator that is no order, or a run that is not sorted, lets both ends take one item.
  if (rest.left > rest.left_end || rest.right > rest.right_end) {
    rest = task;
  }
  while (rest.left < rest.left_end && rest.right < rest.right_end) {
    take_first();
  }
  while (rest.left < rest.left_end) {
    move(rest.place++, rest.left++);
  }
  while (rest.right < rest.right_end) {
    move(rest.place++, rest.right++);
  }
}

STREAMDSL_DETAIL_END_NATIVE

template <Storable Key, std::size_t ValueBytes, const ir::Program* Code>
MergeLoops merge_loops() {
  return {native_or<&split_runs<Key, Code>, &split_slowly>(),
          native_or<&merge_runs<Key, ValueBytes, Code>, &merge_slowly<sizeof(Key), ValueBytes>>()};
}

template <Storable Key, std::size_t ValueBytes, const ir::Program* Code>
void merge_sort(Backend& backend, const OperatorInfo& less, const Written& keys, const Written& values) {
  merge_sort_with(backend, merge_loops<Key, ValueBytes, Code>(), less, keys.region, values.region);
}

template <Storable Key, const ir::Program* Code>
void merge(Backend& /*backend*/, const OperatorInfo& less, const Written& runs, std::int64_t middle,
           const Written& merged) {
  merge_with(merge_loops<Key, 0, Code>(), less, runs.region, middle, merged.region);
}

}  // namespace STREAMDSL_DETAIL_ISA
}  // namespace streamdsl::detail::cpu
