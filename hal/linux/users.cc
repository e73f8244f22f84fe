#include "hal/linux/users.h"

#include <cstddef>
#include <string_view>
#include <vector>

#include "absl/strings/str_split.h"
#include "hal/linux/attribute.h"
#include "platform/kernel.h"

namespace gpukit {

std::optional<uint32_t> UidOf(const Directory& process) {
  const std::string status = process.Read("status").text;
  const std::string_view uids = LineAfter(status, "Uid:");
  return NumberAfter(uids.substr(0, uids.find_first_of("\t ")), "");
}

std::string Users::Name(uint32_t uid) {
  MutexLock lock(mutex_);
  if (const auto known = names_.find(uid); known != names_.end()) return known->second;
  lock.unlock();
  const std::string name = Find(uid);
  lock.lock();
  return names_.emplace(uid, name).first->second;
}

std::string Users::Find(uint32_t uid) const {
  if (root_ == "/") return UserName(uid);
  const FileText passwd = Directory(root_).Read("etc/passwd", size_t{4} << 20);
  if (passwd.text.empty()) return UserName(uid);
  for (const std::string_view line : Lines(passwd.text)) {
    const std::vector<std::string_view> fields = absl::StrSplit(line, ':');
    if (fields.size() > 2 && NumberAfter(fields[2], "") == uid) return std::string(fields[0]);
  }
  return "";
}

}  // namespace gpukit
