// A table whose columns come in groups, and its two renderings.
#pragma once

#include <cstddef>
#include <string>
#include <vector>

namespace bench {

using Cells = std::vector<std::string>;

struct Table {
  struct Group {
    std::string title;
    Cells columns;
  };

  /// A heading has one cell for each group. Any other row has one for each column.
  struct Row {
    Cells cells;
    bool is_heading = false;
  };

  std::string title;
  std::vector<Group> groups{};
  std::vector<Row> rows{};
  std::vector<std::string> legend{};
};

std::string as_text(const Table& table);
std::string as_html(const Table& table);

}  // namespace bench
