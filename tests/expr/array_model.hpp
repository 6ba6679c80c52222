// An array on the host, and random operations that change it together with a lazy expression.
#pragma once

#include <algorithm>
#include <numeric>
#include <random>
#include <vector>

#include "support/streams.hpp"

namespace support::arrays {

using Place = std::vector<std::int64_t>;

struct Model {
  Place shape;
  std::vector<int> values;

  // `f` gives the element at a place.
  static Model from(const Place& shape, const auto& f) {
    Model model{shape, {}};
    const std::int64_t size = std::accumulate(shape.begin(), shape.end(), std::int64_t{1}, std::multiplies<>{});
    for (std::int64_t number = 0; number < size; ++number) {
      Place place = shape;
      std::int64_t rest = number;
      for (std::size_t axis = shape.size(); axis-- > 0; rest /= shape[axis]) {
        place[axis] = rest % shape[axis];
      }
      model.values.push_back(f(place));
    }
    return model;
  }

  // It broadcasts.
  int operator()(const Place& place) const {
    std::int64_t number = 0;
    for (std::size_t axis = 0; axis < shape.size(); ++axis) {
      number = number * shape[axis] + (shape[axis] == 1 ? 0 : place.at(axis + place.size() - shape.size()));
    }
    return at(values, number);
  }
};

template <sd::Lazy X>
struct Twin {
  static constexpr int rank = sd::detail::rank_of<X>;

  X lazy;
  Model model;
};

template <class X>
Twin<X> twin(const X& lazy, const Model& model) {
  return {lazy, model};
}

template <class Braced, int N>
Braced braced(const Place& place) {
  return [&]<std::size_t... Axis>(std::index_sequence<Axis...>) {
    return Braced(place.at(Axis)...);
  }
  (std::make_index_sequence<N>{});
}

template <class X>
Verdict agrees(const Twin<X>& both) {
  if (both.lazy.shape() != braced<sd::Shape<Twin<X>::rank>, Twin<X>::rank>(both.model.shape)) {
    return {"the shapes differ"};
  }
  const auto values = both.lazy.to_vector();
  return same(values, decltype(values)(both.model.values.begin(), both.model.values.end()));
}

// Where an edge leads an index, or -1 for a zero.
inline std::int64_t led_inside(std::int64_t index, std::int64_t extent, sd::Edge edge) {
  const std::int64_t in_two_laps = (index % (2 * extent) + 2 * extent) % (2 * extent);
  switch (edge) {
    case sd::Edge::clamp:
      return std::clamp<std::int64_t>(index, 0, extent - 1);
    case sd::Edge::wrap:
      return in_two_laps % extent;
    case sd::Edge::mirror:
      return std::min(in_two_laps, 2 * extent - 1 - in_two_laps);
    case sd::Edge::zero:
      break;
  }
  return index >= 0 && index < extent ? index : -1;
}

class Dice {
 public:
  explicit Dice(unsigned seed) : engine_(seed) {}

  std::int64_t between(std::int64_t low, std::int64_t high) {
    return low + static_cast<std::int64_t>(engine_() % static_cast<std::uint64_t>(high - low + 1));
  }

  // Often 1, now and then 0, and on the last axis at times longer than a few vectors.
  Place shape(int rank) {
    return tabulate(rank, [&](int axis) {
      const std::int64_t kind = between(0, 29);
      return kind == 0 ? 0 : kind < 6 ? 1 : between(2, axis == rank - 1 && kind > 15 ? 70 : 6);
    });
  }

  // A view whose last axis may have gaps.
  template <int N>
  auto view(const Place& shape) {
    const Model model = Model::from(shape, [&](const Place&) { return static_cast<int>(between(1, 999)); });
    const std::int64_t step = between(0, 3) == 0 ? 2 : 1;
    Place wide = shape;
    wide.back() *= step;
    sd::View<int, N> view = sd::Stream<int, N>(braced<sd::Shape<N>, N>(wide)).strided(-1, step);
    view.upload(model.values);
    return twin(view, model);
  }

