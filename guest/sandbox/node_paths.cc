#include "guest/sandbox/node_paths.h"

#include <fcntl.h>
#include <sys/syscall.h>
#include <sys/sysmacros.h>

#include <algorithm>
#include <cerrno>
#include <optional>
#include <string>

#include "absl/strings/str_cat.h"

namespace gpukit::sandbox {
namespace {

// struct statx, whose header clashes with some C libraries' sys/stat.h.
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

bool IsNode(const Trap& trap, const struct stat& status, const DeviceNode& node) {
  struct stat own = {};
  return stat(trap.ProcPath("root/dev/" + node.name).c_str(), &own) == 0 &&
         status.st_dev == own.st_dev && status.st_ino == own.st_ino;
}

}  // namespace

const DeviceNode* NodePaths::Subject(const Trap& trap) const {
  const bool takes_folder =
      trap.number() != SYS_open && trap.number() != SYS_stat && trap.number() != SYS_lstat;
  const int folder = takes_folder ? trap.int_argument(0) : AT_FDCWD;
  const std::optional<std::string> path = trap.ReadPath(trap.argument(takes_folder ? 1 : 0), 256);
  if (!path) return nullptr;
  const auto node =
      std::ranges::find(nodes_, path->substr(path->rfind('/') + 1), &DeviceNode::name);
  if (node == nodes_.end()) return nullptr;
  if (*path == "/dev/" + node->name) return &*node;

  const std::string start = path->starts_with('/') ? "root"
                            : folder == AT_FDCWD   ? "cwd"
                                                   : absl::StrCat("fd/", folder);
  struct stat named = {};
  const bool same =
      stat(trap.ProcPath(start + "/" + *path).c_str(), &named) == 0 && IsNode(trap, named, *node);
  return same ? &*node : nullptr;
}

const DeviceNode* NodePaths::WithStatus(const Trap& trap, const struct stat& status) const {
  const auto node = std::ranges::find_if(
      nodes_, [&](const DeviceNode& each) { return IsNode(trap, status, each); });
  return node == nodes_.end() ? nullptr : &*node;
}

void NodePaths::Stat(const Trap& trap, const DeviceNode& node) {
  struct stat status = {};
  if (stat(trap.ProcPath("root/dev/" + node.name).c_str(), &status) != 0)
    return trap.Return(-errno);
  status.st_mode = S_IFCHR | 0666;
  status.st_rdev = makedev(node.major, node.minor);
  if (trap.number() != __NR_statx) {
    const uint64_t buffer = trap.argument(trap.number() == SYS_newfstatat ? 2 : 1);
    return trap.Return(trap.Write(buffer, BytesOf(status)) ? 0 : -EFAULT);
  }
  constexpr uint32_t kAllBasicButTimes = 0x71f;
  Statx extended = {.mask = kAllBasicButTimes,
                    .blksize = static_cast<uint32_t>(status.st_blksize),
                    .nlink = 1,
                    .uid = status.st_uid,
                    .gid = status.st_gid,
                    .mode = static_cast<uint16_t>(status.st_mode),
                    .ino = status.st_ino,
                    .rdev_major = node.major,
                    .rdev_minor = node.minor,
                    .dev_major = major(status.st_dev),
                    .dev_minor = minor(status.st_dev)};
  trap.Return(trap.Write(trap.argument(4), BytesOf(extended)) ? 0 : -EFAULT);
}

}  // namespace gpukit::sandbox
