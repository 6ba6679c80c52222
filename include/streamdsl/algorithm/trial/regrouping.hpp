// Searches a sample of a fold for three operands whose result depends on how they are grouped.
#pragma once

#include <cstring>

#include "streamdsl/algorithm/common/cpu_reader.hpp"
#include "streamdsl/algorithm/trial/estimator.hpp"
#include "streamdsl/algorithm/trial/likeness.hpp"
#include "streamdsl/algorithm/trial/sample.hpp"

STREAMDSL_DETAIL_BEGIN_STRICT
namespace streamdsl::detail::cpu {

// The operator's native code tries all the triples at once. Only a few whose results differ are then examined, which
// is slow, to see whether rounding could explain it. The operator is not one that is known to commute.
class RegroupingSearch {
 public:
  // Any `joins` say which of the sampled elements are in the segment of the element before them.
  STREAMDSL_DETAIL_COLD RegroupingSearch(const OperatorInfo& op, const FoldSample& sample,
                                         const std::uint32_t* joins = nullptr)
      : op_(op), sample_(sample), joins_(joins) {
    std::memset(scratch_.data(), 0, static_cast<std::size_t>(row_count * room_));
    write_leeway(row(leeways), element_);
    repeat_first(row(leeways));
  }

  // It tries the elements, and then their folds by 2, 4, 8 and so on: each three, and each two after the initial value,
  // unless that is null.
  [[nodiscard]] STREAMDSL_DETAIL_COLD bool finds_witness(const void* elements, const void* init) const {
    std::byte* const items = row(operands);
    copy_bytes(items, elements, sample_.count * size_);
    if (init != nullptr) {
      copy_bytes(row(inits), init, size_);
      repeat_first(row(inits));
    }
    const bool has_gaps = sample_.last_start != sample_.last_run() * FoldSample::run_length;
    const bool has_several_blocks = sample_.block_size <= sample_.number_of(sample_.count - 1);
    const std::int64_t longest = has_gaps && !is_scalar() ? FoldSample::run_length : sample_.count;
    for (std::int64_t width = 1; width < least(longest, sample_.block_size); width *= 2) {
      const std::int64_t count = divide_up(sample_.count, width);
      const std::int64_t starts = is_scalar() || has_several_blocks || joins_ != nullptr ? count - 1 : 1;
      if ((init != nullptr && has_witness({row(inits), items, items + size_, starts, width, true})) ||
          has_witness({items, items + size_, items + 2 * size_, count - 2, width, false})) {
        return true;
      }
      halve(op_, items, count);
    }
    return false;
  }

 private:
  static constexpr int most_examined = 3;

  enum Row : std::uint8_t { operands, inits, leeways, pairs, from_left, from_right, row_count };

  struct Triples {
    const std::byte* first;
    const std::byte* second;
    const std::byte* third;
    std::int64_t count;
    std::int64_t width;  // How many elements each operand is the fold of, but for the last of all.
    bool starts_from_init;
  };

  [[nodiscard]] bool is_scalar() const {
    return element_.field_count == 1 && size_ == size_of(element_.fields[0].type);
  }

  [[nodiscard]] std::byte* row(Row name, std::int64_t item = 0) const {
    return scratch_.data() + name * room_ + item * size_;
  }

  STREAMDSL_DETAIL_COLD void repeat_first(std::byte* to) const {
    for (std::int64_t done = 1; done < sample_.count; done *= 2) {
      copy_bytes(to + done * size_, to, least(done, sample_.count - done) * size_);
    }
  }

  [[nodiscard]] bool has_witness(const Triples& triples) const {
    run_packed(op_, triples.count, row(pairs), triples.first, triples.second);
    run_packed(op_, triples.count, row(from_left), row(pairs), triples.third);
    run_packed(op_, triples.count, row(pairs), triples.second, triples.third);
    run_packed(op_, triples.count, row(from_right), triples.first, row(pairs));
    int alarms = 0;
    int examined = 0;
    // The more false alarms, the longer the steps, so that the search is short and yet reaches the end.
    for (std::int64_t item = next_gap(0, triples.count); item < triples.count && examined < most_examined;
         item = next_gap(item + 1 + alarms++ / 2, triples.count)) {
      if (is_suspect(triples, item) && is_admissible(triples, item)) {
        if (surely_differs(triples, item)) {
          return true;
        }
        ++examined;
      }
    }
    return false;
  }

