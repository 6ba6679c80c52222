// Chains of broadcasts, views, shifts, takes and concatenations with random arguments, against a model on the host.
#include "expr/array_model.hpp"

namespace {

// A chain is one kernel whatever the dice show, so seeds cost little.
void check_chain(const auto& chain, unsigned seeds = 200) {
  for (unsigned seed = 0; seed < seeds; ++seed) {
    CAPTURE(seed);
    support::arrays::Dice dice(seed);
    REQUIRE(agrees(chain(dice)));
  }
}

}  // namespace

TEST_CASE("random views pass through broadcast operands", "[arrays]") {
  check_chain([](auto& dice) {
    const auto sum = dice.template plus_view<1>(dice.plus_indices(dice.template view<2>(dice.shape(2))));
    return dice.viewed(dice.sliced(sum));
  });
}

TEST_CASE("random shifts agree with the model, also where they are broadcast", "[arrays]") {
  check_chain([](auto& dice) { return dice.plus_indices(dice.shifted(dice.template view<2>(dice.shape(2)))); });
  check_chain([](auto& dice) {
    return dice.plus_indices(dice.shifted(dice.template plus_view<1>(dice.template view<2>(dice.shape(2)))));
  });
}

TEST_CASE("random takes and concatenations agree with the model, also where they are broadcast", "[arrays]") {
  check_chain([](auto& dice) {
    return dice.plus_indices(dice.concatenated(dice.taken(dice.template view<2>(dice.shape(2)))));
  });
}

TEST_CASE("the nodes that move elements nest in each other", "[arrays]") {
  check_chain([](auto& dice) {
    const auto moved = dice.shifted(dice.template reshaped<3>(dice.concatenated(dice.template view<2>(dice.shape(2)))));
    return dice.viewed(dice.taken(moved));
  });
}

TEST_CASE("a reduction along an axis reads moved elements, and is moved itself", "[arrays]") {
  check_chain(
      [](auto& dice) {
        const auto sums = dice.summed(dice.concatenated(dice.template view<2>(dice.shape(2))));
        return dice.shifted(dice.viewed(dice.template plus_view<1>(sums)));
      },
      12);  // Few, since a reduction's shader depends on its axis and its length.
}

TEST_CASE("a gather clamps at the edges of each node", "[arrays]") {
  check_chain([](auto& dice) {
    const auto line = dice.template reshaped<1>(dice.template plus_view<2>(dice.template view<3>(dice.shape(3))));
    return dice.gathered(dice.concatenated(dice.shifted(dice.viewed(dice.template reshaped<2>(line)))));
  });
}
