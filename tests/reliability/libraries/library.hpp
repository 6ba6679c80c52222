// What a shared library offers to a program that knows nothing of streamdsl.
#pragma once

#include <functional>
#include <memory>
#include <string>
#include <vector>

// A stream or a graph.
using Handle = std::shared_ptr<void>;
using Action = std::function<void()>;

struct Library {
  Handle (*make_stream)(const std::vector<int>& elements);
  bool (*is_on_default_device)(const Handle& stream);
  void (*add)(const Handle& to, const Handle& from);
  void (*scan)(const Handle& stream);
  std::vector<int> (*read)(const Handle& stream);
  Handle (*record)(const Action& work);
  void (*run)(const Handle& graph);
  std::string (*error_from)(const Action& action);
};

// Hidden, so each library has its own.
const Library& this_library();

extern "C" {
[[gnu::visibility("default")]] const Library* first_library();
[[gnu::visibility("default")]] const Library* second_library();
}
