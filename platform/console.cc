#include "platform/console.h"

#include <cerrno>
#include <cstdio>
#include <string>

#include "platform/text.h"

namespace gpukit {
namespace {

void WriteError(std::string_view line) {
  std::fwrite(line.data(), 1, line.size(), stderr);
  std::fflush(stderr);  // Windows buffers it when it is a file or a pipe.
}

void (*log_writer)(std::string_view) = WriteError;

}  // namespace

absl::Status WriteOutput(std::string_view data) {
  if (std::fwrite(data.data(), 1, data.size(), stdout) == data.size() && std::fflush(stdout) == 0) {
    return absl::OkStatus();
  }
  return absl::UnknownError(absl::ErrnoToStatus(errno, "cannot write the output").message());
}

void Log(std::string_view message) { log_writer("gpukit: " + Printable(message) + "\n"); }

void SetLogWriter(void (*writer)(std::string_view line)) { log_writer = writer; }

}  // namespace gpukit
