#include "hal/linux/kept_files.h"

#include <sys/resource.h>
#include <unistd.h>

#include <algorithm>
#include <array>
#include <atomic>
#include <cerrno>

#include "platform/clock.h"
#include "platform/kernel.h"

namespace gpukit {
namespace {

// A driver may add files a while after their folder.
constexpr int64_t kLifetimeNs = 10'000'000'000;

// How many more may be kept. Half of the process's descriptors are left for the rest of it.
std::atomic<int64_t>& Room() {
  static std::atomic<int64_t> room = [] {
    rlimit limit = {};
    getrlimit(RLIMIT_NOFILE, &limit);
    return static_cast<int64_t>(std::min<rlim_t>(limit.rlim_cur / 2, 4096));
  }();
  return room;
}

}  // namespace

KeptFiles::KeptFiles(std::string root, const Directory::Observer* observer, std::string path)
    : root_(std::move(root)), observer_(observer), path_(std::move(path)) {}

void KeptFiles::BeginSample() {
  const int64_t now_ns = MonotonicNanos();
  if (keeping_ && now_ns - opened_ns_ < kLifetimeNs) return;
  Forget();
  folder_ = Directory(root_, observer_).Open(path_);
  opened_ns_ = now_ns;
  // A single snapshot keeps nothing open, since growing the descriptor table takes time.
  keeping_ = ++generation_ > 1 && IsLiveSysfs(*folder_);
}

FileText KeptFiles::Read(std::string_view name) {
  auto kept = files_.find(name);
  if (kept == files_.end()) {
    if (!keeping_ || Room() <= 0) return folder_->Read(std::string(name));
    Descriptor file = folder_->OpenFile(std::string(name));
    if (file.error() != 0) return {.error = file.error()};
    kept = files_.emplace(name, std::move(file)).first;
    --Room();
  }
  std::array<char, 4096> page;  // No text in sysfs is longer.
  const ssize_t size = pread(kept->second.get(), page.data(), page.size(), 0);
  if (size >= 0) return {std::string(page.data(), size)};
  const int error = errno;
  if (error == ENODEV) keeping_ = false;
  return {.error = error};
}

void KeptFiles::Forget() {
  Room() += static_cast<int64_t>(files_.size());
  files_.clear();
}

}  // namespace gpukit
