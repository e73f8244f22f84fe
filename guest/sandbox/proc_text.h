// What the launcher reads of a guest in /proc. The guest chooses the names and paths in it.

#ifndef GPUKIT_GUEST_SANDBOX_PROC_TEXT_H_
#define GPUKIT_GUEST_SANDBOX_PROC_TEXT_H_

#include <sys/types.h>

#include <cstdint>
#include <optional>
#include <string_view>
#include <vector>

namespace gpukit::sandbox {

// A process's id, as the launcher and as the guest number it.
struct Pids {
  uint32_t outer = 0;
  uint32_t inner = 0;
};

// Zeros if `status` does not say.
Pids PidsInStatus(std::string_view status);

// The real id and the one for files, as the launcher numbers them.
struct Ids {
  uint32_t real = 0;
  uint32_t for_files = 0;
};

// `key` is "Uid:" or "Gid:".
std::optional<Ids> IdsInStatus(std::string_view status, std::string_view key);

std::optional<uint32_t> FlagsInFdinfo(std::string_view fdinfo);

// Whether a thread has a signal pending that it does not block.
bool SignalInStatus(std::string_view status);

// The device of the file system that holds an open file. On btrfs, stat gives another.
std::optional<dev_t> DeviceInMountinfo(std::string_view fdinfo, std::string_view mountinfo);

std::vector<pid_t> PidsInChildren(std::string_view children);

std::optional<uint32_t> MajorInDevices(std::string_view devices, std::string_view driver);

// The letter of a thread's state, or 0.
char StateInStatus(std::string_view status);

}  // namespace gpukit::sandbox

#endif  // GPUKIT_GUEST_SANDBOX_PROC_TEXT_H_
