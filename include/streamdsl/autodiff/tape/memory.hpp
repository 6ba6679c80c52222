// What a recording knows of each buffer: which of its floats depend on a watched stream, and their derivatives.
#pragma once

#include <algorithm>
#include <map>

#include "streamdsl/autodiff/moves.hpp"
#include "streamdsl/backend/flow.hpp"
#include "streamdsl/backend/overlap.hpp"

namespace streamdsl::detail::derivative {

inline Region field_region(Region region, const Field& field) {
  for (std::int64_t& stride : region.strides) {
    stride *= region.element_size / size_of(field.type);
  }
  region.address += field.offset;
  region.element_size = size_of(field.type);
  return region;
}

// It outlives the buffer, and does not keep it alive. The derivatives have the buffer's layout, so a view of the one is
// a view of the other. Those of a half type are floats, and twice as far apart.
struct Memory {
  std::weak_ptr<Buffer> buffer;
  Backend& backend;
  Region whole;
  std::vector<Typed> active{};
  std::shared_ptr<Buffer> derivatives{};  // Null while they are all zero.
  // The parts that a derivative will read, and that still lie in the buffer.
  std::vector<std::weak_ptr<Window>> kept{};
  // The parts that were computed from active floats by a call that was not recorded.
  std::vector<Region> strays{};
  std::int64_t widening = 0;  // 1 or 2, from when it is first active.
  bool was_read = false;

  [[nodiscard]] bool is_all(const Region& region) const {
    return is_gapless(region) && region.size() * region.element_size == whole.size() && !is_broadcast(region);
  }

  // The same part of another buffer with this layout.
  [[nodiscard]] Window within(const std::shared_ptr<Buffer>& other, Region region) const {
    region.address += other->address() - whole.address;
    return {other, region};
  }
};

// Elements of a buffer, as the backward walk sees them.
struct Place {
  std::shared_ptr<Memory> memory;
  Region region;

  [[nodiscard]] bool has_derivatives() const { return memory && memory->derivatives; }

  [[nodiscard]] STREAMDSL_DETAIL_COLD Window derivatives() const {
    if (!memory->derivatives) {
      memory->derivatives = zeros(memory->backend, most(memory->widening, 1), memory->whole.extents).buffer;
    }
    return within(memory->derivatives);
  }

  // The derivatives of such elements, as they lie here.
  [[nodiscard]] STREAMDSL_DETAIL_COLD Resource stored(const Resource& element) const {
    if (memory->widening != 2) {
      return element;
    }
    std::vector<Field> fields;
    for (int field = 0; field < element.field_count; ++field) {
      fields.push_back({Type::f32, 2 * element.fields[field].offset});
    }
    return element_with(2 * std::int64_t{element.element_size}, fields);
  }

  // Leaves zeros, since what the elements held before they were written has no part in what came after.
  STREAMDSL_DETAIL_COLD void drop() const {
    if (memory->is_all(region)) {
      memory->derivatives = nullptr;
    } else if (memory->derivatives) {
      clear(memory->backend, derivatives().region);
    }
  }

  // Likewise, and returns what was there.
  [[nodiscard]] STREAMDSL_DETAIL_COLD Window take() const {
    Window taken = memory->is_all(region) ? derivatives() : packed_copy(memory->backend, derivatives().region);
    drop();
    return taken;
  }

  // The terms are used up. They have this shape, and their fields match those of `element` in order.
  STREAMDSL_DETAIL_COLD void add(const Resource& element, const Window& terms, const Resource& term_element) const {
    const Resource own = stored(element);
    if (!memory->derivatives && memory->is_all(region) && hash_element(0, own) == hash_element(0, term_element) &&
        terms.buffer->bytes() == terms.bytes() && within(terms.buffer).region.is_same_as(terms.region)) {
      memory->derivatives = terms.buffer;
    } else {
      add_into(memory->backend, {derivatives().region, own}, {terms.region, term_element});
    }
  }

 private:
  [[nodiscard]] Window within(const std::shared_ptr<Buffer>& buffer) const {
    const std::int64_t widening = most(memory->widening, 1);
    Window window{buffer, region};
    window.region.address =
        buffer->address() + (region.address - memory->whole.address) * static_cast<std::uint64_t>(widening);
    window.region.element_size *= widening;
    return window;
  }
};

// Calls name memory only by its address.
class Memories {
 public:
  explicit Memories(Backend& backend) : backend_(backend) {}

  // Null if nothing is known of it.
  STREAMDSL_DETAIL_COLD std::shared_ptr<Memory> find(const Region& region) {
    while (region.element_size != 0 && region.size() != 0) {
      auto entry = known_.lower_bound(region.end_address());
      if (entry == known_.begin()) {
        break;
      }
      const Region& whole = (--entry)->second->whole;
      if (entry->second->buffer.expired()) {
        known_.erase(entry);
      } else if (whole.end_address() <= region.begin_address()) {
        break;
      } else if (whole.address > region.begin_address() || whole.end_address() < region.end_address()) {
        fail(ErrorCode::overlap, {"Tape: two wrapped ranges overlap in part; wrap the whole, and take views of that"});
      } else {
        return entry->second;
      }
    }
    return nullptr;
  }

