#include "hal/linux/process_info.h"

#include <algorithm>
#include <cstddef>
#include <cstdint>
#include <map>
#include <memory>
#include <string_view>
#include <vector>

#include "absl/strings/ascii.h"
#include "absl/strings/match.h"
#include "absl/strings/str_cat.h"
#include "absl/strings/str_split.h"
#include "absl/strings/strip.h"
#include "hal/linux/attribute.h"
#include "platform/file.h"
#include "platform/kernel.h"
#include "platform/mutex.h"

namespace gpukit {
namespace {

constexpr size_t kLongestName = 256;
constexpr size_t kLongestCommand = 4096;

// Lines read "0::/path" or "4:memory:/path". On a hybrid system the unified one may be just "/".
std::string CgroupPath(std::string_view text) {
  std::string_view best;
  for (const std::string_view line : Lines(text)) {
    const std::vector<std::string_view> parts = absl::StrSplit(line, absl::MaxSplits(':', 2));
    if (parts.size() == 3 && (best.size() <= 1 || (parts[0] == "0" && parts[2].size() > 1))) {
      best = parts[2];
    }
  }
  return std::string(best.substr(0, kLongestCommand));
}

// Runtimes name a container's cgroup by its id of 64 hexadecimal digits: "docker-ID.scope",
// "cri-containerd-ID.scope", "libpod-ID.scope", or the id alone. Kubernetes puts "podUID" above it,
// with underscores for dashes under systemd.
void FindContainer(ProcessInfo& info) {
  constexpr size_t kUidSize = 36;
  for (const std::string_view part : absl::StrSplit(info.cgroup, '/')) {
    for (const std::string_view word : absl::StrSplit(part, absl::ByAnyChar("-.:"))) {
      if (word.size() == 64 && std::ranges::all_of(word, absl::ascii_isxdigit)) {
        info.container_id = word;
      }
    }
    const size_t pod = part.rfind("pod");
    if (pod == std::string_view::npos) continue;
    std::string uid(part.substr(pod + 3, kUidSize));
    std::ranges::replace(uid, '_', '-');
    const auto in_uid = [](char c) { return c == '-' || absl::ascii_isxdigit(c); };
    if (uid.size() == kUidSize && std::ranges::all_of(uid, in_uid) &&
        std::ranges::count(uid, '-') == 4) {
      info.pod_id = uid;
    }
  }
}

class Users {
 public:
  explicit Users(std::string root) : root_(std::move(root)) {}

  std::string Name(uint32_t uid) {
    MutexLock lock(mutex_);
    if (const auto known = names_.find(uid); known != names_.end()) return known->second;
    lock.unlock();
    const std::string name = Find(uid);
    lock.lock();
    return names_.emplace(uid, name).first->second;
  }

 private:
  std::string Find(uint32_t uid) const {
    if (root_ == "/") return UserName(uid);
    const FileText passwd = Directory(root_).Read("etc/passwd", size_t{4} << 20);
    if (passwd.text.empty()) return UserName(uid);
    for (const std::string_view line : Lines(passwd.text)) {
      const std::vector<std::string_view> fields = absl::StrSplit(line, ':');
      if (fields.size() > 2 && NumberAfter(fields[2], "") == uid) return std::string(fields[0]);
    }
    return "";
  }

  const std::string root_;
  Mutex mutex_;
  std::map<uint32_t, std::string> names_ GUARDED_BY(mutex_);
};

ProcessInfo Describe(const std::string& root, int64_t pid, Users& users) {
  const Directory process(absl::StrCat(root, "/proc/", pid));
  ProcessInfo info = {.pid = pid};

  const std::string comm = process.Read("comm", kLongestName).text;
  info.name = absl::StripSuffix(std::string_view(comm).substr(0, comm.find('\0')), "\n");
  info.command = process.Read("cmdline", kLongestCommand).text;
  const std::string program = info.command.substr(0, info.command.find('\0'));
  info.command.erase(info.command.find_last_not_of('\0') + 1);
  std::ranges::replace(info.command, '\0', ' ');
  // The kernel cuts names at 15 bytes.
  const std::string file_name = program.substr(program.rfind('/') + 1, kLongestName);
  if (info.name.empty() || (info.name.size() == 15 && file_name.starts_with(info.name))) {
    info.name = file_name.substr(0, file_name.find(' ', info.name.size()));
  }

  const std::string status = process.Read("status").text;
  const std::string_view uids = LineAfter(status, "Uid:");
  info.uid = NumberAfter(uids.substr(0, uids.find_first_of("\t ")), "");
  if (info.uid) info.user = users.Name(*info.uid);

  info.cgroup = CgroupPath(process.Read("cgroup").text);
  FindContainer(info);
  return info;
}

}  // namespace

bool HasOwnPids(const Directory& proc) {
  constexpr std::string_view kHosts = "pid:[4026531836]";
  std::string space = proc.ReadLink("1/ns/pid");
  // With several ids, this process sees a /proc from further out.
  if (space.empty() && !absl::StrContains(LineAfter(proc.Read("self/status").text, "NSpid:"), '\t'))
    space = proc.ReadLink("self/ns/pid");
  return !space.empty() && space != kHosts;
}

ProcessLookup MakeNvidiaProcessLookup(const std::string& root) {
  return [root, lookup = MakeProcessLookup(root)](int64_t pid) {
    const Directory proc(root + "/proc");
    if (!HasOwnPids(proc)) return lookup(pid);
    const Directory fds = proc.Open(absl::StrCat(pid, "/fd"));
    const bool uses_gpu = std::ranges::any_of(fds.List(), [&](const Directory::Entry& fd) {
      const std::string target = fds.ReadLink(fd.name);
      return target.starts_with("/dev/nvidia") || target == "/dev/dxg";
    });
    return uses_gpu ? lookup(pid) : ProcessInfo{pid};
  };
}

ProcessLookup MakeProcessLookup(const std::string& root) {
  return [root, users = std::make_shared<Users>(root)](int64_t pid) {
    return Describe(root, pid, *users);
  };
}

}  // namespace gpukit
