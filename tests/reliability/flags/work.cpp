// One build of the work, which the macro WORK names.
#include "work.hpp"

namespace {

constexpr auto add_carefully = sd::kernel([](sd::Instance it, sd::Gather<float> terms, sd::Out<float> total) {
  const auto kahan_sum = [&](auto first) {
    auto sum = it.var(0.f);
    auto lost = it.var(0.f);
    for (auto i : it.range(terms.extent(0))) {
      const auto term = terms(sd::max(i, first)) - lost;
      const auto next = sum + term;
      lost = next - sum - term;
      sum = next;
    }
    return sum + 0.f;
  };
  total = sd::select(it.index(0) == 0, kahan_sum(0), kahan_sum(it.index(0) - 1));
});

// The headers must leave the rest of the file as the user asked.
bool keeps_its_own_flags([[maybe_unused]] float value) {
#ifdef __FAST_MATH__
  return __builtin_constant_p(value - value) != 0;
#else
  return true;
#endif
}

}  // namespace

void WORK(const Inputs& inputs, Results& results) {
  operate(inputs.left, inputs.right, results.table);
  add_carefully(inputs.terms, results.kahan_sums);
  results.sorted = inputs.keys;
  sd::sort(results.sorted);
  sd::inclusive_scan(results.running_least, inputs.keys, 100, Lesser{});
  results.least_at = sd::argmin(inputs.keys);
  for (const float value : inputs.left.to_vector()) {
    results.host_exponentials.push_back(sd::exp(value));
  }
  results.keeps_its_own_flags = keeps_its_own_flags(results.host_exponentials.back());
}
