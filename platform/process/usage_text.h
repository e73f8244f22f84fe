// The files of Linux's /proc that tell of CPU and memory, as proc(5) describes them. The parsers
// take any bytes.

#ifndef GPUKIT_PLATFORM_PROCESS_USAGE_TEXT_H_
#define GPUKIT_PLATFORM_PROCESS_USAGE_TEXT_H_

#include <cstdint>
#include <optional>
#include <string_view>

#include "platform/process/usage.h"

namespace gpukit {

// /proc/PID/stat. Unset also for a process that has ended.
std::optional<ProcessUsage> ParseProcessUsage(std::string_view text, double ticks_per_second,
                                              uint32_t page_bytes);
std::optional<double> ParseUptimeSeconds(std::string_view text);   // /proc/uptime
std::optional<CpuTicks> ParseCpuTicks(std::string_view text);      // /proc/stat
std::optional<HostMemory> ParseHostMemory(std::string_view text);  // /proc/meminfo

}  // namespace gpukit

#endif  // GPUKIT_PLATFORM_PROCESS_USAGE_TEXT_H_
