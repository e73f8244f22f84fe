#include "guest/sandbox/secrets.h"

#include <dirent.h>
#include <fcntl.h>
#include <sched.h>
#include <signal.h>
#include <sys/prctl.h>
#include <sys/stat.h>
#include <sys/syscall.h>
#include <sys/wait.h>
#include <unistd.h>

#include <cstdint>
#include <deque>
#include <functional>
#include <memory>
#include <string_view>

#include "absl/strings/str_cat.h"
#include "guest/sandbox/mount_calls.h"
#include "guest/sandbox/paths.h"

namespace gpukit::sandbox {
namespace {

constexpr const char* kWellKnown[] = {
    "/etc/apt/auth.conf", "/etc/apt/auth.conf.d", "/etc/conda",         "/etc/environment",
    "/etc/kubernetes",    "/etc/npmrc",           "/etc/pip.conf",      "/etc/rancher",
    "/etc/ssl/private",   "/sys/firmware",        "/sys/fs/bpf",        "/sys/fs/pstore",
    "/sys/kernel/debug",  "/sys/kernel/security", "/sys/kernel/tracing"};

// The rest of the system's folders is too large to walk at each start, and holds what packages
// ship.
constexpr const char* kSettings[] = {"/etc", "/usr/etc", "/usr/local/etc",
                                     "/sys/devices/virtual/dmi"};

// Breadth first, past no link. `visit` says whether to enter an entry.
void Walk(
    const std::string& top, size_t most_folders, size_t most_entries,
    const std::function<bool(int folder, const dirent& entry, const std::string& path)>& visit) {
  for (std::deque<std::string> folders = {top}; !folders.empty() && most_folders-- > 0;
       folders.pop_front()) {
    const std::unique_ptr<DIR, int (*)(DIR*)> folder(opendir(folders.front().c_str()), closedir);
    while (const dirent* entry = folder ? readdir(folder.get()) : nullptr) {
      if (most_entries-- == 0) return;
      const std::string_view name = entry->d_name;
      if (name == "." || name == ".." || entry->d_type == DT_LNK) continue;
      std::string path = absl::StrCat(folders.front(), "/", name);
      if (visit(dirfd(folder.get()), *entry, path)) folders.push_back(std::move(path));
    }
  }
}

mode_t ModeOf(int folder, const dirent& entry) {
  struct stat status = {};
  fstatat(folder, entry.d_name, &status, AT_SYMLINK_NOFOLLOW);
  return status.st_mode;
}

}  // namespace

std::vector<std::string> WellKnownSecrets(std::span<const std::string> environments) {
  std::vector<std::string> paths(std::begin(kWellKnown), std::end(kWellKnown));
  for (const std::string& prefix : environments) {
    for (const char* name : {"/.condarc", "/pip.conf"}) paths.push_back(prefix + name);
  }
  return paths;
}

std::vector<std::string> PrivateFiles(const std::string& system_folder) {
  std::vector<std::string> found;
  for (const char* settings : kSettings) {
    if (!Within(settings, system_folder) || Resolve(settings) != settings) continue;
    Walk(settings, SIZE_MAX, SIZE_MAX,
         [&](int folder, const dirent& entry, const std::string& path) {
           const mode_t mode = ModeOf(folder, entry);
           const mode_t needed = S_ISDIR(mode) ? S_IXOTH : S_IROTH;
           if ((mode & needed) != 0) return S_ISDIR(mode);
           if (faccessat(folder, entry.d_name, S_ISDIR(mode) ? X_OK : R_OK, 0) == 0)
             found.push_back(path);
           return false;
         });
  }
  return found;
}

Descriptor NamespaceOfStrangers() {
  const auto child = static_cast<pid_t>(syscall(SYS_clone, CLONE_NEWUSER, 0, 0, 0, 0));
  if (child < 0) return Descriptor(-1);
  if (child == 0) {
    prctl(PR_SET_PDEATHSIG, long{SIGKILL}, 0L, 0L, 0L);
    while (true) pause();
  }
  const std::string process = absl::StrCat("/proc/", child);
  for (const char* map : {"/uid_map", "/gid_map"}) {
    constexpr std::string_view kNobody = "65534 65534 1";
    const Descriptor file(open((process + map).c_str(), O_WRONLY | O_CLOEXEC));
    if (write(file.get(), kNobody.data(), kNobody.size()) < 0) break;
  }
  Descriptor strangers(open((process + "/ns/user").c_str(), O_RDONLY | O_CLOEXEC));
  kill(child, SIGKILL);
  waitpid(child, nullptr, __WALL);
  return strangers;
}

Descriptor CloneAsStranger(const std::string& path, const Descriptor& strangers) {
  Descriptor tree = CloneMounts(path);
  const mount_attr attributes = {.attr_set = MOUNT_ATTR_IDMAP,
                                 .propagation = MS_PRIVATE,
                                 .userns_fd = static_cast<uint64_t>(strangers.get())};
  return SetAttributes(tree, attributes) == 0 ? std::move(tree) : Descriptor(-1);
}

std::vector<std::string> NamedPipes(const std::string& folder) {
  std::vector<std::string> found;
  Walk(folder, 300, 20'000, [&](int parent, const dirent& entry, const std::string& path) {
    const int type = entry.d_type == DT_UNKNOWN ? IFTODT(ModeOf(parent, entry)) : entry.d_type;
    if (type == DT_FIFO) found.push_back(path);
    return type == DT_DIR;
  });
  return found;
}

}  // namespace gpukit::sandbox
