// The passes of a stable radix sort, a byte of the key at a time. No group ever waits for another.
#pragma once

#include <cstdint>
#include <memory>

#include "streamdsl/glsl/embedded/sort.hpp"
#include "streamdsl/vulkan/scan.hpp"

namespace streamdsl::detail::vulkan {

// Keys and their values, each side by side.
struct Pairs {
  std::uint64_t keys;
  std::uint64_t values;
};

class RadixSorter {
 public:
  // Values have 0, 4 or 8 bytes. `add` sums uint32.
  STREAMDSL_DETAIL_COLD RadixSorter(Runtime& runtime, const OperatorInfo& add, Type key, std::int64_t value_bytes,
                                    std::int64_t count)
      : runtime_(runtime), scanner_(runtime, add), key_(key), value_bytes_(value_bytes), count_(count) {
    choose_tile(runtime.target());
    tile_count_ = divide_up(count, threads_ * items_);
    span_shift_ = floor_log2(most(1, least(longest_span, tile_count_ / glsl::tuning::sort_spans)));
    span_count_ = divide_up(tile_count_, std::int64_t{1} << span_shift_);
    tiles_ = runtime.allocate(4 * word(digits * tile_count_));
    spans_ = runtime.allocate(4 * word(digits * span_count_));
    places_ = runtime.allocate(spans_->bytes());
  }

  STREAMDSL_DETAIL_COLD void sort_by_byte(int byte, Pairs from, Pairs to) const {
    const std::uint64_t key_bytes = word(count_) * size_of(key_);
    const std::uint64_t value_bytes = word(count_ * value_bytes_);
    const auto run = [&](Primitive pass, std::int64_t groups, const Buffer& spans,
                         std::initializer_list<Access> touched) {
      const Pipeline& shader = pipeline(pass);
      in_dispatches(runtime_, groups, [&](std::uint64_t first, std::int64_t some) {
        Binding{runtime_, nullptr, {}}.dispatch(
            shader, some,
            {from.keys, from.values, to.keys, to.values, tiles_->address(), spans.address(), word(count_),
             8 * word(byte), first, word(span_shift_), word(span_count_)},
            touched);
      });
    };
    run(Primitive::count_digits, span_count_, *spans_,
        {reading(from.keys, key_bytes), writing(*tiles_), writing(*spans_)});
    scanner_.scan({nullptr, spans_->address(), digits * span_count_, places_->address(), false, false});
    run(Primitive::move_keys, tile_count_, *places_,
        {reading(from.keys, key_bytes), reading(from.values, value_bytes), reading(*tiles_), reading(*places_),
         writing(to.keys, key_bytes), writing(to.values, value_bytes)});
  }

 private:
  static constexpr std::int64_t digits = 256;
  static constexpr std::int64_t longest_span = 32;

  // Each team has a place for each digit, so narrow subgroups make small groups.
  void choose_tile(const glsl::Target& target) {
    const std::int64_t team = team_size(target);
    const std::int64_t teams = least(glsl::tuning::sort_teams, target.shared_bytes / 4096);
    threads_ = floor_power_of_two(least(teams * team, target.group_size));
    const std::int64_t tables =
        4 * (digits * (threads_ / team + 1) + (has_subgroups(target, threads_) ? 32 : 2 * threads_)) + 64;
    const std::int64_t pair_bytes = most(size_of(key_), 4) + value_bytes_;
    items_ = least(glsl::tuning::sort_items, (target.shared_bytes - tables) / pair_bytes / threads_);
  }

  STREAMDSL_DETAIL_COLD const Pipeline& pipeline(Primitive pass) const {
    const std::uint64_t traits = word(value_bytes_) << 8 | static_cast<std::uint64_t>(key_);
    return Variant(runtime_, pass, nullptr, nullptr, traits).pipeline(threads_, [&](glsl::Module& module) {
      write_keys(module);
      if (pass == Primitive::count_digits) {
        module.include(glsl::embedded::sort, "count");
        return;
      }
      const bool subgroups = has_subgroups(module.target, threads_);
      write_teams(module, subgroups);
      module.include(glsl::embedded::sort, "sums");
      write_group_scan(module, subgroups);
      module.include(glsl::embedded::sort, subgroups ? "claim_by_ballots" : "claim_by_barriers");
      module.include(glsl::embedded::sort, "move");
    });
  }

  STREAMDSL_DETAIL_COLD void write_keys(glsl::Module& module) const {
    const std::uint32_t size = size_of(key_);
    const Type bits = size == 1 ? Type::u8 : size == 2 ? Type::u16 : glsl::bits_type(key_);
    module.customs({"keys", "values", "sorted_keys", "sorted_values", "tiles", "spans"},
                   {"size", "shift", "first", "span_shift", "span_count"});
    module.write({"#define Key ", module.held(bits), "\n#define StoredKey ", module.stored(bits),
                  "\n#define KEY_BYTES ", size, "\n#define Value ", value_bytes_ == 8 ? "uvec2" : "uint",
                  "\n#define VALUE_BYTES ", value_bytes_,
                  "\nconst Key INFINITY_BITS = ", size == 8 ? "0x7ff0000000000000ul" : "0x7f800000u", ";\n"});
    module.constant("ITEMS", items_);
    module.flag("IS_FLOAT", is_float(key_));
    module.flag("IS_SIGNED", is_signed_integer(key_));
    module.include(glsl::embedded::sort, "keys");
  }

  Runtime& runtime_;
  Scanner scanner_;
  Type key_;
  std::int64_t value_bytes_;
  std::int64_t count_;
  std::int64_t threads_ = 0;
  std::int64_t items_ = 0;
  std::int64_t tile_count_ = 0;
  int span_shift_ = 0;
  std::int64_t span_count_ = 0;
  std::shared_ptr<Buffer> tiles_;
  std::shared_ptr<Buffer> spans_;
  std::shared_ptr<Buffer> places_;
};

}  // namespace streamdsl::detail::vulkan
