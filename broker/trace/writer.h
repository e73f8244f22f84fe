// Writes traces.

#ifndef GPUKIT_BROKER_TRACE_WRITER_H_
#define GPUKIT_BROKER_TRACE_WRITER_H_

#include <memory>
#include <string>
#include <utility>

#include "absl/status/status.h"
#include "absl/status/statusor.h"
#include "broker/trace/event.h"  // IWYU pragma: export
#include "platform/file.h"
#include "platform/mutex.h"

namespace gpukit::trace {

// With its newline. Nested buffers that would make it too long to read are left out.
std::string FormatLine(const Event& event);

// Buffers nothing, so that a trace survives its process. Thread-safe.
class Writer {
 public:
  // Only its owner may read a new file. A regular file that exists is refused unless `replace`.
  static absl::StatusOr<std::shared_ptr<Writer>> Create(const std::string& path, bool replace);

  Writer(Descriptor file, std::string name) : file_(std::move(file)), name_(std::move(name)) {}

  // After a failure it writes no more: a trace with a gap would look whole.
  void Write(const Event& event);
  absl::Status status() const;

 private:
  const Descriptor file_;
  const std::string name_;
  mutable Mutex mutex_;
  int error_ GUARDED_BY(mutex_) = 0;
};

}  // namespace gpukit::trace

#endif  // GPUKIT_BROKER_TRACE_WRITER_H_
