#include "platform/process/usage.h"

namespace gpukit {

std::optional<ProcessUsage> ReadProcessUsage(const std::string&, int64_t) { return std::nullopt; }
std::optional<double> ReadUptimeSeconds(const std::string&) { return std::nullopt; }
std::optional<CpuTicks> ReadCpuTicks(const std::string&) { return std::nullopt; }
std::optional<HostMemory> ReadHostMemory(const std::string&) { return std::nullopt; }
std::optional<double> ReadOwnCpuSeconds() { return std::nullopt; }

absl::Status SendSignal(const std::string&, const ProcessIdentity&, Signal) {
  return absl::UnimplementedError("that needs Linux");
}

}  // namespace gpukit