  // Adds a view of rank N, some of whose axes are broadcast.
  template <int N>
  auto plus_view(const auto& x) {
    Place own(x.model.shape.end() - N, x.model.shape.end());
    for (std::int64_t& extent : own) {
      extent = between(0, 2) == 0 ? 1 : extent;
    }
    const auto y = view<N>(own);
    return twin(x.lazy + y.lazy, Model::from(x.model.shape, [&](const Place& p) { return x.model(p) + y.model(p); }));
  }

  // Adds indices of one rank more, which stretch the axes of one element.
  template <class X>
  auto plus_indices(const Twin<X>& x) {
    Place whole = x.model.shape;
    whole.insert(whole.begin(), 1);
    for (std::int64_t& extent : whole) {
      extent = extent == 1 ? between(1, 11) : extent;
    }
    const auto [axis, named] = choose_axis(x.rank + 1);
    return twin(x.lazy + sd::indices(braced<sd::Shape<Twin<X>::rank + 1>, Twin<X>::rank + 1>(whole), named),
                Model::from(whole, [&, a = axis](const Place& p) { return x.model(p) + static_cast<int>(p[a]); }));
  }

  // A permutation, a reversal, a step and a box.
  template <class X>
  auto viewed(const Twin<X>& x) {
    constexpr int rank = Twin<X>::rank;
    Place order = tabulate(rank, [](int axis) { return std::int64_t{axis}; });
    for (int axis = 1; axis < rank; ++axis) {
      std::swap(at(order, axis), at(order, between(0, 1) == 0 ? axis : between(0, axis)));
    }
    const Place turned = tabulate(rank, [&](int axis) { return at(x.model.shape, at(order, axis)); });
    const Axis flipped = choose_axis(rank);
    const Axis thinned = choose_axis(rank);
    const std::int64_t step = between(1, 3);
    Place end = turned;
    end[thinned.number] = (end[thinned.number] + step - 1) / step;
    const Place begin = tabulate(rank, [&](int axis) { return between(0, at(end, axis) / 3); });
    const Place shape =
        tabulate(rank, [&](int axis) { return (at(end, axis) -= between(0, at(end, axis) / 3)) - at(begin, axis); });
    const auto index = braced<sd::Index<rank>, rank>;
    return twin(x.lazy.permuted(index(order))
                    .reversed(flipped.name)
                    .strided(thinned.name, step)
                    .domain(index(begin), index(end)),
                Model::from(shape, [&](const Place& p) {
                  Place from = p;
                  for (std::size_t axis = 0; axis < p.size(); ++axis) {
                    const std::int64_t i = (p[axis] + begin[axis]) * (axis == thinned.number ? step : 1);
                    at(from, order[axis]) = axis == flipped.number ? turned[axis] - 1 - i : i;
                  }
                  return x.model(from);
                }));
  }

  // Adds an axis, and drops one that has elements.
  auto sliced(const auto& x) {
    const Axis added = choose_axis(x.rank + 1);
    Place shape = x.model.shape;
    shape.insert(shape.begin() + added.offset(), 1);
    const Axis wished = choose_axis(x.rank + 1);
    const Axis dropped = shape[wished.number] == 0 ? added : wished;
    const std::int64_t index = between(0, shape[dropped.number] - 1);
    shape.erase(shape.begin() + dropped.offset());
    return twin(x.lazy.unsqueezed(added.name).slice(dropped.name, index), Model::from(shape, [&](Place p) {
                  p.insert(p.begin() + dropped.offset(), index);
                  p.erase(p.begin() + added.offset());
                  return x.model(p);
                }));
  }

  template <int N>
  auto reshaped(const auto& x) {
    Place shape(N, 1);
    std::int64_t rest = std::ssize(x.model.values);
    for (std::int64_t factor = 2; factor <= rest; ++factor) {
      for (; rest % factor == 0; rest /= factor) {
        at(shape, between(0, N - 1)) *= factor;
      }
    }
    at(shape, between(0, N - 1)) *= rest;
    return twin(x.lazy.reshaped(braced<sd::Shape<N>, N>(shape)), Model{shape, x.model.values});
  }

