#ifndef GPUKIT_PLATFORM_LOCAL_TIME_H_
#define GPUKIT_PLATFORM_LOCAL_TIME_H_

#include <cstdint>
#include <string>

namespace gpukit {

// As strftime spells it in the local time zone. Empty for a time that the system cannot convert.
// Thread-safe.
std::string FormatLocalTime(const char* format, int64_t unix_ms);

}  // namespace gpukit

#endif  // GPUKIT_PLATFORM_LOCAL_TIME_H_
