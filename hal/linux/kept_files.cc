#include "hal/linux/kept_files.h"

#include <sys/resource.h>
#include <sys/stat.h>
#include <unistd.h>

#include <algorithm>
#include <array>
#include <atomic>
#include <optional>

namespace gpukit {
namespace {

// How many more may be kept. Half of the process's descriptors are left for the rest of it.
std::atomic<int64_t>& Room() {
  static std::atomic<int64_t> room = [] {
    rlimit limit = {};
    getrlimit(RLIMIT_NOFILE, &limit);
    return static_cast<int64_t>(std::min<rlim_t>(limit.rlim_cur / 2, 4096));
  }();
  return room;
}

// Nothing unless it is a plain file that still has its name, and of less than a page.
std::optional<FileText> ReadWhole(const Descriptor& file) {
  struct stat status = {};
  if (fstat(file.get(), &status) != 0 || !S_ISREG(status.st_mode) || status.st_nlink == 0) {
    return std::nullopt;
  }
  std::array<char, 4096> buffer;
  const ssize_t size = pread(file.get(), buffer.data(), buffer.size(), 0);
  if (size < 0 || static_cast<size_t>(size) == buffer.size()) return std::nullopt;
  return FileText{std::string(buffer.data(), size)};
}

}  // namespace

void KeptFiles::Use(const Directory& folder) {
  folder_ = &folder;
  struct stat status = {};
  fstat(folder.fd(), &status);
  const std::pair<uint64_t, uint64_t> identity(status.st_dev, status.st_ino);
  seen_before_ = std::exchange(identity_, identity) == identity;
  if (!seen_before_) Forget();
}

FileText KeptFiles::Read(std::string_view name) {
  if (const auto kept = files_.find(name); kept != files_.end()) {
    if (std::optional<FileText> text = ReadWhole(kept->second)) return *std::move(text);
    files_.erase(kept);
    ++Room();
  } else if (seen_before_ && Room() > 0) {
    Descriptor file = folder_->OpenFile(std::string(name));
    if (file.error() != 0) return {.error = file.error()};
    if (std::optional<FileText> text = ReadWhole(file)) {
      files_.emplace(name, std::move(file));
      --Room();
      return *std::move(text);
    }
  }
  return folder_->Read(std::string(name));
}

void KeptFiles::Forget() {
  Room() += static_cast<int64_t>(files_.size());
  files_.clear();
}

}  // namespace gpukit
