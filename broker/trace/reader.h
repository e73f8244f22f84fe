// Reads traces, which may hold any bytes.

#ifndef GPUKIT_BROKER_TRACE_READER_H_
#define GPUKIT_BROKER_TRACE_READER_H_

#include <cstdint>
#include <functional>
#include <map>
#include <string>
#include <string_view>
#include <utility>
#include <vector>

#include "absl/status/status.h"
#include "absl/status/statusor.h"
#include "broker/trace/event.h"  // IWYU pragma: export

namespace gpukit::trace {

// An error ends the reading, and is passed on.
using Visitor = std::function<absl::Status(Event)>;

// Takes a trace in pieces of any size. A broken line is a DataLoss: "NAME:LINE: why".
class Parser {
 public:
  Parser(std::string name, Visitor visit) : name_(std::move(name)), visit_(std::move(visit)) {}

  absl::Status Feed(std::string_view text);
  absl::Status Finish();

 private:
  absl::Status EndLine();
  absl::Status Broken(std::string_view why) const;

  std::string name_;
  Visitor visit_;
  std::string pending_;
  uint64_t line_ = 1;
  bool started_ = false;
  std::map<int, std::pair<rm::Node, bool>> files_;  // With Event::node_is_guessed.
};

// Visits the lines before a broken one too. Also takes a pipe. A file with no line is an error.
absl::Status ReadTrace(const std::string& path, const Visitor& visit);

struct Trace {
  std::string driver_version;  // Empty without a header.
  std::vector<Event> events;   // Without the header.
};

// All or nothing. Refuses a trace that would take more than 1 GiB of memory.
absl::StatusOr<Trace> LoadTrace(const std::string& path);

}  // namespace gpukit::trace

#endif  // GPUKIT_BROKER_TRACE_READER_H_
