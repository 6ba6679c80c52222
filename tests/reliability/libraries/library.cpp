// The code of which each shared library holds a copy.
#include "library.hpp"

#include <streamdsl/streamdsl.hpp>

namespace sd = streamdsl;

namespace {

sd::Stream<int>& stream_of(const Handle& handle) {
  return *static_cast<sd::Stream<int>*>(handle.get());
}

std::string error_from(const Action& action) {
  try {
    action();
  } catch (const sd::Error& error) {
    return error.what();
  }
  return "";
}

}  // namespace

const Library& this_library() {
  static constexpr Library library{
      .make_stream = [](const std::vector<int>& elements) -> Handle {
        return std::make_shared<sd::Stream<int>>(elements);
      },
      .is_on_default_device = [](const Handle& x) { return stream_of(x).device() == sd::default_device(); },
      .add = [](const Handle& to, const Handle& from) { stream_of(to) += stream_of(from); },
      .scan = [](const Handle& x) { sd::inclusive_scan(stream_of(x), stream_of(x), 0, std::plus<>{}); },
      .read = [](const Handle& x) { return stream_of(x).to_vector(); },
      .record = [](const Action& work) -> Handle {
        return std::make_shared<sd::Graph>(sd::record(sd::default_device(), work));
      },
      .run = [](const Handle& graph) { static_cast<const sd::Graph*>(graph.get())->run(); },
      .error_from = error_from};
  return library;
}
