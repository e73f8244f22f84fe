// Calls that only Linux has.

#ifndef GPUKIT_PLATFORM_KERNEL_H_
#define GPUKIT_PLATFORM_KERNEL_H_

#include <cstdint>
#include <optional>
#include <string>

#include "platform/file.h"

namespace gpukit {

// Whether this is the running kernel's sysfs, not a copy of one.
bool IsLiveSysfs(const Directory& directory);

// The minor number, if `name` leads to a character device with this major number.
std::optional<uint32_t> DeviceMinor(const Directory& directory, const std::string& name,
                                    uint32_t major);

// Returns 0 or an errno.
int Ioctl(const Descriptor& device, uint32_t request, void* argument);

// Whether kcmp works, and what to tell the user if not.
bool CanCompareFiles();
inline constexpr char kCannotCompareFiles[] =
    "the kcmp system call does not work here, and sharing a GPU needs it; use a kernel with "
    "CONFIG_KCMP, and in a container allow the call, as --cap-add SYS_PTRACE does";

// Opens a perf counter that is not tied to a process.
Descriptor OpenPerfCounter(uint32_t type, uint64_t config, int cpu);

struct PerfCount {
  uint64_t count = 0;
  uint64_t enabled_ns = 0;
};
std::optional<PerfCount> ReadPerfCounter(const Descriptor& counter);

// From the system's user database; empty if it has no such user. May block.
std::string UserName(uint32_t uid);

}  // namespace gpukit

#endif  // GPUKIT_PLATFORM_KERNEL_H_
