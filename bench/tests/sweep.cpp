// The sizes of a sweep.
#include "harness/sweep.hpp"

#include "support/catch.hpp"

namespace {

using bench::SizeChoice;
using Sizes = std::vector<std::size_t>;

const bench::Place cpu{0, "cpu", "", bench::PlaceKind::cpu};
const bench::Place gpu{1, "vulkan:0", "", bench::PlaceKind::gpu};
const std::vector both{cpu, gpu};

constexpr bench::Sweep sweep{.full = {.gpu = 5000, .cpu = 300, .software = 7}, .first = 1, .last = 1024};

}  // namespace

TEST_CASE("a GPU sweeps every size that the CPU does") {
  CHECK(sizes_of(sweep, SizeChoice::sweep, cpu, both) == Sizes{1, 4, 16, 64, 256, 300});
  CHECK(sizes_of(sweep, SizeChoice::sweep, gpu, both) == Sizes{1, 4, 16, 64, 256, 300, 1024, 5000});
}

TEST_CASE("the full and the small sizes are parts of the sweep") {
  CHECK(sizes_of(sweep, SizeChoice::full, gpu, both) == Sizes{5000});
  CHECK(sizes_of(sweep, SizeChoice::small, gpu, both) == Sizes{1, 4, 16, 64});
}

TEST_CASE("a full size below the first step runs alone") {
  CHECK(sizes_of({.full = {.gpu = 9, .cpu = 9, .software = 9}}, SizeChoice::small, cpu, both) == Sizes{9});
}
