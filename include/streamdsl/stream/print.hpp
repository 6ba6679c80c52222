// Writes a stream, a view or an expression to a standard stream, as NumPy does. The program has included <ostream>.
#pragma once

#include <cstdio>
#include <iosfwd>
#include <string>
#include <vector>

#include "streamdsl/stream/stream.hpp"

namespace streamdsl {
namespace detail {

// The elements that a print shows, as text. They lie in boxes at the corners of the shape.
class Printout {
 public:
  explicit Printout(const Axes& shape) : shape_(shape), shown_(shape), corners_(Axes::filled(shape.rank, 1)) {
    for (int axis = 0; axis < shape.rank; ++axis) {
      if (shape.product() > most_elements && shape[axis] > 2 * edge) {
        shown_[axis] = 2 * edge;
        corners_[axis] = 2;
      }
    }
    texts_.resize(static_cast<std::size_t>(shown_.product()));
  }

  // `fetch(begin, end)` gives the texts of a box.
  template <class Fetch>
  void fill(const Fetch& fetch) {
    for (std::int64_t number = 0; !texts_.empty() && number < corners_.product(); ++number) {
      Axes corner = position_of(number, corners_);
      Axes extents = shown_;
      Axes begin = shape_;
      Axes end = shape_;
      for (int axis = 0; axis < shape_.rank; ++axis) {
        extents[axis] /= corners_[axis];
        begin[axis] = corner[axis] * (shape_[axis] - edge);
        end[axis] = begin[axis] + extents[axis];
        corner[axis] *= edge;
      }
      place(Region::dense(0, 1, shown_).box(corner, extents), fetch(begin, end));
    }
  }

  [[nodiscard]] std::string text() const {
    std::string out = texts_.empty() ? "[]" : "";
    for (std::size_t next = 0; next < texts_.size();) {
      write_axis(out, 0, next);
    }
    return out;
  }

 private:
  static constexpr std::int64_t most_elements = 1000;
  static constexpr std::int64_t edge = 3;
  static constexpr std::size_t line_width = 75;

  void place(const Region& box, const std::vector<std::string>& texts) {
    std::int64_t number = 0;
    for (const std::string& text : texts) {
      texts_[box.address_of(position_of(number++, box.extents))] = text;
      width_ = text.size() > width_ ? text.size() : width_;
    }
  }

  STREAMDSL_DETAIL_COLD void write_axis(std::string& out, int axis, std::size_t& next) const {
    out += '[';
    for (std::int64_t index = 0; index < shown_[axis]; ++index) {
      if (index == edge && corners_[axis] == 2) {
        separate(out, axis, 3);
        out += "...";
      }
      if (index != 0) {
        separate(out, axis, width_);
      }
      if (axis + 1 < shape_.rank) {
        write_axis(out, axis + 1, next);
      } else {
        out.append(width_ - texts_[next].size(), ' ');
        out += texts_[next++];
      }
    }
    out += ']';
  }

  void separate(std::string& out, int axis, std::size_t coming) const {
    const auto rank = static_cast<std::size_t>(shape_.rank);
    const auto depth = static_cast<std::size_t>(axis) + 1;
    const std::size_t column = out.size() - (out.rfind('\n') + 1);
    if (depth == rank && column + 1 + coming + rank <= line_width) {
      out += ' ';
    } else {
      out.append(depth == rank ? 1 : rank - depth, '\n').append(depth, ' ');
    }
  }

  Axes shape_;
  Axes shown_;
  Axes corners_;  // How many there are on each axis.
  std::vector<std::string> texts_;
  std::size_t width_ = 0;
};

inline std::string real_text(const char* format, int precision, double value) {
  std::string text(static_cast<std::size_t>(std::snprintf(nullptr, 0, format, precision, value)), ' ');
  std::snprintf(text.data(), text.size() + 1, format, precision, value);
  return text;
}

template <Storable T>
std::string element_text(const T& element, const char* format, int precision) {
  std::string text;
  for_each_field<T>(element, [&]<class Field>(const Field& field) {
    text += text.empty() ? "" : ", ";
    if constexpr (std::same_as<Field, bool>) {
      text += field ? "true" : "false";
    } else if constexpr (std::integral<Field>) {
      append(text, {field});
    } else {
      text += real_text(format, precision, static_cast<double>(static_cast<Computed<Field>>(field)));
    }
  });
  return field_count<T> == 1 ? text : concat({"(", text, ")"});
}

template <Lazy X, int... Axis>
std::string printed(const X& x, const char* format, int precision, std::integer_sequence<int, Axis...> /*axes*/) {
  refuse_while_recording("operator<<");
  Printout printout(measure("operator<<", to_node(x)));
  printout.fill([&](const Axes& begin, const Axes& end) {
    std::vector<std::string> texts;
    for (const auto& element : x.domain(Index(begin[Axis]...), Index(end[Axis]...)).to_vector()) {
      texts.push_back(element_text<ElementOf<X>>(element, format, precision));
    }
    return texts;
  });
  return printout.text();
}

}  // namespace detail

/// Waits, and writes the elements in nested brackets. Of more than 1000 it fetches only three at each end of each axis.
/// Floats follow the precision of `out`, and `std::fixed` or `std::scientific`.
template <class Char, class Traits, Lazy X>
std::basic_ostream<Char, Traits>& operator<<(std::basic_ostream<Char, Traits>& out, const X& x) {
  static_assert(!detail::Split<X>, "streamdsl: one rank cannot print an mpi::Stream; print its local(), or collect it");
  if constexpr (!detail::Split<X>) {
    using Out = std::basic_ostream<Char, Traits>;
    const auto style = out.flags() & Out::floatfield;
    const char* const format = style == Out::fixed ? "%.*f" : style == Out::scientific ? "%.*e" : "%.*g";
    const auto axes = std::make_integer_sequence<int, detail::rank_of<X>>{};
    out << detail::printed(x, format, static_cast<int>(out.precision()), axes).c_str();
  }
  return out;
}

}  // namespace streamdsl
