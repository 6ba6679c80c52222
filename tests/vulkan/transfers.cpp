// Uploads, downloads, fills and copies.
#include <algorithm>
#include <cstring>

#include "vulkan/spy.hpp"

using namespace vulkan_test;

namespace {

using Bytes = std::vector<unsigned char>;

constexpr std::uint64_t chunk = runtime_tuning::staging_chunk_bytes;
constexpr std::uint64_t ring = chunk * runtime_tuning::staging_chunks;

Bytes random_bytes(std::uint64_t count, std::uint32_t seed) {
  const Words words = random_words(count / 4 + 1, seed);
  const auto* const first = reinterpret_cast<const unsigned char*>(words.data());
  return {first, first + count};
}

Bytes bytes_of(Rig& rig, const Buffer& buffer, std::uint64_t offset, std::uint64_t count) {
  Bytes bytes(count);
  rig.download(buffer, offset, bytes.data(), count);
  return bytes;
}

}  // namespace

TEST_CASE("A transfer of any size and alignment moves its own bytes and no others", "[vulkan]") {
  const auto rig = make_rig();
  constexpr std::uint64_t in_line = runtime_tuning::inline_upload_bytes;
  const std::uint64_t sizes[] = {0, 1, 3, 4, in_line, in_line + 4, mebibyte + 1, chunk, chunk + 1, ring + chunk + 5};
  for (const std::uint64_t size : sizes) {
    const Bytes data = random_bytes(size, 1);
    for (const std::uint64_t offset : {0u, 3u, 4u}) {
      CAPTURE(size, offset);
      const auto buffer = rig->allocate(offset + size + 5);
      rig->zero(*buffer);
      rig->upload(*buffer, offset, data.data(), size);
      Bytes expected(buffer->bytes());
      std::copy(data.begin(), data.end(), expected.data() + offset);
      CHECK(same(bytes_of(*rig, *buffer, 0, buffer->bytes()), expected));
      CHECK(same(bytes_of(*rig, *buffer, offset, size), data));
    }
  }
}

TEST_CASE("Copies and fills take any size", "[vulkan]") {
  const auto rig = make_rig();
  for (const std::uint64_t size : {0u, 1u, 255u, 256u, 100'001u}) {
    CAPTURE(size);
    const Bytes data = random_bytes(size, 2);
    const auto from = rig->allocate(size);
    const auto to = rig->allocate(size);
    rig->upload(*from, 0, data.data(), size);
    rig->copy(*to, *from);
    rig->zero(*from);
    CHECK(same(bytes_of(*rig, *to, 0, size), data));
    CHECK(same(bytes_of(*rig, *from, 0, size), Bytes(size)));
  }
}

TEST_CASE("An upload just after a launch neither waits for it nor disturbs it", "[vulkan]") {
  const auto rig = make_spied_rig();
  const auto count = GENERATE(as<std::size_t>{}, 4, 100'000);
  spy.looks_busy = true;  // A wait would never end.
  const auto input = rig->buffer_of(Words(count, 1));
  const auto output = rig->allocate(4 * count);
  rig->add(*output, *input, 10, true);
  rig->upload(*input, 0, Words(count, 2).data(), 4 * count);
  spy.looks_busy = false;
  CHECK(same(rig->words_of(*output), Words(count, 11)));
  CHECK(same(rig->words_of(*input), Words(count, 2)));
}

TEST_CASE("Many uploads go round the staging ring without overwriting one another", "[vulkan]") {
  const auto rig = make_rig();
  constexpr std::uint64_t piece = 300'001;
  const Bytes data = random_bytes(piece * (2 * ring / piece), 3);
  const auto buffer = rig->allocate(data.size());
  for (std::uint64_t offset = 0; offset < data.size(); offset += piece) {
    rig->upload(*buffer, offset, data.data() + offset, piece);
  }
  CHECK(same(bytes_of(*rig, *buffer, 0, data.size()), data));
}
