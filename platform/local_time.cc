#include "platform/local_time.h"

#include <ctime>
#include <mutex>

namespace gpukit {

// Abseil finds no time zone on Windows; the C library does.
std::string FormatLocalTime(const char* format, int64_t unix_ms) {
  static std::mutex mutex;  // localtime has one buffer.
  const std::scoped_lock lock(mutex);
  const auto seconds = static_cast<std::time_t>(unix_ms / 1000);
  const std::tm* fields = std::localtime(&seconds);  // NOLINT(concurrency-mt-unsafe)
  char text[128];
  return {text, fields == nullptr ? 0 : std::strftime(text, sizeof text, format, fields)};
}

}  // namespace gpukit
