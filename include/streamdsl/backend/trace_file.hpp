// The file that STREAMDSL_TRACE names: a JSON array of events in Chrome's trace format.
#pragma once

#include <fcntl.h>
#include <unistd.h>

#include <cerrno>
#include <cstdint>
#include <cstdio>
#include <cstdlib>
#include <cstring>
#include <ctime>
#include <mutex>
#include <string>

#include "streamdsl/backend/json.hpp"
#include "streamdsl/core/error.hpp"

namespace streamdsl::detail {

// Each write replaces the closing bracket and ends with a new one. So the file is valid JSON whenever the process
// ends, and nothing is held in memory. Safe to use from any thread.
class TraceFile {
 public:
  STREAMDSL_DETAIL_COLD explicit TraceFile(const char* path) {
    int error = start(path);
    if (error == EWOULDBLOCK) {
      error = start(concat({path, ".", process_}).c_str());
    }
    if (error != 0) {
      fail(ErrorCode::invalid_argument, {"STREAMDSL_TRACE is \"", path, "\", which cannot be written: ",
                                         std::strerror(error), "; name a file in a writable folder, or unset it"});
    }
  }
  TraceFile(const TraceFile&) = delete;
  TraceFile& operator=(const TraceFile&) = delete;
  ~TraceFile() { ::close(descriptor_); }

  // In nanoseconds since the file was opened, like all times here.
  [[nodiscard]] std::int64_t now() const { return monotonic_time() - origin_; }

  // A track is a row of events, which must nest or follow each other.
  STREAMDSL_DETAIL_COLD int add_track(const char* name) {
    const int track = __atomic_add_fetch(&tracks_, 1, __ATOMIC_RELAXED);
    write(concat({",\n", R"({"ph":"M","name":"thread_name","pid":)", process_, R"(,"tid":)", track,
                  R"(,"args":{"name":")", escaped(name), "\"}}"}));
    return track;
  }

  // `members` are those that say what happened.
  STREAMDSL_DETAIL_COLD void append_event(std::string& events, const char* members, int track, std::int64_t begin,
                                          std::int64_t end) const {
    const std::int64_t duration = end - begin;
    append(events, {",\n", R"({"ph":"X","pid":)", process_, R"(,"tid":)", track, R"(,"ts":)", thousandths(begin),
                    R"(,"dur":)", thousandths(duration), ",", members, "}"});
  }

  // The program goes on without its trace if the disk fills up. A forked child leaves the file to its parent.
  STREAMDSL_DETAIL_COLD void write(const std::string& events) {
    if (::getpid() != process_) {
      return;
    }
    const std::lock_guard lock(mutex_);
    if (!stopped_ && !put(events)) {
      stopped_ = true;
      const bool is_valid = put({}) && ::ftruncate(descriptor_, length_ + ending_length) == 0;
      std::fprintf(stderr, "streamdsl: the file of STREAMDSL_TRACE cannot grow, so the trace %s.\n",
                   is_valid ? "ends here" : "is damaged");
    }
  }

 private:
  static constexpr char ending[] = "\n]\n";
  static constexpr int ending_length = sizeof ending - 1;

  STREAMDSL_DETAIL_COLD static std::int64_t monotonic_time() {
    std::timespec time{};
    ::clock_gettime(CLOCK_MONOTONIC, &time);
    return std::int64_t{time.tv_sec} * 1'000'000'000 + time.tv_nsec;
  }

  // Returns 0, or an error number: EWOULDBLOCK if another process is tracing to the file.
  STREAMDSL_DETAIL_COLD int start(const char* path) {
    descriptor_ = ::open(path, O_WRONLY | O_CREAT | O_CLOEXEC | O_NONBLOCK, 0666);
    if (descriptor_ < 0) {
      return errno;
    }
    int error = 0;
    if (::lockf(descriptor_, F_TLOCK, 0) != 0 && (errno == EAGAIN || errno == EACCES)) {
      error = EWOULDBLOCK;
    } else if (::ftruncate(descriptor_, 0) != 0) {
      error = errno;
    } else if (!put(concat({"[\n", R"({"ph":"M","name":"process_name","pid":)", process_,
                            R"(,"args":{"name":"streamdsl"}})"}))) {
      error = ENOSPC;
    }
    if (error != 0) {
      ::close(descriptor_);
    }
    return error;
  }

  STREAMDSL_DETAIL_COLD bool put(const std::string& text) {
    const std::string whole = concat({text, ending});
    const bool written =
        ::pwrite(descriptor_, whole.data(), whole.size(), length_) == static_cast<ssize_t>(whole.size());
    length_ += written ? static_cast<off_t>(text.size()) : 0;
    return written;
  }

  std::int64_t origin_ = monotonic_time();
  pid_t process_ = ::getpid();
  int descriptor_ = -1;
  int tracks_ = 0;
  std::mutex mutex_;
  off_t length_ = 0;  // Without the ending.
  bool stopped_ = false;
};

// Null when tracing is off. It is never destroyed, since global streams may outlive any static object.
STREAMDSL_DETAIL_EXPORT STREAMDSL_DETAIL_COLD inline TraceFile* trace_file() {
  const char* const path = std::getenv("STREAMDSL_TRACE");
  static TraceFile* const file = path == nullptr || *path == '\0' ? nullptr : new TraceFile(path);
  return file;
}

}  // namespace streamdsl::detail
