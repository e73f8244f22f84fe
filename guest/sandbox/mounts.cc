#include "guest/sandbox/mounts.h"

#include <fcntl.h>
#include <sys/stat.h>
#include <unistd.h>

#include <algorithm>
#include <cerrno>
#include <cstddef>
#include <cstdint>
#include <string_view>
#include <utility>
#include <vector>

#include "absl/strings/ascii.h"
#include "absl/strings/str_cat.h"
#include "absl/strings/str_replace.h"
#include "guest/sandbox/mount_calls.h"
#include "guest/sandbox/nodes.h"
#include "guest/sandbox/pinning.h"
#include "guest/sandbox/secrets.h"

namespace gpukit::sandbox {
namespace {

using Kind = View::Kind;

// One tmpfs holds all scratch folders, and the skeleton of the root. While they are built, it lies
// over the host's /dev, of which all that is needed has been picked up.
constexpr char kScratch[] = "/dev";
constexpr char kRoot[] = "/dev/root";

// Mounts that are not attached yet.
struct Graft {
  std::string path;  // In the sandbox.
  Descriptor tree;
};

// Its paths are the sandbox's, but for PickUp's. It keeps the first failure.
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

  Graft Restrict(Graft graft, uint64_t attributes) {
    Check(graft.tree.get(), "bind", graft.path);
    Check(SetAttributes(graft.tree, {.attr_set = attributes}), "restrict", graft.path);
    return graft;
  }

  Graft PickUp(const std::string& source, const std::string& path, uint64_t attributes) {
    return Restrict({path, CloneMounts(source)}, attributes);
  }

  Graft NewScratch(const std::string& path, mode_t mode, uint64_t attributes = kWritableMount) {
    const std::string source = absl::StrCat(kScratch, "/", ++scratch_count_);
    Check(S_ISDIR(mode) ? mkdir(source.c_str(), mode) : mknod(source.c_str(), mode, 0), "make",
          path);
    return PickUp(source, path, attributes);
  }

  void PutDown(const Graft& graft) {
    if (!status_.ok()) return;
    if (struct stat status = {}; access(Real(graft.path).c_str(), F_OK) != 0) {
      fstat(graft.tree.get(), &status);
      S_ISDIR(status.st_mode) ? MakeFolders(graft.path) : Write(graft.path, "");
    }
    Check(Attach(graft.tree, Real(graft.path)), "bind", graft.path);
  }

  // With something that nobody may read. What has gone meanwhile needs none.
  void Mask(const std::string& path) {
    struct stat status = {};
    if (lstat(Real(path).c_str(), &status) != 0 || S_ISLNK(status.st_mode)) return;
    PutDown(NewScratch(path, S_ISDIR(status.st_mode) ? S_IFDIR : S_IFREG, kReadOnlyMount));
  }

  void Mount(const char* type, const std::string& path, const char* options, unsigned long flags) {
    MakeFolders(path);
    Check(sandbox::Mount(type, Real(path), flags, options), "mount", path);
  }

  // Not what is mounted beneath it.
  void Seal(const std::string& path) {
    const Descriptor mount(open(Real(path).c_str(), O_PATH | O_CLOEXEC));
    Check(SetAttributes(mount, {.attr_set = MOUNT_ATTR_RDONLY}, 0), "restrict", path);
  }

  // Whatever uses the folders reports a failure.
  static void MakeFolders(const std::string& path, mode_t mode = 0755) {
    for (size_t end = path.find('/', 1); end != std::string::npos; end = path.find('/', end + 1)) {
      mkdir(Real(path.substr(0, end)).c_str(), 0755);
    }
    mkdir(Real(path).c_str(), mode);
  }

  // One that is there already is the host's own.
  static void Link(const std::string& path, const std::string& target) {
    MakeFolders(FolderOf(path));
    [[maybe_unused]] const int result = symlink(target.c_str(), Real(path).c_str());
  }

  void Write(const std::string& path, std::string_view text, mode_t mode = 0644) {
    if (!status_.ok()) return;
    MakeFolders(FolderOf(path));
    const Descriptor file(open(Real(path).c_str(), O_WRONLY | O_CREAT | O_CLOEXEC, mode));
    Check(file.error() != 0 ? -1 : write(file.get(), text.data(), text.size()), "write", path);
  }