  // The region has elements.
  STREAMDSL_DETAIL_COLD Place place_of(const Region& region) {
    std::shared_ptr<Memory> memory = find(region);
    if (!memory) {
      const std::shared_ptr<Buffer> buffer = buffer_of(region);
      const Region whole = byte_range(buffer->address(), buffer->bytes());
      static_cast<void>(find(whole));  // It throws if another range is known there.
      memory = known_[buffer->address()] = std::make_shared<Memory>(Memory{buffer, backend_, whole});
    }
    return {memory, region};
  }

  // The floats that are active within its elements, whatever type a call gives those. Sorts move floats as words.
  STREAMDSL_DETAIL_COLD Resource floats_in(const Region& region) {
    std::vector<Field> found;
    visit_floats(region, [&](const Region& floats, Type type) {
      for (Field field{type, 0}; field.offset + size_of(type) <= region.element_size; field.offset += size_of(type)) {
        const auto is_same = [&](const Field& other) { return other.offset == field.offset; };
        if (std::none_of(found.begin(), found.end(), is_same) && overlap(field_region(region, field), floats)) {
          found.push_back(field);
        }
      }
    });
    return element_with(region.element_size, found);
  }

  STREAMDSL_DETAIL_COLD bool is_active(const Region& region) {
    bool found = false;
    visit_floats(region, [&](const Region& floats, Type /*type*/) { found = found || overlap(region, floats); });
    return found;
  }

  STREAMDSL_DETAIL_COLD void activate(const Typed& elements, bool is_watched = false) {
    Memory& memory = *place_of(elements.region).memory;
    if (!is_watched && memory.buffer.lock()->is_borrowed) {
      fail(ErrorCode::unsupported,
           {"Tape: cannot follow a result into wrapped memory, which the host may reuse unseen; write it to a Stream"});
    }
    // A member of a struct has gaps, unless the stream has one element.
    const Field* const fields = elements.element.fields;
    const bool is_narrow = std::all_of(fields, fields + elements.element.field_count,
                                       [](const Field& field) { return is_narrow_float(field.type); });
    memory.widening = memory.widening != 0 ? memory.widening : is_narrow && is_gapless(elements.region) ? 2 : 1;
    if (memory.widening == 2 && !is_narrow) {
      fail(
          ErrorCode::unsupported,
          {"Tape: a half member of this struct takes part before its other members; watch or assign the whole struct"});
    }
    std::vector<Typed>& active = memory.active;
    const std::uint64_t layout = hash_element(0, elements.element);
    if (std::none_of(active.begin(), active.end(), [&](const Typed& other) {
          return other.region.is_same_as(elements.region) && hash_element(0, other.element) == layout;
        })) {
      active.push_back(elements);
    }
  }

  // What it covers only in part stays active, which costs nothing but time.
  static void deactivate(const Place& place) {
    const Region& region = place.region;
    std::erase_if(place.memory->active, [&](const Typed& other) {
      return other.region.is_same_as(region) ||
             (is_gapless(region) && region.begin_address() <= other.region.begin_address() &&
              other.region.end_address() <= region.end_address());
    });
  }

  // Whether a graph could change what the recording counts on.
  [[nodiscard]] STREAMDSL_DETAIL_COLD bool meets_a_graph() const {
    return std::any_of(known_.begin(), known_.end(), [](const auto& entry) {
      const std::shared_ptr<Buffer> buffer = entry.second->buffer.lock();
      return buffer && buffer->graph_holds() != 0 && !(entry.second->active.empty() && entry.second->kept.empty());
    });
  }

  void forget_all() { known_.clear(); }

 private:
  template <class Visit>
  void visit_floats(const Region& region, const Visit& visit) {
    const std::shared_ptr<Memory> memory = find(region);
    for (std::size_t number = 0; memory && number < memory->active.size(); ++number) {
      const auto& [elements, element] = memory->active[number];
      for (int field = 0; field < element.field_count; ++field) {
        if (is_real(element.fields[field].type)) {
          visit(field_region(elements, element.fields[field]), element.fields[field].type);
        }
      }
    }
  }

  [[nodiscard]] STREAMDSL_DETAIL_COLD std::shared_ptr<Buffer> buffer_of(const Region& region) const {
    const std::uint64_t begin = region.begin_address();
    const std::uint64_t end = region.end_address();
    std::weak_ptr<Buffer> found;
    backend_.buffers.visit([&](Buffer& buffer) {
      if (buffer.address() <= begin && end <= buffer.address() + buffer.bytes() && found.expired()) {
        found = buffer.weak_from_this();
      }
    });
    return std::shared_ptr<Buffer>(found);
  }

  Backend& backend_;
  std::map<std::uint64_t, std::shared_ptr<Memory>> known_;
};

}  // namespace streamdsl::detail::derivative
