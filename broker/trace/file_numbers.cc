#include "broker/trace/file_numbers.h"

#include <sys/syscall.h>
#include <unistd.h>

#include <algorithm>
#include <string>
#include <vector>

#include "absl/strings/str_cat.h"
#include "platform/file.h"

namespace gpukit::trace {
namespace {

std::string LinkOf(pid_t process, int fd) {
  return Directory("/proc").ReadLink(absl::StrCat(process, "/fd/", fd));
}

}  // namespace

void FileNumbers::Opened(pid_t process, std::string_view path, int result) {
  const std::optional<rm::Node> node = NodeAt(path);
  if (!node) return;
  const int number = result < 0 ? -1 : ++last_;
  if (result >= 0) known_[{process, result}] = {number, *node};
  writer_.Write({.op = Event::Op::kOpen,
                 .fd = number,
                 .node = *node,
                 .result = result < 0 ? result : number});
}

void FileNumbers::Closed(pid_t process, int fd) {
  const auto entry = known_.extract({process, fd});
  if (!entry) return;
  const int number = entry.mapped().number;
  if (std::ranges::none_of(known_, [&](auto& other) { return other.second.number == number; })) {
    writer_.Write({.op = Event::Op::kClose, .fd = number});
  }
}

void FileNumbers::Review(pid_t process, bool ended) {
  std::vector<int> gone;
  for (const auto& [key, file] : known_) {
    if (key.first == process && (ended || LinkOf(process, key.second).empty())) {
      gone.push_back(key.second);
    }
  }
  for (const int fd : gone) Closed(process, fd);
}

std::optional<FileNumbers::File> FileNumbers::Find(pid_t process, int fd) {
  if (!known_.contains({process, fd})) {
    const auto same = std::ranges::find_if(known_, [&](const auto& other) {
      constexpr int kCompareFiles = 0;  // KCMP_FILE.
      return syscall(SYS_kcmp, process, other.first.first, kCompareFiles, fd, other.first.second) ==
             0;
    });
    if (same != known_.end()) return known_[{process, fd}] = same->second;
    Opened(process, LinkOf(process, fd), fd);
  }
  const auto found = known_.find({process, fd});
  return found == known_.end() ? std::nullopt : std::optional(found->second);
}

}  // namespace gpukit::trace
