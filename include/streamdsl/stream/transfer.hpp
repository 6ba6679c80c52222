// Moves a window's elements to and from the host, and between devices.
#pragma once

#include <concepts>
#include <cstddef>
#include <cstdint>
#include <memory>
#include <type_traits>
#include <vector>

#include "streamdsl/expr/evaluate.hpp"

namespace streamdsl::detail {

// <ranges> is left out, since every user file would pay to parse it.
template <class R>
using RangeElement = std::remove_pointer_t<decltype(std::data(std::declval<R&>()))>;

template <class R>
concept ContiguousRange = requires(R& range) {
  typename RangeElement<R>;
  { std::size(range) } -> std::integral;
};

// std::vector<bool> is not contiguous, but users will expect it to serve.
template <class R>
concept HostRange = ContiguousRange<R> || std::same_as<std::remove_cvref_t<R>, std::vector<bool>>;

template <class R, class T>
constexpr void require_elements() {
  if constexpr (ContiguousRange<R>) {
    static_assert(is_same_element<std::remove_cv_t<RangeElement<R>>, T>(),
                  "streamdsl: the range's elements must have the stream's element type");
  } else {
    static_assert(std::same_as<bool, T>, "streamdsl: the range's elements must have the stream's element type");
  }
}

inline void check_length(const char* call, const Axes& extents, std::size_t length) {
  if (length != static_cast<std::size_t>(extents.product())) {
    fail(ErrorCode::shape_mismatch, {call, ": the range has ", length, " elements, but the shape ", to_text(extents),
                                     " has ", extents.product(), "; pass a range of that length"});
  }
}

// These take contiguous windows.
template <Storable T, HostRange R>
void upload_contiguous(const Window& window, const R& range) {
  require_elements<const R, T>();
  if constexpr (!ContiguousRange<const R>) {
    const std::vector<std::uint8_t> bytes(range.begin(), range.end());
    upload_contiguous<std::uint8_t>(window, bytes);
  } else if (window.bytes() != 0) {
    window.backend()->upload(*window.buffer, window.byte_offset(), std::data(range), window.bytes());
  }
}

template <Storable T, HostRange R>
void download_contiguous(const Window& window, R& range) {
  require_elements<R, T>();
  refuse_while_recording("download");
  if constexpr (!ContiguousRange<R>) {
    std::vector<std::uint8_t> bytes(range.size());
    download_contiguous<std::uint8_t>(window, bytes);
    range.assign(bytes.begin(), bytes.end());
  } else if (window.bytes() != 0) {
    static_assert(!std::is_const_v<RangeElement<R>>, "streamdsl: download needs a range that it can write");
    window.backend()->download(*window.buffer, window.byte_offset(), std::data(range), window.bytes());
  }
}

// A large copy is a kernel: on an H200, Vulkan's own copy reaches a fifth of the memory's speed.
inline constexpr std::uint64_t kernel_copy_bytes = 1 << 20;

// Both windows are whole buffers. It is a template so that only files which copy a stream compile the kernel.
template <std::same_as<std::uint32_t> Word = std::uint32_t>
void copy_whole(const Window& to, const Window& from) {
  Backend& backend = *to.backend();
  const auto bytes = static_cast<std::int64_t>(from.bytes());
  if (&backend != from.backend()) {
    refuse_while_recording("to");
    const cpu::Scratch host(bytes);
    from.backend()->download(*from.buffer, from.byte_offset(), host.data(), from.bytes());
    backend.upload(*to.buffer, to.byte_offset(), host.data(), from.bytes());
  } else if ((backend.kind() == BackendKind::cpu || from.bytes() < kernel_copy_bytes || bytes % 4 != 0)) {
    backend.copy(*to.buffer, *from.buffer);
  } else {
    const auto words = [&](const Window& window) {
      return Window{window.buffer, Region::dense(window.region.address, 4, {1, {bytes / 4}})};
    };
    Window destination = words(to);
    assign<Word, 1>("copy", destination, StreamLeaf<Word, 1>{{}, words(from)});
  }
}

}  // namespace streamdsl::detail