  [[nodiscard]] std::int64_t next_gap(std::int64_t item, std::int64_t count) const {
    return find_gap(row(from_left), row(from_right), row(leeways), item * size_, count * size_) / size_;
  }

  // Operands may cancel, and one field may hold just the rounding errors of another. But a count is small beside the
  // elements that it counts, so their size is no excuse after the initial value.
  [[nodiscard]] bool is_suspect(const Triples& triples, std::int64_t item) const {
    const std::byte* const left = row(from_left, item);
    const std::int64_t offset = item * size_;
    const double noise = triples.starts_from_init
                             ? noise_of(element_, {left})
                             : noise_of(element_, {left, triples.first + offset, triples.third + offset});
    return look_different(element_, left, row(from_right, item), noise);
  }

  [[nodiscard]] bool are_joined(std::int64_t start, std::int64_t reach) const {
    while (reach != 0 && joins_[start + reach] != 0) {
      --reach;
    }
    return reach == 0;
  }

  // An operator need be associative only on what the fold gives it: neighbours within a block. But sparse data shows
  // nothing among neighbours. So elements that lie apart count too, where the operator has the mark of an accumulation:
  // it takes scalars, and treats the two sides differently.
  [[nodiscard]] STREAMDSL_DETAIL_COLD bool is_admissible(const Triples& triples, std::int64_t item) const {
    const std::int64_t start = item * triples.width;
    const std::int64_t reach = least((triples.starts_from_init ? 2 : 3) * triples.width, sample_.count - start) - 1;
    const std::int64_t first = sample_.number_of(start);
    const std::int64_t last = sample_.number_of(start + reach);
    if (first / sample_.block_size != last / sample_.block_size) {
      return false;
    }
    if (joins_ != nullptr) {
      return last - first == reach && are_joined(start, reach) &&
             (!triples.starts_from_init || is_scalar() || joins_[start] == 0);
    }
    if (last - first == reach && (!triples.starts_from_init || first % sample_.block_size == 0)) {
      return true;
    }
    if (!is_scalar()) {
      return false;
    }
    std::byte swapped[sizeof(std::uint64_t)];
    combine_one(op_, swapped, row(pairs, item), triples.first + item * size_);
    return look_different(element_, swapped, row(from_right, item), noise_of(element_, {swapped}));
  }

  [[nodiscard]] STREAMDSL_DETAIL_COLD bool surely_differs(const Triples& triples, std::int64_t item) const {
    const int fields = element_.field_count;
    const ir::List<Estimate> all(6 * fields);
    Estimate* const first = all.data;
    Estimate* const second = first + fields;
    Estimate* const third = second + fields;
    Estimate* const pair = third + fields;
    Estimate* const left = pair + fields;
    Estimate* const right = left + fields;
    estimate(first, triples.first + item * size_);
    estimate(second, triples.second + item * size_);
    estimate(third, triples.third + item * size_);
    Estimator estimator(op_);
    const bool is_sure = estimator.combine(pair, first, second) && estimator.combine(left, pair, third) &&
                         estimator.combine(pair, second, third) && estimator.combine(right, first, pair);
    for (int field = 0; is_sure && field < fields; ++field) {
      if (left[field].surely_differs_from(right[field])) {
        return true;
      }
    }
    return false;
  }

  STREAMDSL_DETAIL_COLD void estimate(Estimate* fields, const std::byte* element) const {
    for (int number = 0; number < element_.field_count; ++number) {
      fields[number] = Estimate::given(element_.fields[number].type, bits_of_field(element, element_.fields[number]));
    }
  }

  const OperatorInfo& op_;
  const FoldSample& sample_;
  const std::uint32_t* joins_;
  const ir::Resource& element_ = op_.kernel->program->resources[0];
  std::int64_t size_ = op_.element_size();
  std::int64_t room_ = room_for(sample_.count, size_);
  Scratch scratch_{row_count * room_};
};

}  // namespace streamdsl::detail::cpu
STREAMDSL_DETAIL_END_STRICT
