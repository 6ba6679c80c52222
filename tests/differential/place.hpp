// Variables, arrays and streams of any element type behind one interface.
#pragma once

#include <cstdint>
#include <stdexcept>

#include "differential/any_value.hpp"

namespace differential {

/// A variable ignores both, and a place of rank 1 ignores the row.
struct Indices {
  AnyValue row;
  AnyValue column;
};

class Place {
 public:
  [[nodiscard]] constexpr virtual AnyValue load(const Indices& indices) const {
    refuse();
    return indices.row;
  }
  constexpr virtual void store(const Indices& /*indices*/, const AnyValue& /*value*/) const { refuse(); }
  constexpr virtual void update(const Indices& /*indices*/, Operation /*operation*/, const AnyValue& /*value*/) const {
    refuse();
  }

 protected:
  ~Place() = default;

 private:
  // The condition lets a function that always throws be constexpr.
  static constexpr void refuse(bool always = true) {
    if (always) {
      throw std::logic_error("the generator used a place in a way that it does not allow");
    }
  }
};

template <Type type>
// NOLINTNEXTLINE(cppcoreguidelines-virtual-class-destructor): it is final, and never deleted through its base.
class VariablePlace final : public Place {
 public:
  constexpr explicit VariablePlace(sd::Var<Native<type>>& variable) : variable_(variable) {}

  [[nodiscard]] constexpr AnyValue load(const Indices& /*indices*/) const override {
    return any_value<type>(variable_);
  }
  constexpr void store(const Indices& /*indices*/, const AnyValue& value) const override {
    variable_ = as<type>(value);
  }

  constexpr void update(const Indices& /*indices*/, [[maybe_unused]] Operation operation,
                        [[maybe_unused]] const AnyValue& value) const override {
    if constexpr (takes_updates(type, true)) {
      spell_update(
          operation, [&]() -> auto& { return variable_; }, as<type>(value));
    }
  }

 private:
  sd::Var<Native<type>>& variable_;
};

template <Type type>
// NOLINTNEXTLINE(cppcoreguidelines-virtual-class-destructor): it is final, and never deleted through its base.
class OutputPlace final : public Place {
 public:
  constexpr explicit OutputPlace(const sd::Out<Native<type>>& output) : output_(output) {}

  constexpr void store(const Indices& /*indices*/, const AnyValue& value) const override { output_ = as<type>(value); }

 private:
  const sd::Out<Native<type>>& output_;
};

/// The most that is done to a place. Only that much is compiled.
enum class Access { load, store, update };

/// `Memory` is called with `Rank` indices, of which the last may be a `wide_index` rather than an int32.
template <Type type, int Rank, Access access, Type wide_index, class Memory>
// NOLINTNEXTLINE(cppcoreguidelines-virtual-class-destructor): it is final, and never deleted through its base.
class IndexedPlace final : public Place {
 public:
  constexpr explicit IndexedPlace(const Memory& memory) : memory_(memory) {}

  [[nodiscard]] constexpr AnyValue load(const Indices& indices) const override { return any_value<type>(at(indices)); }

  constexpr void store([[maybe_unused]] const Indices& indices, [[maybe_unused]] const AnyValue& value) const override {
    if constexpr (access != Access::load) {
      at(indices) = as<type>(value);
    }
  }

  constexpr void update([[maybe_unused]] const Indices& indices, [[maybe_unused]] Operation operation,
                        [[maybe_unused]] const AnyValue& value) const override {
    if constexpr (access == Access::update && takes_updates(type, true)) {
      spell_update(
          operation, [&] { return at(indices); }, as<type>(value));
    }
  }

 private:
  template <Type column_type>
  [[nodiscard]] constexpr auto indexed_by(const Indices& indices) const {
    if constexpr (Rank == 1) {
      return memory_(as<column_type>(indices.column));
    } else {
      return memory_(as<Type::i32>(indices.row), as<column_type>(indices.column));
    }
  }

  [[nodiscard]] constexpr auto at(const Indices& indices) const {
    return indices.column.index() == position_of(Type::i32) ? indexed_by<Type::i32>(indices)
                                                            : indexed_by<wide_index>(indices);
  }

  const Memory& memory_;
};

template <Type type, int Rank, Type wide_index = Type::i32, class Memory>
constexpr auto readable_place(const Memory& memory) {
  return IndexedPlace<type, Rank, Access::load, wide_index, Memory>(memory);
}

template <Type type, Access access, Type wide_index = Type::i32, class Memory>
constexpr auto writable_place(const Memory& memory) {
  return IndexedPlace<type, 2, access, wide_index, Memory>(memory);
}

}  // namespace differential
