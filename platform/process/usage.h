// What processes and the machine take of CPU and memory. Only Linux is read; there, pids are those
// of ROOT/proc.

#ifndef GPUKIT_PLATFORM_PROCESS_USAGE_H_
#define GPUKIT_PLATFORM_PROCESS_USAGE_H_

#include <cstdint>
#include <optional>
#include <string>

#include "absl/status/status.h"

namespace gpukit {

// A pid is used again, but not with the same start.
struct ProcessIdentity {
  int64_t pid = 0;
  uint64_t start_ticks = 0;  // Since the machine started.

  bool operator==(const ProcessIdentity&) const = default;
};

struct ProcessUsage {
  ProcessIdentity identity;
  double start_seconds = 0;  // On the clock of ReadUptimeSeconds.
  double cpu_seconds = 0;
  uint64_t resident_bytes = 0;
};

// Only the ratio of their changes means something.
struct CpuTicks {
  uint64_t busy = 0;
  uint64_t all = 0;
};

struct HostMemory {
  uint64_t used_bytes = 0;  // Without the caches that the kernel would give up.
  uint64_t total_bytes = 0;
};

// Each is unset if it cannot be read.
std::optional<ProcessUsage> ReadProcessUsage(const std::string& root, int64_t pid);
std::optional<double> ReadUptimeSeconds(const std::string& root);
std::optional<CpuTicks> ReadCpuTicks(const std::string& root);
std::optional<HostMemory> ReadHostMemory(const std::string& root);
std::optional<double> ReadOwnCpuSeconds();

enum class Signal : uint8_t { kTerminate, kKill, kInterrupt, kStop, kContinue };

// Reaches that process or none: it fails if the process has ended, if another has its pid, and if
// ROOT/proc is a copy.
absl::Status SendSignal(const std::string& root, const ProcessIdentity& process, Signal signal);

}  // namespace gpukit

#endif  // GPUKIT_PLATFORM_PROCESS_USAGE_H_
