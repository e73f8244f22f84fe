// What the sandbox needs of Linux 5.19 on x86-64, which is newer than the toolchain's headers.

#ifndef GPUKIT_GUEST_SANDBOX_LINUX_ABI_H_
#define GPUKIT_GUEST_SANDBOX_LINUX_ABI_H_

#include <cstdint>

namespace gpukit::sandbox::abi {

inline constexpr int kStatx = 332;
inline constexpr int kIoUringSetup = 425;
inline constexpr int kIoUringEnter = 426;
inline constexpr int kIoUringRegister = 427;
inline constexpr int kOpenTree = 428;
inline constexpr int kMoveMount = 429;
inline constexpr int kPidfdOpen = 434;
inline constexpr int kOpenat2 = 437;
inline constexpr int kPidfdGetfd = 438;
inline constexpr int kMountSetattr = 442;

// linux/mount.h
inline constexpr unsigned kOpenTreeClone = 1;
inline constexpr unsigned kAtRecursive = 0x8000;
inline constexpr unsigned kMoveMountFromEmptyPath = 4;
inline constexpr uint64_t kMountReadOnly = 1;
inline constexpr uint64_t kMountNoSuid = 2;
inline constexpr uint64_t kMountNoDev = 4;
struct MountAttr {
  uint64_t set, clear, propagation, userns_fd;
};

// linux/openat2.h
inline constexpr uint64_t kResolveInRoot = 0x10;
struct OpenHow {
  uint64_t flags, mode, resolve;
};

// linux/stat.h
struct Statx {
  uint32_t mask, blksize;
  uint64_t attributes;
  uint32_t nlink, uid, gid;
  uint16_t mode, spare;
  uint64_t ino, size, blocks, attributes_mask;
  uint64_t times[8];
  uint32_t rdev_major, rdev_minor, dev_major, dev_minor;
  uint64_t later[14];
};
static_assert(sizeof(Statx) == 256);

// linux/seccomp.h
inline constexpr unsigned kFilterNewListener = 1 << 3;
inline constexpr unsigned kFilterWaitKillableRecv = 1 << 5;
inline constexpr uint32_t kReturnKillProcess = 0x80000000;
inline constexpr uint32_t kReturnUserNotif = 0x7fc00000;

struct Notification {
  uint64_t id;
  uint32_t pid, flags;
  int32_t number;
  uint32_t arch;
  uint64_t instruction_pointer;
  uint64_t args[6];
};
struct Response {
  uint64_t id;
  int64_t value;
  int32_t error;
  uint32_t flags;
};
struct AddFd {
  uint64_t id;
  uint32_t flags, source_fd, new_fd, new_fd_flags;
};
static_assert(sizeof(Notification) == 80 && sizeof(Response) == 24 && sizeof(AddFd) == 24);

inline constexpr uint32_t kNotifRecv = 0xc0502100;
inline constexpr uint32_t kNotifSend = 0xc0182101;
inline constexpr uint32_t kNotifIdValid = 0x40082102;
inline constexpr uint32_t kNotifAddFd = 0x40182103;
inline constexpr uint32_t kNotifSetFlags = 0x40082104;
inline constexpr uint64_t kSyncWakeUp = 1;
inline constexpr uint32_t kAddFdAtNumber = 1;
inline constexpr uint32_t kResponseContinue = 1;

}  // namespace gpukit::sandbox::abi

#endif  // GPUKIT_GUEST_SANDBOX_LINUX_ABI_H_
