// Dispatches: their arguments, barriers, batches and results.
#include <thread>

#include "vulkan/spy.hpp"

using namespace vulkan_test;

namespace {

constexpr VkPipelineStageFlags compute = VK_PIPELINE_STAGE_COMPUTE_SHADER_BIT;
constexpr VkPipelineStageFlags transfer = VK_PIPELINE_STAGE_TRANSFER_BIT;
constexpr VkPipelineStageFlags host = VK_PIPELINE_STAGE_HOST_BIT;
using Barriers = std::vector<StagePair>;

const std::string spilled_shader = prelude + R"(
layout(buffer_reference, std430) buffer Arguments { Words to; uint last; uint at[]; };
layout(push_constant) uniform Pushed { Arguments arguments; };
void main() {
  if (gl_GlobalInvocationID.x == 0) { arguments.to.at[0] = arguments.at[arguments.last]; }
})";

// Stores `value` by way of the last of `words` words of arguments.
void store_through_spill(Rig& rig, std::uint64_t to, std::uint32_t value, std::uint32_t words) {
  Words arguments(words);
  arguments[0] = static_cast<std::uint32_t>(to);
  arguments[1] = static_cast<std::uint32_t>(to >> 32);
  arguments[2] = words - 4;
  arguments.back() = value;
  const Access accesses[] = {{to, to + 4, true}};
  rig.dispatch({&rig.add_pipeline(1, {spilled_shader}), std::as_bytes(std::span(arguments)), 1, accesses, false});
}

// Leaves one batch in flight for good, so that the runtime submits only when it must.
std::shared_ptr<Rig> make_busy_rig() {
  auto rig = make_spied_rig();
  spy.looks_busy = true;
  rig->flush();
  spy.barriers.clear();
  spy.submissions = 0;
  return rig;
}

}  // namespace

TEST_CASE("Only a real hazard gets a barrier, and it names only the stages involved", "[vulkan]") {
  const auto rig = make_busy_rig();
  const auto a = rig->allocate(64);
  const auto b = rig->allocate(64);
  rig->zero(*a);
  rig->add(b->address(), a->address(), 8, 1);
  rig->add(b->address() + 32, a->address(), 8, 2);
  CHECK(spy.barriers == Barriers{{transfer, compute}});
  spy.barriers.clear();
  rig->add(*a, *b, 10);
  CHECK(spy.barriers == Barriers{{compute, compute}});
  spy.barriers.clear();
  spy.looks_busy = false;
  CHECK(rig->words_of(*a) == Words{11, 11, 11, 11, 11, 11, 11, 11, 12, 12, 12, 12, 12, 12, 12, 12});
  CHECK(spy.barriers.at(0) == StagePair{compute | transfer, transfer});
  CHECK(spy.barriers.at(1) == StagePair{transfer, host});
}

TEST_CASE("Freed memory is reused at once, behind a barrier", "[vulkan]") {
  const auto rig = make_busy_rig();
  const auto output = rig->allocate(4);
  auto input = rig->buffer_of({5});
  const std::uint64_t address = input->address();
  rig->add(*output, *input, 1);
  input.reset();
  spy.barriers.clear();
  input = rig->buffer_of({9});
  CHECK(input->address() == address);
  CHECK(spy.barriers == Barriers{{compute | transfer, transfer}});
  spy.looks_busy = false;
  CHECK(rig->words_of(*output) == Words{6});
}

TEST_CASE("A busy device gets whole batches, and heavy work at once", "[vulkan]") {
  const auto rig = make_busy_rig();
  const auto value = rig->buffer_of({0});
  for (std::uint32_t i = 0; i < 2 * runtime_tuning::batch_commands; ++i) {
    rig->add(*value, *value, 1);
  }
  CHECK(spy.submissions == 2);
  rig->add(*value, *value, 1, true);
  CHECK(spy.submissions == 3);
  CHECK_FALSE(rig->ready(rig->flush()));
  spy.looks_busy = false;
  CHECK(rig->words_of(*value) == Words{2 * runtime_tuning::batch_commands + 1});
}