  template <class X>
  auto shifted(const Twin<X>& x) {
    const auto edge = static_cast<sd::Edge>(between(0, 3));
    const Place offsets = tabulate(x.rank, [&](int axis) {
      const std::int64_t kind = between(0, edge == sd::Edge::zero ? 20 : 4);
      const std::int64_t reach = kind == 0 ? std::int64_t{1} << 61 : kind == 1 ? 2 * at(x.model.shape, axis) : 1;
      return between(-reach, reach);
    });
    return twin(sd::shifted(x.lazy, braced<sd::Index<Twin<X>::rank>, Twin<X>::rank>(offsets), edge),
                Model::from(x.model.shape, [&](Place p) {
                  for (std::size_t axis = 0; axis < p.size(); ++axis) {
                    p[axis] = led_inside(p[axis] + offsets[axis], x.model.shape[axis], edge);
                  }
                  return std::ranges::min(p) < 0 ? 0 : x.model(p);
                }));
  }

  auto taken(const auto& x) {
    const Axis axis = choose_axis(x.rank);
    const std::int64_t extent = x.model.shape[axis.number];
    const Place picks = tabulate(shape(1)[0], [&](int) { return between(-1, extent); });
    Place whole = x.model.shape;
    whole[axis.number] = std::ssize(picks);
    return twin(sd::take(x.lazy, sd::Stream<std::int64_t>(picks), axis.name), Model::from(whole, [&](Place p) {
                  p[axis.number] = std::min(std::max<std::int64_t>(at(picks, p[axis.number]), 0), extent - 1);
                  return extent == 0 ? 0 : x.model(p);
                }));
  }

  // Puts it between two views, which are often empty.
  template <class X>
  auto concatenated(const Twin<X>& x) {
    const Axis axis = choose_axis(x.rank);
    Place whole = x.model.shape;
    const auto piece = [&] {
      Place own = x.model.shape;
      own[axis.number] = between(0, 1) * between(0, 12);
      whole[axis.number] += own[axis.number];
      return view<Twin<X>::rank>(own);
    };
    const auto before = piece();
    const auto after = piece();
    return twin(sd::concatenate(axis.name, before.lazy, x.lazy, after.lazy), Model::from(whole, [&](Place p) {
                  for (const Model* model : {&before.model, &x.model}) {
                    if (p[axis.number] < model->shape[axis.number]) {
                      return (*model)(p);
                    }
                    p[axis.number] -= model->shape[axis.number];
                  }
                  return after.model(p);
                }));
  }

  auto summed(const auto& x) {
    const Axis axis = choose_axis(x.rank);
    Place shape = x.model.shape;
    shape[axis.number] = 1;
    return twin(sd::sum_along(x.lazy, axis.name), Model::from(shape, [&](Place p) {
                  int total = 0;
                  for (; p[axis.number] < x.model.shape[axis.number]; ++p[axis.number]) {
                    total += x.model(p);
                  }
                  return total;
                }));
  }

  // Reads a matrix at indices on both sides of its edges.
  auto gathered(const auto& x) {
    const Place& extents = x.model.shape;
    const auto picks = [&](std::int64_t extent) {
      return tabulate(19, [&](int) { return static_cast<int>(between(-2, extent + 1)); });
    };
    const std::vector<int> rows = picks(extents[0]);
    const std::vector<int> columns = picks(extents[1]);
    return twin(sd::gather(x.lazy, sd::Stream<int>(rows), sd::Stream<int>(columns)),
                Model::from({19}, [&](const Place& p) {
                  return x.model.values.empty() ? 0
                                                : x.model({led_inside(at(rows, p[0]), extents[0], sd::Edge::clamp),
                                                           led_inside(at(columns, p[0]), extents[1], sd::Edge::clamp)});
                }));
  }

 private:
  struct Axis {
    std::size_t number;
    std::int64_t name;  // It may count from the last.

    [[nodiscard]] std::ptrdiff_t offset() const { return static_cast<std::ptrdiff_t>(number); }
  };

  Axis choose_axis(int rank) {
    const std::int64_t name = between(-rank, rank - 1);
    return {static_cast<std::size_t>((name + rank) % rank), name};
  }

  std::mt19937_64 engine_;
};

}  // namespace support::arrays
