// Turns a tracer into a checked, optimised Program with static storage.
#pragma once

#include <cstddef>
#include <cstdint>
#include <utility>

#include "streamdsl/ir/builder.hpp"
#include "streamdsl/ir/check_barriers.hpp"
#include "streamdsl/ir/check_outputs.hpp"
#include "streamdsl/ir/fuse_multiply_add.hpp"
#include "streamdsl/ir/hash.hpp"
#include "streamdsl/ir/prove_indices.hpp"
#include "streamdsl/ir/remove_dead_code.hpp"

namespace streamdsl::detail::ir {

// A type that emits a program.
template <class T>
concept Tracer = requires(Builder& builder) {
  T::trace(builder);
};

// Memory from one constant expression cannot reach the next. So a first capture measures and checks the program,
// and a second copies it into arrays of the right size.
struct Survey {
  Misuse misuse = Misuse::none;
  int least_rank = 1;
  std::size_t size = 0;
  std::size_t resource_count = 0;
  std::size_t word_count = 0;
  std::uint64_t outlines[rehearsal_count] = {};  // What each rehearsal must give, or 0 if it can tell nothing.
};

constexpr Survey take_survey(Builder& builder) {
  const Program program = builder.program();
  if (builder.misuse == Misuse::none && !check_outputs(program)) {
    builder.refuse(Misuse::output_unset);
  }
  if (builder.misuse == Misuse::none && !check_barriers(program)) {
    builder.refuse(Misuse::divergent_barrier);
  }
  Survey survey{builder.misuse, builder.least_rank, static_cast<std::size_t>(builder.code.size),
                static_cast<std::size_t>(builder.resources.size), static_cast<std::size_t>(builder.words.size)};
  for (int number = 0; number < rehearsal_count; ++number) {
    if (rehearsals[number].can_tell(builder.deepest, builder.outermost_count)) {
      survey.outlines[number] = hash_outline(program, rehearsals[number]);
    }
  }
  return survey;
}

template <Tracer T>
inline constexpr Survey survey_of = [] {
  Builder builder;
  T::trace(builder);
  return take_survey(builder);
}();

template <Tracer T, int Number>
inline constexpr std::uint64_t rehearsed_outline = [] {
  Builder builder(rehearsals[Number]);
  T::trace(builder);
  return builder.misuse == Misuse::value_left_scope ? 0 : hash_outline(builder.program(), rehearsals[Number]);
}();

template <Tracer T, int Number = 0>
constexpr Misuse misuse_of() {
  constexpr const Survey& survey = survey_of<T>;
  if constexpr (survey.misuse != Misuse::none || Number == rehearsal_count) {
    return survey.misuse;
  } else if constexpr (survey.outlines[Number] == 0) {
    return misuse_of<T, Number + 1>();
  } else {
    return rehearsed_outline<T, Number> == survey.outlines[Number] ? misuse_of<T, Number + 1>()
                                                                   : Misuse::host_state_changed;
  }
}

// Naming this raises the compile error for any misuse.
template <Tracer T>
inline constexpr bool is_valid = report<misuse_of<T>()>();

constexpr void optimise(Builder& builder) {
  fuse_multiply_add(builder.code);
  remove_dead_code(builder.code);
  prove_indices(builder.program(), builder.code.data);
}

// Each array has a spare entry, since none may be empty.
template <std::size_t Size, std::size_t ResourceCount, std::size_t WordCount>
struct Storage {
  Instruction code[Size + 1] = {};
  Resource resources[ResourceCount + 1] = {};
  std::uint64_t words[WordCount + 1] = {};
  Program program;  // With no pointers yet.

  constexpr explicit Storage(const Builder& builder) : program(builder.program()) {
    for (int id = 0; id < builder.code.size; ++id) {
      code[id] = builder.code.data[id];
    }
    for (int number = 0; number < builder.resources.size; ++number) {
      resources[number] = builder.resources.data[number];
    }
    for (int word = 0; word < builder.words.size; ++word) {
      words[word] = builder.words.data[word];
    }
    program.hash = hash_program(program, builder.words.size);
    program.code = nullptr;
    program.resources = nullptr;
    program.words = nullptr;
  }
};

template <Tracer T>
inline constexpr auto storage_of = [] {
  Builder builder;
  if constexpr (is_valid<T>) {
    T::trace(builder);
    optimise(builder);
  }
  return Storage<survey_of<T>.size, survey_of<T>.resource_count, survey_of<T>.word_count>(builder);
}();

template <Tracer T>
inline constexpr Program program_of = [] {
  Program program = storage_of<T>.program;
  program.code = storage_of<T>.code;
  program.resources = storage_of<T>.resources;
  program.words = storage_of<T>.words;
  if constexpr (requires { T::name; }) {
    program.name = T::name;
  }
  return program;
}();

}  // namespace streamdsl::detail::ir