TEST_CASE("An idle device gets work at once, unless a result is about to be read", "[vulkan]") {
  const auto rig = make_spied_rig();
  const auto value = rig->buffer_of({0});
  rig->finish();
  spy.submissions = 0;
  rig->add(*value, *value, 1);
  CHECK(spy.submissions == 1);
  rig->finish();
  CHECK(rig->ready(rig->flush()));

  Readback result(*rig, 4);
  rig->add(*value, *value, 1);
  rig->add(result.address(), value->address(), 1, 1);
  std::uint32_t word = 0;
  result.read(&word);
  CHECK(word == 3);
  CHECK(spy.submissions == 2);
  CHECK(spy.barriers.back() == StagePair{compute, host});
}

TEST_CASE("Arguments too long to push reach their own dispatch", "[vulkan]") {
  const auto rig = make_rig();
  const Words lengths{rig->target().push_constant_bytes / 4 + 1, 100, 100, 100, 20'000};
  const auto output = rig->allocate(4 * lengths.size());
  for (std::uint32_t i = 0; i < lengths.size(); ++i) {
    store_through_spill(*rig, output->address() + std::uint64_t{4} * i, 10 + i, lengths[i]);
  }
  CHECK(rig->words_of(*output) == Words{10, 11, 12, 13, 14});
}

TEST_CASE("The page of zeros reads as zeros, into the largest readback", "[vulkan]") {
  const auto rig = make_rig();
  Readback result(*rig, 4096);
  rig->add(result.address(), rig->zero_address(), 1024, 7);
  Words words(1024);
  result.read(words.data());
  CHECK(same(words, Words(1024, 7)));
}

TEST_CASE("Eight threads share a runtime, and compile its kernel once", "[vulkan]") {
  const auto rig = make_rig();
  CHECK(rig->find_pipeline(0) == nullptr);
  std::vector<Words> results(8);
  std::vector<std::thread> threads;
  for (std::uint32_t id = 0; id < results.size(); ++id) {
    threads.emplace_back([&, id] {
      Words words(2000, id);
      for (int round = 0; round < 20; ++round) {
        const auto buffer = rig->buffer_of(words);
        Readback first(*rig, 4);
        rig->add(*buffer, *buffer, 1);
        rig->add(first.address(), buffer->address(), 1, 0);
        words = rig->words_of(*buffer);
        first.read(words.data());
      }
      results[id] = words;
    });
  }
  for (std::uint32_t id = 0; id < results.size(); ++id) {
    threads[id].join();
    CHECK(same(results[id], Words(2000, id + 20)));
  }
  CHECK(rig->find_pipeline(0) != nullptr);
  CHECK(rig->compile_count() == 1);
}

TEST_CASE("A shader that does not compile is an internal error, with the log and the source", "[vulkan]") {
  const auto rig = make_rig();
  const std::string source = prelude + "void main() { missing = 1; }";
  CHECK(error_of([&] { rig->add_pipeline(5, {source}); }) == ErrorCode::internal);
  CHECK_THROWS_WITH(rig->add_pipeline(5, {source}), ContainsSubstring("undeclared") && ContainsSubstring(source));
  CHECK(rig->find_pipeline(5) == nullptr);
}

TEST_CASE("Tests can lower the limits to Vulkan's minimums", "[vulkan]") {
  const auto rig = make_rig({.minimum_limits = true});
  CHECK(rig->target().push_constant_bytes == 128);
  CHECK(rig->target().shared_bytes == 16384);
  CHECK(rig->target().group_size == 128);
  CHECK(rig->target().group_count == 65535);
  CHECK(rig->target().narrow_span == 1024);
  CHECK_FALSE(rig->target().buffer_float32_add);
}
