#include "hal/linux/kept_files.h"

#include <fcntl.h>
#include <sys/resource.h>
#include <sys/stat.h>
#include <unistd.h>

#include <algorithm>
#include <array>
#include <atomic>

#include "hal/linux/folder_stamp.h"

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

// Nothing unless it is of less than a page.
std::optional<FileText> ReadWhole(const Descriptor& file) {
  std::array<char, 4096> buffer;
  const ssize_t size = pread(file.get(), buffer.data(), buffer.size(), 0);
  if (size < 0 || static_cast<size_t>(size) == buffer.size()) return std::nullopt;
  return FileText{std::string(buffer.data(), size)};
}

}  // namespace

KeptFiles::KeptFiles(std::string root, const Directory::Observer* observer, const std::string& path)
    : root_(std::move(root)), observer_(observer), path_(path), whole_path_(root_ + "/" + path) {}

bool KeptFiles::Unchanged() const {
  return stamp_ && folder_->error() == 0 && stamp_ == FolderStamp(AT_FDCWD, whole_path_) &&
         std::ranges::all_of(subfolder_stamps_, [&](const auto& entry) {
           return entry.second && entry.second == FolderStamp(folder_->fd(), entry.first);
         });
}

void KeptFiles::BeginSample() {
  if (Unchanged()) return;
  Forget();
  ++generation_;
  if (keeping()) stamp_ = FolderStamp(AT_FDCWD, whole_path_);
  folder_ = Directory(root_, observer_).Open(path_);
}

void KeptFiles::Watch(std::string_view subfolder) {
  if (!keeping()) return;
  const auto [entry, added] = subfolder_stamps_.try_emplace(subfolder);
  if (added) entry->second = FolderStamp(folder_->fd(), entry->first);
}

FileText KeptFiles::Read(std::string_view name) {
  if (const auto kept = files_.find(name); kept != files_.end()) {
    if (std::optional<FileText> text = ReadWhole(kept->second)) return *std::move(text);
    files_.erase(kept);
    ++Room();
  } else if (keeping()) {
    if (const size_t slash = name.rfind('/'); slash != name.npos) Watch(name.substr(0, slash));
    if (std::optional<FileText> text = Keep(std::string(name))) return *std::move(text);
  }
  return folder_->Read(std::string(name));
}

std::optional<FileText> KeptFiles::Keep(const std::string& name) {
  if (Room() <= 0) return std::nullopt;
  Descriptor file = folder_->OpenFile(name);
  if (file.error() != 0) return FileText{.error = file.error()};
  // No stamp covers what a link leads to.
  struct stat status = {};
  fstatat(folder_->fd(), name.c_str(), &status, AT_SYMLINK_NOFOLLOW);
  std::optional<FileText> text = S_ISREG(status.st_mode) ? ReadWhole(file) : std::nullopt;
  if (text) {
    files_.emplace(name, std::move(file));
    --Room();
  }
  return text;
}

void KeptFiles::Forget() {
  Room() += static_cast<int64_t>(files_.size());
  files_.clear();
  subfolder_stamps_.clear();
}

}  // namespace gpukit
