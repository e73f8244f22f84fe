#include <cerrno>
#include <filesystem>
#include <fstream>
#include <memory>
#include <mutex>
#include <set>
#include <system_error>
#include <utility>

#include "absl/strings/str_cat.h"
#include "app/doctor/bundle.h"
#include "app/sampling/collector.h"
#include "hal/linux/linux_backend.h"
#include "platform/file.h"

namespace gpukit {
namespace {

namespace fs = std::filesystem;

// Watching the real reader keeps the bundle in step with it, and spares a sleeping GPU.
absl::StatusOr<std::set<std::string>> PathsRead(const std::string& root,
                                                std::chrono::nanoseconds timeout) {
  // Never freed, since a probe that hangs may report to it later.
  static struct Log {
    std::mutex mutex;
    std::set<std::string> paths;
    Directory::Observer observer = [this](const std::string& path) {
      const std::lock_guard lock(mutex);
      if (path.starts_with("sys/") && !path.ends_with("/unique_id")) paths.insert(path);
    };
  }* const log = new Log;

  const Round round = Collector({MakeLinuxBackend(root, &log->observer)}, timeout).Collect();
  if (round.backends.front().state == BackendStatus::State::kFailed) {
    return absl::DeadlineExceededError(round.backends.front().message);
  }
  const std::lock_guard lock(log->mutex);
  return log->paths;
}

// Copies paths with the folders and links that lead to them.
class TreeCopier {
 public:
  TreeCopier(fs::path from, fs::path to) : from_(std::move(from)), to_(std::move(to)) {}

  void Copy(const fs::path& path) {
    std::error_code missing;
    fs::path at;  // Free of links, and relative to both trees.
    for (const fs::path& step : path) {
      if (step.empty()) continue;
      const fs::path next = (at / step).lexically_normal();
      if (!Inside(next) || !fs::exists(fs::symlink_status(from_ / next, missing))) return;
      at = next;
      if (fs::is_symlink(from_ / next, missing)) {
        // A link that leads out of sys is replaced by what it leads to.
        const fs::path target =
            fs::weakly_canonical(from_ / next, missing).lexically_relative(from_);
        if (Inside(target) && target != next) {
          Link(next, target);
          at = target;
        }
      }
      if (fs::is_directory(from_ / at, missing)) {
        Folder(at);
      } else if (fs::is_regular_file(from_ / at, missing) && copied_.insert(at).second) {
        Write(at, Directory(from_).Read(at).text);
      }
    }
  }

  void Folder(const fs::path& path) {
    std::error_code error;
    fs::create_directories(to_ / path, error);
    Note(path, error);
  }

  void Write(const fs::path& path, std::string_view text) {
    Folder(path.parent_path());
    std::ofstream file(to_ / path, std::ios::binary);
    file << text << std::flush;
    if (!file) Note(path, {errno, std::generic_category()});
  }

  const absl::Status& status() const { return status_; }

 private:
  static bool Inside(const fs::path& path) { return !path.empty() && *path.begin() == "sys"; }

  void Link(const fs::path& path, const fs::path& target) {
    if (!copied_.insert(path).second) return;
    std::error_code error;
    fs::create_symlink(target.lexically_relative(path.parent_path()), to_ / path, error);
    Note(path, error);
  }

  void Note(const fs::path& path, std::error_code error) {
    if (!error) return;
    status_.Update(absl::UnknownError(
        absl::StrCat("cannot create '", (to_ / path).string(), "': ", error.message())));
  }

  const fs::path from_;
  const fs::path to_;
  std::set<fs::path> copied_;
  absl::Status status_;
};

}  // namespace

absl::Status WriteBundle(const ReadOptions& read, const std::string& folder,
                         std::string_view report) {
  if (!Directory(folder).List().empty()) {
    return absl::InvalidArgumentError(absl::StrCat("--bundle: '", folder, "' is not empty"));
  }
  const std::string root = read.root.empty() ? "/" : read.root;
  const auto paths = PathsRead(root, read.timeout);
  if (!paths.ok()) return paths.status();

  std::error_code error;
  TreeCopier copier(fs::canonical(root, error), folder);
  copier.Folder("sys");
  if (!copier.status().ok()) return copier.status();
  copier.Folder("proc");
  copier.Write("doctor.txt", report);
  for (const std::string& path : *paths) copier.Copy(path);
  return copier.status();
}

}  // namespace gpukit
