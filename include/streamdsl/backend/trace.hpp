// What the events of a trace say, and the events that the host's own threads make.
#pragma once

#include <cstdint>
#include <cstring>
#include <string>

#include "streamdsl/backend/json.hpp"
#include "streamdsl/backend/launch.hpp"
#include "streamdsl/backend/trace_file.hpp"

namespace streamdsl::detail {

struct TraceLabel {
  const char* category;
  const char* name;  // Null for a kernel that its launch names.
  const Launch* launch = nullptr;
  const char* shader = nullptr;
  std::int64_t bytes = -1;

  static TraceLabel transfer(const char* name, std::uint64_t bytes) {
    return {"transfer", name, nullptr, nullptr, static_cast<std::int64_t>(bytes)};
  }

  // Appends the members of a JSON object.
  STREAMDSL_DETAIL_COLD void append_to(std::string& out) const {
    const CallSite* const site = launch != nullptr ? launch->site : nullptr;
    append(out, {R"("cat":")", category, R"(","name":")"});
    append_name(out, site);
    out += R"(","args":{)";
    if (site != nullptr) {
      append(out, {R"("call":")", escaped(site->name), "\","});
    }
    if (site != nullptr && site->source.line != 0) {
      append(out, {R"("file":")", escaped(site->source.file), "\","});
    }
    if (launch != nullptr) {
      append(out, {R"("instances":)", launch->extents.product(), ","});
    }
    if (shader != nullptr) {
      append(out, {R"("shader":")", shader, "\","});
    }
    if (bytes >= 0) {
      append(out, {R"("bytes":)", bytes, ","});
    }
    if (out.back() == ',') {
      out.pop_back();
    }
    out += "}";
  }

 private:
  void append_name(std::string& out, const CallSite* site) const {
    if (name != nullptr) {
      out += name;
    } else if (site == nullptr) {
      out += "copy";  // The only kernel that the library launches on its own account.
    } else if (site->source.line == 0) {
      append(out, {escaped(site->name)});
    } else {
      const char* const slash = std::strrchr(site->source.file, '/');
      append(out, {escaped(slash != nullptr ? slash + 1 : site->source.file), ":", site->source.line});
    }
  }
};

STREAMDSL_DETAIL_EXPORT STREAMDSL_DETAIL_COLD inline int track_of_this_thread(TraceFile& file) {
  thread_local int track = 0;
  if (track == 0) {
    track = file.add_track("Host thread");
  }
  return track;
}

// An event on this thread's track, which lasts as long as the object. The file is null when tracing is off.
class TraceSpan {
 public:
  TraceLabel label;

  TraceSpan(TraceFile* file, const TraceLabel& what)
      : label(what), file_(file), begin_(file != nullptr ? file->now() : 0) {}
  TraceSpan(const TraceSpan&) = delete;
  TraceSpan& operator=(const TraceSpan&) = delete;
  ~TraceSpan() {
    if (file_ != nullptr) {
      write();
    }
  }

 private:
  STREAMDSL_DETAIL_COLD void write() const {
    const std::int64_t end = file_->now();
    std::string members;
    label.append_to(members);
    std::string event;
    file_->append_event(event, members.c_str(), track_of_this_thread(*file_), begin_, end);
    file_->write(event);
  }

  TraceFile* file_;
  std::int64_t begin_;
};

}  // namespace streamdsl::detail
