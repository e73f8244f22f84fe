#include "guest/sandbox/mounts.h"

#include <fcntl.h>
#include <sys/mount.h>
#include <sys/stat.h>
#include <sys/syscall.h>
#include <unistd.h>

#include <algorithm>
#include <cerrno>
#include <cstddef>
#include <cstdint>
#include <string_view>
#include <utility>

#include "absl/strings/ascii.h"
#include "absl/strings/str_cat.h"
#include "absl/strings/str_replace.h"
#include "guest/sandbox/linux_abi.h"
#include "guest/sandbox/nodes.h"
#include "guest/sandbox/pinning.h"
#include "platform/file.h"

namespace gpukit::sandbox {
namespace {

constexpr uint64_t kWritable = abi::kMountNoSuid | abi::kMountNoDev;
constexpr uint64_t kReadOnly = kWritable | abi::kMountReadOnly;

bool IsFolder(const std::string& path) {
  struct stat status = {};
  return stat(path.c_str(), &status) == 0 && S_ISDIR(status.st_mode);
}

// A part of the host's tree, picked up before the mounts that would hide it.
struct Graft {
  std::string path;
  Descriptor tree;
  bool folder;
};

// Keeps the first failure; the caller never goes on after one.
class Builder {
 public:
  const absl::Status& status() const { return status_; }

  void Check(long result, std::string_view action, std::string_view path) {
    if (result >= 0 || !status_.ok()) return;
    const int error = errno;
    status_ = absl::UnknownError(absl::StrCat("cannot ", action, " ", path,
                                              " in the sandbox: ", ErrorText(error),
                                              error == ENOSYS ? "; this needs Linux 5.19" : ""));
  }

  void Restrict(int fd, const std::string& path, uint64_t attributes) {
    const abi::MountAttr attr = {.set = attributes};
    Check(syscall(abi::kMountSetattr, fd, fd == AT_FDCWD ? path.c_str() : "",
                  AT_EMPTY_PATH | abi::kAtRecursive, &attr, sizeof(attr)),
          "restrict", path);
  }

  Graft PickUp(const std::string& path, uint64_t attributes) {
    const long tree = syscall(abi::kOpenTree, AT_FDCWD, path.c_str(),
                              abi::kOpenTreeClone | abi::kAtRecursive | O_CLOEXEC);
    Check(tree, "bind", path);
    Graft graft = {path, Descriptor(static_cast<int>(tree)), IsFolder(path)};
    Restrict(graft.tree.get(), path, attributes);
    return graft;
  }

  void PutDown(const Graft& graft) {
    if (access(graft.path.c_str(), F_OK) != 0) {
      graft.folder ? MakeFolders(graft.path) : Write(graft.path, "");
    }
    Check(syscall(abi::kMoveMount, graft.tree.get(), "", AT_FDCWD, graft.path.c_str(),
                  abi::kMoveMountFromEmptyPath),
          "bind", graft.path);
  }

  void Mount(const char* type, const std::string& path, const char* options,
             unsigned long flags = MS_NOSUID | MS_NODEV) {
    Check(mount(type, path.c_str(), type, flags, options), "mount", path);
  }

  // Whatever uses the folders reports a failure.
  static void MakeFolders(const std::string& path, mode_t mode = 0755) {
    for (size_t end = path.find('/', 1); end != std::string::npos; end = path.find('/', end + 1)) {
      mkdir(path.substr(0, end).c_str(), 0755);
    }
    mkdir(path.c_str(), mode);
  }

  void Write(const std::string& path, std::string_view text, mode_t mode = 0644) {
    if (!status_.ok()) return;
    MakeFolders(path.substr(0, path.rfind('/')));
    const Descriptor file(open(path.c_str(), O_WRONLY | O_CREAT | O_CLOEXEC, mode));
    Check(file.error() != 0 ? -1 : write(file.get(), text.data(), text.size()), "write", path);
  }

