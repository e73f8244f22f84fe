// Standard output and standard error.

#ifndef GPUKIT_PLATFORM_CONSOLE_H_
#define GPUKIT_PLATFORM_CONSOLE_H_

#include <string_view>

#include "absl/status/status.h"

namespace gpukit {

// Writes and flushes. Fails if the data cannot be written, as on a full disk.
absl::Status WriteOutput(std::string_view data);

// Writes "gpukit: MESSAGE" to standard error as one printable line. Thread-safe.
void Log(std::string_view message);

// From now on `writer` gets each whole line. Call it while the process has one thread.
void SetLogWriter(void (*writer)(std::string_view line));

}  // namespace gpukit

#endif  // GPUKIT_PLATFORM_CONSOLE_H_
