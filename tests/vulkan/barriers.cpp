// Random programs on streams, whose commands must have a barrier between every two that conflict.
#include <algorithm>
#include <array>
#include <cstddef>
#include <cstdint>
#include <random>
#include <utility>
#include <vector>

#include <streamdsl/streamdsl.hpp>

#include "vulkan/command_log.hpp"
#include "vulkan/patched_device.hpp"

namespace sd = streamdsl;
using namespace vulkan_test;

namespace {

// A row fits in a command buffer, and a whole table must be staged.
constexpr int rows = 16;
constexpr int columns = 80;
using Table = sd::Stream<int, 2>;

constexpr auto add_corner = sd::kernel(
    [](sd::Gather<int, 2> from, sd::InOut<int, 2> to) { to += from(from.extent(0) - 1, from.extent(1) - 1); });

class RandomProgram {
 public:
  RandomProgram(const sd::Device& device, std::uint32_t seed) : device_(device), random_(seed) {
    for (Table& table : tables_) {
      table = Table(sd::Shape{rows, columns}, device_);
    }
  }

  void step() {
    const int choice = below(40);
    if (choice == 0) {
      record_graph();
    } else if (choice == 1) {
      static_cast<void>(any_of(tables_).row(below(rows)).to_vector());
    } else if (choice == 2) {
      device_.flush();
    } else if (choice < 6) {
      any_of(graphs_).run();
    } else {
      recordable_step();
    }
  }

 private:
  struct Box {
    int top, left, height, width;
  };

  int below(int limit) { return static_cast<int>(random_() % static_cast<unsigned>(limit)); }

  template <class T, std::size_t Count>
  T& any_of(std::array<T, Count>& choices) {
    return choices.at(random_() % Count);
  }

  Table& any_table_but(const Table& taken) {
    Table& table = any_of(tables_);
    return &table == &taken ? any_table_but(taken) : table;
  }

  Box any_box(int height, int width) { return {below(rows - height + 1), below(columns - width + 1), height, width}; }

  // Tells the log of each row of the box.
  static sd::View<int, 2> touch(Table& table, const Box& box, bool writes) {
    for (int row = box.top; row < box.top + box.height; ++row) {
      const auto first = static_cast<std::uint64_t>(row) * columns + static_cast<std::uint64_t>(box.left);
      command_log.next_dispatch.push_back({window_of(table).buffer->address() + sizeof(int) * first,
                                           sizeof(int) * static_cast<std::uint64_t>(box.width), writes});
    }
    return table.domain({box.top, box.left}, {box.top + box.height, box.left + box.width});
  }

  void recordable_step() {
    Table& to = any_of(tables_);
    Table& from = any_table_but(to);
    const Box box = any_box(1 + below(4), 1 + below(columns));
    command_log.next_dispatch.clear();
    switch (below(12)) {
      case 0:
        to = from;
        break;
      case 1:
        to.upload(std::vector(to.size(), 1));
        break;
      case 2:
        to.row(box.top).upload(std::vector(columns, 2));
        break;
      case 3:
        to = Table(to.shape(), device_);  // It takes the memory that was freed last.
        break;
      case 4:
      case 5:
        touch(to, box, true).fill(3);
        break;
      case 6:
      case 7:
        add_corner(touch(from, any_box(2, 3), false), touch(to, box, true));
        break;
      default:
        touch(to, box, true) = touch(from, any_box(box.height, box.width), false) + 1;
    }
  }

  void record_graph() {
    const sd::Graph graph = sd::record(device_, [&] {
      for (int steps = 1 + below(5); steps != 0; --steps) {
        recordable_step();
      }
    });
    any_of(graphs_) = graph;
  }

  sd::Device device_;
  std::mt19937 random_;
  std::array<Table, 5> tables_;
  std::array<sd::Graph, 3> graphs_;
};

VkAccessFlags access_of(const LoggedCommand& command, const Touch& touch) {
  if (command.stage == VK_PIPELINE_STAGE_TRANSFER_BIT) {
    return touch.writes ? VK_ACCESS_TRANSFER_WRITE_BIT : VK_ACCESS_TRANSFER_READ_BIT;
  }
  return touch.writes ? VK_ACCESS_SHADER_WRITE_BIT : VK_ACCESS_SHADER_READ_BIT;
}

bool conflict(const Touch& a, const Touch& b) {
  return (a.writes || b.writes) && a.address < b.address + b.bytes && b.address < a.address + a.bytes;
}

// Vulkan's rule: a write after a read needs only the order of the stages, and anything after a write needs the
// accesses.
bool separates(const LoggedCommand& barrier, const LoggedCommand& earlier, const Touch& first,
               const LoggedCommand& later, const Touch& second) {
  const bool orders = (barrier.waits_for & earlier.stage) != 0 && (barrier.stage & later.stage) != 0;
  const bool publishes =
      (barrier.flushes & access_of(earlier, first)) != 0 && (barrier.refreshes & access_of(later, second)) != 0;
  return orders && (publishes || !first.writes);
}

struct Tally {
  int conflicts = 0;
  int races = 0;
};

void judge_pair(const LoggedCommand* earlier, const LoggedCommand* later, Tally& tally) {
  for (const Touch& first : earlier->touches) {
    for (const Touch& second : later->touches) {
      if (conflict(first, second)) {
        ++tally.conflicts;
        tally.races += std::none_of(earlier, later, [&](const LoggedCommand& between) {
          return separates(between, *earlier, first, *later, second);
        });
      }
    }
  }
}

// Looks at every two commands, unless the host saw the first finish before it submitted the second.
Tally judge(const std::vector<LoggedCommand>& log) {
  Tally tally;
  for (std::size_t later = 0; later < log.size(); ++later) {
    for (std::size_t earlier = later; earlier > 0 && log[earlier - 1].batch > log[later].finished_batches; --earlier) {
      judge_pair(&log[earlier - 1], &log[later], tally);
    }
  }
  return tally;
}

}  // namespace

TEST_CASE("A barrier stands between every two commands of a random program that conflict", "[vulkan][hazards]") {
  const sd::Device device = patched_device(install_command_log);
  backend_of(device).checking = false;
  for (std::uint32_t seed = 0; seed < 20; ++seed) {
    CAPTURE(seed);
    RandomProgram program(device, seed);
    for (int step = 0; step < 300; ++step) {
      program.step();
    }
    device.finish();
    std::vector log = std::exchange(command_log.submitted, {});
    const Tally tally = judge(log);
    REQUIRE(tally.races == 0);
    CHECK(tally.conflicts > 500);

    // The judge does notice barriers that wait for too little.
    for (LoggedCommand& command : log) {
      command.waits_for &= seed % 2 == 0 ? VK_PIPELINE_STAGE_TRANSFER_BIT : VK_PIPELINE_STAGE_COMPUTE_SHADER_BIT;
    }
    CHECK(judge(log).races > 0);
  }
}
