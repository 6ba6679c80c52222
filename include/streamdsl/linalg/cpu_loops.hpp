// The loops that multiply a block of matrices, in vectors.
#pragma once

#include "streamdsl/linalg/cpu_blocks.hpp"
#include "streamdsl/native/memory.hpp"

namespace streamdsl::detail::cpu {
inline namespace STREAMDSL_DETAIL_ISA {
STREAMDSL_DETAIL_BEGIN_NATIVE

template <Factor T>
class Multiplier {
  using Part = typename Total<T>::Part;
  using Real = typename Total<T>::Real;
  using Vector = Native<Real>;
  static constexpr std::int64_t parts = Total<T>::count;
  static constexpr std::int64_t size = sizeof(T);
  static constexpr std::int64_t width = vector_bytes / sizeof(Real);
  static constexpr std::int64_t rows = tuning::tile_rows;
  static constexpr std::int64_t vectors = vector_bytes == 64 ? 4 : 2;  // Across a tile, which fills the registers.
  static constexpr std::int64_t columns = vectors * width;
  static constexpr std::int64_t slab = tuning::slab_bytes / sizeof(Real);
  static constexpr std::int64_t a_pitch = slab + width;

 public:
  static constexpr std::int64_t tile_columns = columns / parts;

  // Complex matrices multiply as real ones of twice the depth, in which b has twice the columns.
  static void by_tiles(const Block& block) {
    auto* const right = reinterpret_cast<Real*>(block.scratch);
    Real* const left = right + tuning::block_columns * slab;
    const Lines a = block.a;
    const std::int64_t pitch = block.pitch * parts;
    for (std::int64_t k = 0; k < block.depth; k += slab / parts) {
      const std::int64_t depth = least(slab / parts, block.depth - k);
      pack_right(right, block.b, k, depth);
      for (std::int64_t row = 0; row < a.count; row += rows) {
        // Rows past the last repeat it.
        for (std::int64_t line = 0; line < rows; ++line) {
          copy_line(left + line * a_pitch, a.first + least(row + line, a.count - 1) * a.outer + k * a.inner, a.inner,
                    depth);
        }
        for (std::int64_t column = 0; column < block.b.count * parts; column += columns) {
          if (const std::int64_t next = row + rows + column / columns; a.inner == size && next < row + 2 * rows) {
            prefetch(a.first, next * a.outer + k * size, depth * size);
          }
          multiply_tile(reinterpret_cast<Real*>(block.sums) + row * pitch + column, pitch, left,
                        right + column * depth * parts, depth * parts, k != 0);
        }
      }
    }
  }

  static void by_vector(const Block& block) {
    if (parts == 1 && block.a.inner == size && block.depth >= width) {
      add_along_rows(block);
    } else if (parts == 1 && block.a.outer == size && block.a.count >= width) {
      add_down_columns(block);
    } else {
      multiply_plainly<T>(block);
    }
  }

 private:
  STREAMDSL_DETAIL_INLINE static Vector multiply_add(Vector a, Vector b, Vector c) {
    if constexpr (std::floating_point<Real>) {
      return compute_register<Op::mad, Real>(a, b, c);
    } else {
      return a * b + c;
    }
  }

  STREAMDSL_DETAIL_INLINE static Vector load_vector(const std::byte* from) {
    if constexpr (sizeof(Part) == sizeof(Real)) {
      return load<Vector>(from);
    } else {
      return __builtin_bit_cast(Vector, convert<ProductOf<Part>, Part>(load_pack<Part, sizeof(Part)>(from)));
    }
  }

  STREAMDSL_DETAIL_INLINE static Vector held(const Real* from) {
    return load<Vector>(reinterpret_cast<const std::byte*>(from));
  }
  STREAMDSL_DETAIL_INLINE static void hold(Real* to, Vector value) { store(reinterpret_cast<std::byte*>(to), value); }

  STREAMDSL_DETAIL_INLINE static void prefetch(const std::byte* base, std::int64_t offset, std::int64_t bytes) {
    for (std::int64_t line = 0; line < bytes; line += tuning::cache_line_bytes) {
      __builtin_prefetch(host_pointer<void>(host_address(base) + static_cast<std::uint64_t>(offset + line)), 0, 2);
    }
  }

  [[gnu::noinline]] static void copy_line(Real* to, const std::byte* from, std::int64_t stride, std::int64_t count) {
    std::int64_t item = 0;
    for (; stride == size && item + width / parts <= count; item += width / parts) {
      hold(to + item * parts, load_vector(from + item * size));
    }
    for (; item < count; ++item) {
      for (int part = 0; part < parts; ++part) {
        to[item * parts + part] = Total<T>::part_at(from + item * stride, part);
      }
    }
  }

  // Into panels as wide as a tile. Columns past the last repeat it.
  [[gnu::noinline]] static void pack_right(Real* panels, const Lines b, std::int64_t first, std::int64_t depth) {
    const std::int64_t whole = b.outer == size ? b.count / tile_columns * tile_columns : 0;
    const auto place = [&](std::int64_t k, std::int64_t column) {
      return panels + (column / tile_columns * depth + k) * parts * columns + column % tile_columns * parts;
    };
    for (std::int64_t k = 0; k < depth; ++k) {
      prefetch(b.first, (first + k + 4) * b.inner, whole * size);
      for (std::int64_t column = 0; column < whole; column += width / parts) {
        hold(place(k, column), load_vector(b.first + (first + k) * b.inner + column * size));
      }
    }
    for (std::int64_t column = whole; column < round_up(b.count, tile_columns); ++column) {
      const std::byte* from = b.first + least(column, b.count - 1) * b.outer + first * b.inner;
      for (Real* to = place(0, column); to != place(depth, column); to += parts * columns, from += b.inner) {
        for (int part = 0; part < parts; ++part) {
          to[part] = Total<T>::part_at(from, part);
        }
      }
    }
    if constexpr (parts == 2) {
      // The imaginary part of a meets i times b.
      for (Real* line = panels; line != place(0, round_up(b.count, tile_columns)); line += 2 * columns) {
        for (std::int64_t column = 0; column < columns; column += 2) {
          line[columns + column] = -line[column + 1];
          line[columns + column + 1] = line[column];
        }
      }
    }
  }

  [[gnu::noinline]] static void multiply_tile(Real* sums, std::int64_t pitch, const Real* left, const Real* right,
                                              std::int64_t depth, bool adds) {
    Vector tile[rows * vectors];
#pragma GCC unroll 24
    for (Vector& sum : tile) {
      sum = Vector{};
    }
#pragma GCC unroll 2
    for (const Real* const end = left + depth; left != end; ++left, right += columns) {
#pragma GCC unroll 24
      for (int cell = 0; cell < rows * vectors; ++cell) {
        tile[cell] =
            multiply_add(left[cell / vectors * a_pitch] - Vector{}, held(right + cell % vectors * width), tile[cell]);
      }
    }
#pragma GCC unroll 24
    for (int cell = 0; cell < rows * vectors; ++cell) {
      Real* const to = sums + cell / vectors * pitch + cell % vectors * width;
      hold(to, adds ? held(to) + tile[cell] : tile[cell]);
    }
  }

  // Four rows at a time share each load of the vector.
  [[gnu::noinline]] static void add_along_rows(const Block& block) {
    constexpr std::int64_t stretch = tuning::block_columns * slab / 4;
    const Lines a = block.a;
    auto* const vector = reinterpret_cast<Real*>(block.scratch);
    auto* const sums = reinterpret_cast<Real*>(block.sums);
    for (std::int64_t first = 0; first < block.depth; first += stretch) {
      const std::int64_t depth = least(stretch, block.depth - first);
      copy_line(vector, block.b.first + first * block.b.inner, block.b.inner, depth);
      for (std::int64_t row = 0; row < a.count; row += 4) {
        const auto start_of = [&](int line) {
          return a.first + least(row + line, a.count - 1) * a.outer + first * size;
        };
        const std::byte* const lines[] = {start_of(0), start_of(1), start_of(2), start_of(3)};
        Vector totals[] = {Vector{}, Vector{}, Vector{}, Vector{}};
        for (std::int64_t k = 0; k + width <= depth; k += width) {
#pragma GCC unroll 4
          for (int line = 0; line < 4; ++line) {
            prefetch_beyond(lines[line] + k * size);
            totals[line] = multiply_add(load_vector(lines[line] + k * size), held(vector + k), totals[line]);
          }
        }
        Real spilled[4 * width];
#pragma GCC unroll 4
        for (int line = 0; line < 4; ++line) {
          hold(spilled + line * width, totals[line]);
        }
        for (int line = 0; line < least(4, a.count - row); ++line) {
          Real total = first == 0 ? Real{} : sums[row + line];
          for (int lane = 0; lane < width; ++lane) {
            total += spilled[line * width + lane];
          }
          for (std::int64_t k = depth / width * width; k < depth; ++k) {
            total += Total<T>::part_at(lines[line] + k * size) * vector[k];
          }
          sums[row + line] = total;
        }
      }
    }
  }

  // The last vector may overlap the one before. It has a place of its own, so that all results round alike.
  [[gnu::noinline]] static void add_down_columns(const Block& block) {
    const Lines a = block.a;
    const std::int64_t count = round_up(a.count, width);
    auto* const sums = reinterpret_cast<Real*>(block.scratch);
    __builtin_memset(sums, 0, static_cast<std::size_t>(count) * sizeof(Real));
    const auto add = [&]<int Count>(std::int64_t k) {
      Vector weights[Count];
#pragma GCC unroll 4
      for (int line = 0; line < Count; ++line) {
        weights[line] = Total<T>::part_at(block.b.first + (k + line) * block.b.inner) - Vector{};
      }
      for (std::int64_t row = 0; row < count; row += width) {
        const std::byte* const from = a.first + k * a.inner + least(row, a.count - width) * size;
        Vector sum = held(sums + row);
#pragma GCC unroll 4
        for (int line = 0; line < Count; ++line) {
          sum = multiply_add(load_vector(from + line * a.inner), weights[line], sum);
        }
        hold(sums + row, sum);
      }
    };
    std::int64_t k = 0;
    for (; k + 4 <= block.depth; k += 4) {
      add.template operator()<4>(k);
    }
    for (; k < block.depth; ++k) {
      add.template operator()<1>(k);
    }
    __builtin_memcpy(block.sums, sums, static_cast<std::size_t>(count - width) * sizeof(Real));
    hold(reinterpret_cast<Real*>(block.sums) + a.count - width, held(sums + count - width));
  }
};

STREAMDSL_DETAIL_END_NATIVE

template <Factor T>
DenseLoops dense_loops() {
  return {&multiply_plainly<T>, native_or<&Multiplier<T>::by_tiles, &multiply_plainly<T>>(),
          native_or<&Multiplier<T>::by_vector, &multiply_plainly<T>>(), Multiplier<T>::tile_columns};
}

}  // namespace STREAMDSL_DETAIL_ISA
}  // namespace streamdsl::detail::cpu
