// Moves a window's elements to and from the host, and between devices.
#pragma once

#include <vector>

#include "streamdsl/expr/evaluate.hpp"
#include "streamdsl/runtime/cpu/parallel.hpp"

namespace streamdsl::detail {

// <ranges> is left out, since every user file would pay to parse it.
template <class R>
using RangeElement = std::remove_pointer_t<decltype(std::data(std::declval<R&>()))>;

// A stream has data() too, but only on one device.
template <class R>
concept ContiguousRange = !Lazy<R> && requires(R & range) {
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
    window.upload(std::vector<std::uint8_t>(range.begin(), range.end()).data());
  } else {
    window.upload(std::data(range));
  }
}

template <Storable T, HostRange R>
void download_contiguous(const Window& window, R& range) {
  require_elements<R, T>();
  refuse_while_recording("download");
  if constexpr (!ContiguousRange<R>) {
    std::vector<std::uint8_t> bytes(range.size());
    window.download(bytes.data());
    range.assign(bytes.begin(), bytes.end());
  } else {
    static_assert(!std::is_const_v<RangeElement<R>>, "streamdsl: download needs a range that it can write");
    window.download(std::data(range));
  }
}

// Both windows are whole buffers. It is a template so that only files which copy a stream compile the kernel.
template <std::same_as<std::uint32_t> Word = std::uint32_t>
void copy_whole(const Window& to, const Window& from) {
  Backend& backend = *to.backend();
  const auto bytes = static_cast<std::int64_t>(from.bytes());
  if (&backend != from.backend()) {
    refuse_while_recording("to");
    const cpu::Scratch host(bytes);
    from.download(host.data());
    to.upload(host.data());
  } else if (backend.copies_quickly(from.bytes()) || bytes % 4 != 0 || is_taping()) {
    backend.copy(*to.buffer, *from.buffer);
  } else {
    const auto words = [&](const Window& window) {
      return Window{window.buffer, Region::dense(window.region.address, 4, {1, {bytes / 4}})};
    };
    assign<Word, 1>("copy", words(to), StreamLeaf<Word, 1>{{}, words(from)});
  }
}

// A stream's move assignment. It is a template for the same reason.
template <std::same_as<std::uint32_t> Word>
STREAMDSL_DETAIL_COLD void move_whole(Owning<Window>& to, Owning<Window>& from) {
  const Window& target = to.window();
  const Window& source = from.window();
  if (target.buffer && target.backend() == source.backend() && target.region.extents == source.region.extents &&
      to.keeps_storage_against(from)) {
    copy_whole<Word>(target, source);
    from.vacate_for(to);
  } else {
    to.steal(from);
  }
}

}  // namespace streamdsl::detail
