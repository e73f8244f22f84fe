#include <linux/magic.h>
#include <linux/perf_event.h>
#include <pwd.h>
#include <sys/ioctl.h>
#include <sys/stat.h>
#include <sys/statfs.h>
#include <sys/syscall.h>
#include <sys/sysmacros.h>
#include <unistd.h>

#include <array>
#include <cerrno>

#include "platform/kernel.h"

namespace gpukit {

bool IsLiveSysfs(const Directory& directory) {
  struct statfs status = {};
  return fstatfs(directory.fd(), &status) == 0 && status.f_type == SYSFS_MAGIC;
}

std::optional<uint32_t> DeviceMinor(const Directory& directory, const std::string& name,
                                    uint32_t major) {
  struct stat status = {};
  if (fstatat(directory.fd(), name.c_str(), &status, 0) != 0 || !S_ISCHR(status.st_mode) ||
      major(status.st_rdev) != major) {
    return std::nullopt;
  }
  return minor(status.st_rdev);
}

int Ioctl(const Descriptor& device, uint32_t request, void* argument) {
  while (ioctl(device.get(), request, argument) != 0) {
    if (errno != EINTR) return errno;
  }
  return 0;
}

bool CanCompareFiles() {
  constexpr int kCompareMemory = 1;  // KCMP_VM.
  return syscall(SYS_kcmp, getpid(), getpid(), kCompareMemory, 0, 0) == 0;
}

Descriptor OpenPerfCounter(uint32_t type, uint64_t config, int cpu) {
  perf_event_attr attributes = {};
  attributes.type = type;
  attributes.size = PERF_ATTR_SIZE_VER0;
  attributes.config = config;
  attributes.read_format = PERF_FORMAT_TOTAL_TIME_ENABLED;
  return Descriptor(static_cast<int>(syscall(SYS_perf_event_open, &attributes, /*pid=*/-1, cpu,
                                             /*group_fd=*/-1, PERF_FLAG_FD_CLOEXEC)));
}

std::optional<PerfCount> ReadPerfCounter(const Descriptor& counter) {
  PerfCount result;
  if (read(counter.get(), &result, sizeof(result)) != sizeof(result)) return std::nullopt;
  return result;
}

std::string UserName(uint32_t uid) {
  passwd entry = {};
  passwd* found = nullptr;
  std::array<char, 4096> buffer;
  getpwuid_r(uid, &entry, buffer.data(), buffer.size(), &found);
  return found != nullptr ? found->pw_name : "";
}

}  // namespace gpukit