  static std::string Real(const std::string& path) { return kRoot + path; }

 private:
  absl::Status status_;
  int scratch_count_ = 0;
};

std::vector<Graft> PickUpHost(Builder& builder, const View& view, const SystemMounts& system) {
  std::vector<Graft> grafts;
  constexpr uint64_t kDevice = MOUNT_ATTR_NOSUID | MOUNT_ATTR_RDONLY;
  for (const char* name : {"null", "zero", "full", "random", "urandom", "tty"}) {
    const std::string path = absl::StrCat("/dev/", name);
    if (access(path.c_str(), F_OK) == 0) grafts.push_back(builder.PickUp(path, path, kDevice));
  }
  // The sandbox's /dev/pts is its own, and ttyname looks in /dev next.
  for (int fd = STDIN_FILENO; fd <= STDERR_FILENO; ++fd) {
    const char* const terminal = ttyname(fd);
    if (terminal == nullptr) continue;
    grafts.push_back(builder.PickUp(terminal, "/dev/console", kDevice));
    break;
  }
  for (const auto& [path, kind] : view.mounts) {
    if (const auto found = system.find(path); found != system.end()) {
      Descriptor tree(fcntl(found->second.get(), F_DUPFD_CLOEXEC, 0));
      grafts.push_back(builder.Restrict({path, std::move(tree)}, kReadOnlyMount));
    } else if (kind != Kind::kScratch) {
      grafts.push_back(
          builder.PickUp(path, path, kind == Kind::kWritable ? kWritableMount : kReadOnlyMount));
    }
  }
  return grafts;
}

void AddScratch(Builder& builder, const View& view, std::vector<Graft>& grafts) {
  const std::string options = absl::StrCat("mode=755,size=", view.scratch_bytes,
                                           ",nr_inodes=", view.scratch_bytes / 4096 + 4096);
  builder.Check(Mount("tmpfs", kScratch, MS_NOSUID | MS_NODEV, options.c_str()), "mount", "/tmp");
  if (!builder.status().ok()) return;
  mkdir(kRoot, 0755);
  if (!view.mounts.contains("/")) grafts.push_back(builder.NewScratch("/", S_IFDIR | 0755));
  for (const auto& [path, kind] : view.mounts) {
    if (kind != Kind::kScratch || (view.Shows(FolderOf(path)) && path != "/dev" && !IsFolder(path)))
      continue;
    // In a folder that is sticky and open to all, the kernel refuses O_CREAT on another's device.
    const mode_t mode = path.ends_with("/tmp") ? 01777 : path == view.home ? 0700 : 0755;
    grafts.push_back(builder.NewScratch(path, S_IFDIR | mode));
  }
}

// The NVIDIA nodes are empty files: the launcher answers for them.
void FillDev(Builder& builder, const broker::Welcome& welcome) {
  for (const DeviceNode& node : GrantedNodes(welcome)) builder.Write("/dev/" + node.name, "", 0666);
  Builder::MakeFolders("/dev/shm", 01777);
  builder.Mount("devpts", "/dev/pts", "newinstance,ptmxmode=0666,mode=620", MS_NOSUID | MS_NOEXEC);
  constexpr std::pair<const char*, const char*> kLinks[] = {
      {"/dev/ptmx", "pts/ptmx"},          {"/dev/fd", "/proc/self/fd"},
      {"/dev/stdin", "/proc/self/fd/0"},  {"/dev/stdout", "/proc/self/fd/1"},
      {"/dev/stderr", "/proc/self/fd/2"},
  };
  for (const auto& [path, target] : kLinks) Builder::Link(path, target);
}

void ReplaceDriverFiles(Builder& builder, const broker::Welcome& welcome) {
  std::string devices = Directory("/proc").Read("devices").text;
  builder.Mount("tmpfs", "/proc/driver", "mode=755,size=1m", MS_NOSUID | MS_NODEV);
  builder.Write("/proc/driver/nvidia/params",
                "ModifyDeviceFiles: 0\nDeviceFileUID: 0\nDeviceFileGID: 0\nDeviceFileMode: 438\n");
  builder.Write("/proc/driver/nvidia/version",
                absl::StrCat("NVRM version: NVIDIA UNIX Open Kernel Module for x86_64  ",
                             welcome.driver_version, "  Release Build\n"));
  builder.Write(kPinLibraryPath, PinLibrary(), 0555);
  // Programs take the first match, so these go before the host's.
  absl::StrReplaceAll({{"Character devices:\n",
                        absl::StrCat("Character devices:\n", kNvidiaMajor, " nvidia\n",
                                     kNvidiaMajor, " nvidiactl\n", UvmMajor(), " nvidia-uvm\n")}},
                      &devices);
  builder.Write("/proc/driver/.devices", devices);
  builder.Seal("/proc/driver");
  builder.PutDown(
      builder.PickUp(Builder::Real("/proc/driver/.devices"), "/proc/devices", kReadOnlyMount));
}

// Much of /proc obeys uid 0 even without capabilities. Processes' own folders stay writable, as
// CUDA needs.
void ProtectProc(Builder& builder) {
  // With a user namespace of its own the guest would have capabilities again.
  builder.Write("/proc/sys/user/max_user_namespaces", "0");
  for (const Directory::Entry& entry : Directory(Builder::Real("/proc")).List()) {
    const std::string path = "/proc/" + entry.name;
    struct stat status = {};
    if (absl::ascii_isdigit(entry.name.front()) || path == "/proc/driver" ||
        lstat(Builder::Real(path).c_str(), &status) != 0) {
      continue;
    }
    if ((geteuid() == 0 && (status.st_mode & S_IROTH) == 0) || path == "/proc/keys") {
      builder.Mask(path);
    } else if (S_ISDIR(status.st_mode) ||
               (S_ISREG(status.st_mode) && (status.st_mode & 0222) != 0)) {
      builder.PutDown(builder.PickUp(Builder::Real(path), path, kReadOnlyMount));
    }
  }
  builder.Mask("/proc/sys/net/ipv4/tcp_fastopen_key");
}

}  // namespace

