// Lays a table out, in columns of characters or in HTML.
#include "report/table.hpp"

#include <algorithm>

#include "report/format.hpp"

namespace bench {
namespace {

constexpr std::size_t column_gap = 2;

std::vector<Table::Row> header_of(const Table& table) {
  Table::Row titles{.cells = {}, .is_heading = true};
  Table::Row columns;
  for (const Table::Group& group : table.groups) {
    titles.cells.push_back(group.title);
    columns.cells.insert(columns.cells.end(), group.columns.begin(), group.columns.end());
  }
  const bool has_titles = !titles.cells.back().empty();
  return has_titles ? std::vector{titles, columns} : std::vector{columns};
}

class TextLayout {
 public:
  explicit TextLayout(const Table& table) {
    for (const Table::Group& group : table.groups) {
      group_starts_.push_back(group_starts_.back() + group.columns.size());
    }
    widths_.resize(group_starts_.back());
    std::vector<Table::Row> rows = header_of(table);
    rows.insert(rows.end(), table.rows.begin(), table.rows.end());
    // A heading widens its group only if the columns, at their widest, are still too narrow for it.
    std::partition(rows.begin(), rows.end(), [](const Table::Row& row) { return !row.is_heading; });
    for (const Table::Row& row : rows) {
      make_room_for(row);
    }
  }

  [[nodiscard]] std::string line(const Table::Row& row) const {
    std::string text;
    for (std::size_t group = 0; group + 1 < group_starts_.size(); ++group) {
      std::string part = row.is_heading ? row.cells[group] : joined(row.cells, group);
      part.resize(width_of(group), ' ');
      text += (group == 0 ? "" : " | ") + part;
    }
    return text.substr(0, text.find_last_not_of(' ') + 1) + "\n";
  }

 private:
  void make_room_for(const Table::Row& row) {
    for (std::size_t i = 0; i < row.cells.size(); ++i) {
      const std::size_t needed = row.cells[i].size();
      if (row.is_heading) {
        widths_[group_starts_[i]] += needed - std::min(needed, width_of(i));
      } else {
        widths_[i] = std::max(widths_[i], needed);
      }
    }
  }

  [[nodiscard]] std::size_t width_of(std::size_t group) const { return joined(Cells(widths_.size()), group).size(); }

  [[nodiscard]] std::string joined(const Cells& cells, std::size_t group) const {
    std::string text;
    for (std::size_t column = group_starts_[group]; column < group_starts_[group + 1]; ++column) {
      const std::string padding(widths_[column] - cells[column].size(), ' ');
      text += std::string(column_gap, ' ') + (column == 0 ? cells[column] + padding : padding + cells[column]);
    }
    return text.substr(column_gap);
  }

  std::vector<std::size_t> group_starts_{0};
  std::vector<std::size_t> widths_;
};

std::string html_cell(const std::string& text, std::size_t span, bool starts_group) {
  const bool is_bad = text.ends_with("MISSED") || text == "FAILED";
  const std::string content = is_bad ? "<mark>" + escaped(text) + "</mark>" : escaped(text);
  const std::string span_attribute = span > 1 ? " colspan='" + std::to_string(span) + "'" : "";
  return "<td" + span_attribute + (starts_group ? " class='first'>" : ">") + content + "</td>";
}

std::string html_rows(const Table& table, const std::vector<Table::Row>& rows) {
  std::string html;
  for (const Table::Row& row : rows) {
    html += row.is_heading ? "<tr class='heading'>" : "<tr>";
    auto cell = row.cells.begin();
    for (const Table::Group& group : table.groups) {
      const std::size_t span = row.is_heading ? group.columns.size() : 1;
      for (std::size_t column = 0; column < group.columns.size(); column += span) {
        html += html_cell(*cell++, span, column == 0);
      }
    }
    html += "</tr>\n";
  }
  return html;
}

}  // namespace

std::string as_text(const Table& table) {
  const TextLayout layout(table);
  std::string text = table.title + "\n";
  for (const std::string& sentence : table.legend) {
    text += "  " + sentence + "\n";
  }
  text += "\n";
  for (const Table::Row& row : header_of(table)) {
    text += layout.line(row);
  }
  for (const Table::Row& row : table.rows) {
    text += layout.line(row);
  }
  return text;
}

std::string as_html(const Table& table) {
  std::string html = "<h2>" + escaped(table.title) + "</h2>\n<ul>\n";
  for (const std::string& sentence : table.legend) {
    html += "<li>" + escaped(sentence) + "</li>\n";
  }
  return html + "</ul>\n<table>\n<thead>\n" + html_rows(table, header_of(table)) + "</thead>\n<tbody>\n" +
         html_rows(table, table.rows) + "</tbody>\n</table>\n";
}

}  // namespace bench
