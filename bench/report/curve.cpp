// Interpolates curves.
#include "report/curve.hpp"

#include <algorithm>
#include <cmath>
#include <iterator>
#include <vector>

namespace bench {
namespace {

struct Lead {
  double size;
  double log_speedup;
};

std::vector<Lead> leads_of(const Curve& holder, const Curve& challenger) {
  std::vector<Lead> leads;
  for (const auto& [size, seconds] : challenger) {
    if (holder.contains(size)) {
      leads.push_back({size, std::log(holder.at(size) / seconds)});
    }
  }
  return leads;
}

// Where the two lines meet on a plot with logarithmic axes.
double size_of_tie(const Lead& behind, const Lead& ahead) {
  const double fraction = behind.log_speedup / (behind.log_speedup - ahead.log_speedup);
  return behind.size * std::pow(ahead.size / behind.size, fraction);
}

}  // namespace

double seconds_at(const Curve& curve, double size) {
  const auto above = curve.lower_bound(size);
  if (above == curve.begin()) {
    return size > 0 ? above->second : 0;
  }
  const auto below = std::prev(above);
  if (above == curve.end()) {
    return below->second * size / below->first;
  }
  return std::lerp(below->second, above->second, (size - below->first) / (above->first - below->first));
}

std::optional<Crossover> find_crossover(const Curve& holder, const Curve& challenger) {
  const std::vector<Lead> leads = leads_of(holder, challenger);
  if (leads.size() < 2) {
    return std::nullopt;
  }
  const auto last_loss = std::find_if(leads.rbegin(), leads.rend(), [](Lead lead) { return lead.log_speedup <= 0; });
  if (last_loss == leads.rend()) {
    return Crossover{Crossover::Kind::always, leads.front().size};
  }
  if (last_loss == leads.rbegin()) {
    return Crossover{Crossover::Kind::never, leads.back().size};
  }
  return Crossover{Crossover::Kind::between, size_of_tie(*last_loss, *std::prev(last_loss))};
}

}  // namespace bench
