// What can stand in the way of a derivative. Each is a misuse, and a tape throws the same words.
#pragma once

// clang-format off
#define STREAMDSL_DETAIL_OBSTACLES(ROW)                                                                                \
  ROW(derives_group, "a kernel with a Group, and so with shared arrays, folds or barriers, has no derivative; write "  \
                     "it with gathers, or with reductions along an axis")                                              \
  ROW(derives_atomic, "of the atomics and indivisible updates, only a sum of floats or doubles has a derivative")      \
  ROW(derives_own_writes, "the derivative needs what an atomic returned, or an element of a Scatter that the kernel "  \
                          "may have written; keep it in it.var(...) or it.array(...), or split the kernel")            \
  ROW(derives_bits, "a number that is made from the bits of another has no derivative; give one with "                 \
                    "sd::with_derivative, or use sd::stop_gradient")                                                   \
  ROW(derives_without_rule, "there is no derivative of sd::svd or sd::symmetric_eigen, no second one of lgamma or "    \
                            "tgamma, and none by an argument that sd::with_derivative has no lambda for; give one, "   \
                            "or use sd::stop_gradient")                                                                \
  ROW(derives_effects, "a function given to sd::grad may not print, jump out, use a Group, or write to anything from " \
                       "outside it")                                                                                   \
  ROW(derivative_too_long, "the derivative would have more than 100,000 instructions; split the kernel")
// clang-format on
