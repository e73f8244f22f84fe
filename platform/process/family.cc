#include "platform/process/family.h"

#include <cstddef>
#include <utility>
#include <vector>

#include "absl/strings/numbers.h"
#include "absl/strings/str_split.h"

namespace gpukit {

Family::Family(std::string root, bool with_self) : root_(std::move(root)), with_self_(with_self) {
  if (const auto link = ReadProcessLink(root_, std::nullopt)) self_ = link->pid;
}

std::optional<bool> Family::Includes(int64_t pid) {
  constexpr int kMostGenerations = 256;
  constexpr size_t kMostAnswers = 65536;
  if (!self_) return std::nullopt;
  if (pid == self_) return with_self_;
  std::optional<ProcessLink> link = ReadProcessLink(root_, pid);
  if (!link) {
    const auto last = last_answers_.find(pid);
    return last != last_answers_.end() ? std::optional(last->second) : std::nullopt;
  }
  for (int i = 0; i < kMostGenerations && link && link->parent != self_; ++i) {
    link = link->parent > 0 ? ReadProcessLink(root_, link->parent) : std::nullopt;
  }
  if (last_answers_.size() == kMostAnswers) last_answers_.clear();
  return last_answers_[pid] = link && link->parent == self_;
}

std::optional<ProcessLink> ParseProcessStat(std::string_view text) {
  // "PID (NAME) STATE PARENT ...", and the name may hold anything.
  const size_t name_end = text.rfind(") ");
  if (name_end == std::string_view::npos) return std::nullopt;
  const std::vector<std::string_view> fields =
      absl::StrSplit(text.substr(name_end + 2), absl::MaxSplits(' ', 2));
  ProcessLink link;
  if (fields.size() < 2 || !absl::SimpleAtoi(text.substr(0, text.find(' ')), &link.pid) ||
      !absl::SimpleAtoi(fields[1], &link.parent)) {
    return std::nullopt;
  }
  return link;
}

}  // namespace gpukit
