// A runtime with a few hand-written shaders, for tests below the level of streams.
#pragma once

#include <cstdint>
#include <memory>
#include <optional>
#include <random>
#include <span>
#include <string>
#include <vector>

#include "streamdsl/runtime/vulkan/readback.hpp"
#include "support/catch.hpp"

namespace vulkan_test {

using namespace streamdsl::detail::vulkan;
using streamdsl::Error;
using streamdsl::ErrorCode;
using streamdsl::detail::Buffer;
using streamdsl::detail::Ticket;
using Words = std::vector<std::uint32_t>;

inline constexpr std::uint64_t mebibyte = runtime_tuning::mebibyte;

inline const std::string prelude = R"(#version 460
#extension GL_EXT_buffer_reference : require
layout(local_size_x = 64) in;
layout(buffer_reference, buffer_reference_align = 4, std430) buffer Words { uint at[]; };
)";

inline const std::string add_shader = prelude + R"(
layout(push_constant) uniform Arguments { Words to; Words from; uint count; uint addend; };
void main() {
  uint i = gl_GlobalInvocationID.x;
  if (i < count) { to.at[i] = from.at[i] + addend; }
})";

class Rig final : public Runtime {
 public:
  using Runtime::Runtime;

  void start_launch(const streamdsl::detail::Launch&) override {}

  void finish() { wait(flush()); }

  std::shared_ptr<Buffer> buffer_of(const Words& words) {
    auto buffer = allocate(4 * words.size());
    upload(*buffer, 0, words.data(), buffer->bytes());
    return buffer;
  }

  Words words_of(const Buffer& buffer) {
    Words words(buffer.bytes() / 4);
    download(buffer, 0, words.data(), buffer.bytes());
    return words;
  }

  // to[i] = from[i] + addend
  void add(std::uint64_t to, std::uint64_t from, std::uint32_t count, std::uint32_t addend, bool heavy = false) {
    const struct {
      std::uint64_t to, from;
      std::uint32_t count, addend;
    } arguments{to, from, count, addend};
    const std::uint64_t bytes = std::uint64_t{4} * count;
    const Access accesses[] = {{to, to + bytes, true}, {from, from + bytes, false}};
    dispatch(
        {&add_pipeline(0, {add_shader}), std::as_bytes(std::span(&arguments, 1)), (count + 63) / 64, accesses, heavy});
  }

  void add(const Buffer& to, const Buffer& from, std::uint32_t addend, bool heavy = false) {
    add(to.address(), from.address(), static_cast<std::uint32_t>(to.bytes() / 4), addend, heavy);
  }
};

inline std::shared_ptr<Rig> make_rig(Options options = {}) {
  REQUIRE_FALSE(adapters().empty());
  return std::make_shared<Rig>(adapters().front(), options);
}

inline Words random_words(std::uint64_t count, std::uint32_t seed) {
  std::mt19937 random(seed);
  Words words(count);
  for (std::uint32_t& word : words) {
    word = static_cast<std::uint32_t>(random());
  }
  return words;
}

// For long vectors, which Catch2 would print whole.
template <class Range>
bool same(const Range& a, const Range& b) {
  return a == b;
}

template <class Action>
std::optional<ErrorCode> error_of(Action action) {
  try {
    action();
  } catch (const Error& error) {
    return error.code();
  }
  return std::nullopt;
}

}  // namespace vulkan_test