SystemMounts HideSystemSecrets(View& view) {
  SystemMounts mounts;
  const bool is_wide = view.mounts.contains("/");
  const Descriptor strangers = geteuid() == 0 && !is_wide ? NamespaceOfStrangers() : Descriptor(-1);
  for (const auto& [path, kind] : view.mounts) {
    if (kind != Kind::kSystem) continue;
    Descriptor tree = strangers.get() < 0 ? Descriptor(-1) : CloneAsStranger(path, strangers);
    if (tree.get() >= 0) {
      mounts.emplace(path, std::move(tree));
      continue;
    }
    for (const std::string& file : PrivateFiles(path)) {
      if (view.At(file) == Kind::kSystem) view.masked.push_back(file);
    }
  }
  return mounts;
}

absl::Status BuildFileSystem(const View& view, const SystemMounts& system,
                             const broker::Welcome& welcome) {
  Builder builder;
  const mode_t user_mask = umask(0);
  builder.Check(Mount(nullptr, "/", MS_REC | MS_PRIVATE, nullptr), "detach", "/");
  if (!builder.status().ok()) return builder.status();
  std::vector<Graft> grafts = PickUpHost(builder, view, system);
  AddScratch(builder, view, grafts);
  std::ranges::sort(grafts, {}, &Graft::path);  // Outer ones first.
  for (const Graft& graft : grafts) builder.PutDown(graft);
  if (!builder.status().ok()) return builder.status();

  builder.Mount("proc", "/proc", nullptr, MS_NOSUID | MS_NODEV | MS_NOEXEC);
  if (!builder.status().ok()) return builder.status();
  FillDev(builder, welcome);
  ReplaceDriverFiles(builder, welcome);
  ProtectProc(builder);
  Builder::MakeFolders(view.working_folder);
  for (const auto& [path, target] : view.links) {
    if (!view.Shows(path)) Builder::Link(path, target);
  }
  for (const std::string& path : view.masked) builder.Mask(path);
  builder.Seal("/");
  // With no capability and no open folder, there is no way back out.
  builder.Check(chroot(kRoot), "enter", "/");
  if (chdir(view.working_folder.c_str()) != 0) builder.Check(chdir("/"), "enter", "/");
  umask(user_mask);
  return builder.status();
}

}  // namespace gpukit::sandbox