 private:
  absl::Status status_;
};

// The NVIDIA nodes are empty files: the launcher answers for them.
void FillDev(Builder& builder, const broker::Welcome& welcome) {
  for (const DeviceNode& node : GrantedNodes(welcome)) builder.Write("/dev/" + node.name, "", 0666);
  Builder::MakeFolders("/dev/shm", 01777);
  Builder::MakeFolders("/dev/pts");
  builder.Mount("devpts", "/dev/pts", "newinstance,ptmxmode=0666,mode=620", MS_NOSUID | MS_NOEXEC);
  constexpr std::pair<const char*, const char*> kLinks[] = {
      {"/dev/ptmx", "pts/ptmx"},          {"/dev/fd", "/proc/self/fd"},
      {"/dev/stdin", "/proc/self/fd/0"},  {"/dev/stdout", "/proc/self/fd/1"},
      {"/dev/stderr", "/proc/self/fd/2"},
  };
  for (const auto& [path, target] : kLinks) builder.Check(symlink(target, path), "link", path);
}

void ReplaceDriverFiles(Builder& builder, const broker::Welcome& welcome) {
  std::string devices = Directory("/proc").Read("devices").text;
  builder.Mount("tmpfs", "/proc/driver", "mode=755,size=1m");
  builder.Write("/proc/driver/nvidia/params",
                "ModifyDeviceFiles: 0\nDeviceFileUID: 0\nDeviceFileGID: 0\nDeviceFileMode: 438\n");
  builder.Write("/proc/driver/nvidia/version",
                absl::StrCat("NVRM version: NVIDIA UNIX Open Kernel Module for x86_64  ",
                             welcome.driver_version, "  Release Build\n"));
  builder.Write(kPinLibraryPath, PinLibrary(), 0555);
  // Programs take the first match, so these go before the host's.
  absl::StrReplaceAll({{"Character devices:\n",
                        absl::StrCat("Character devices:\n", kNvidiaMajor, " nvidia\n",
                                     kNvidiaMajor, " nvidiactl\n", kUvmMajor, " nvidia-uvm\n")}},
                      &devices);
  builder.Write("/proc/driver/.devices", devices);
  Graft list = builder.PickUp("/proc/driver/.devices", kReadOnly);
  list.path = "/proc/devices";
  builder.PutDown(list);
}

// Much of /proc obeys uid 0 even without capabilities. Processes' own folders stay writable, as
// CUDA needs.
void ProtectProc(Builder& builder) {
  // With a user namespace of its own the guest would have capabilities again.
  builder.Write("/proc/sys/user/max_user_namespaces", "0");
  for (const Directory::Entry& entry : Directory("/proc").List()) {
    const std::string path = "/proc/" + entry.name;
    struct stat status = {};
    if (absl::ascii_isdigit(entry.name.front()) || lstat(path.c_str(), &status) != 0) continue;
    if (S_ISDIR(status.st_mode) || (S_ISREG(status.st_mode) && (status.st_mode & 0222) != 0)) {
      builder.PutDown(builder.PickUp(path, kReadOnly));
    }
  }
}

}  // namespace

absl::Status BuildFileSystem(const MountPlan& plan, const broker::Welcome& welcome) {
  Builder builder;
  const mode_t user_mask = umask(0);
  builder.Check(mount(nullptr, "/", nullptr, MS_REC | MS_PRIVATE, nullptr), "detach", "/");
  if (!builder.status().ok()) return builder.status();

  std::vector<Graft> grafts;
  for (const char* name : {"null", "zero", "full", "random", "urandom", "tty"}) {
    const std::string path = absl::StrCat("/dev/", name);
    if (access(path.c_str(), F_OK) != 0) continue;
    grafts.push_back(builder.PickUp(path, abi::kMountNoSuid | abi::kMountReadOnly));
  }
  for (const std::string& path : plan.binds) grafts.push_back(builder.PickUp(path, kWritable));
  std::ranges::sort(grafts, {}, &Graft::path);  // Outer ones first.
  std::vector<Graft> if_hidden;
  for (const std::string& path : plan.keep_visible)
    if_hidden.push_back(builder.PickUp(path, kReadOnly));

  builder.Restrict(AT_FDCWD, "/", kReadOnly);
  for (const char* folder : kPrivateFolders) {
    if (IsFolder(folder)) builder.Mount("tmpfs", folder, "mode=1777");
  }
  builder.Mount("proc", "/proc", nullptr, MS_NOSUID | MS_NODEV | MS_NOEXEC);
  if (!builder.status().ok()) return builder.status();

  FillDev(builder, welcome);
  ReplaceDriverFiles(builder, welcome);
  ProtectProc(builder);
  for (const Graft& graft : grafts) builder.PutDown(graft);
  for (const Graft& graft : if_hidden) {
    if (access(graft.path.c_str(), F_OK) != 0) builder.PutDown(graft);
  }
  // Entered anew, so that it is the sandbox's folder of that name.
  Builder::MakeFolders(plan.working_folder);
  if (chdir(plan.working_folder.c_str()) != 0) builder.Check(chdir("/"), "enter", "/");
  umask(user_mask);
  return builder.status();
}

}  // namespace gpukit::sandbox
