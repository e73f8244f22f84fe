#include <cerrno>
#include <filesystem>
#include <fstream>
#include <map>
#include <memory>
#include <set>
#include <system_error>
#include <thread>
#include <utility>

#include "absl/strings/str_cat.h"
#include "app/doctor/bundle.h"
#include "hal/linux/linux_backend.h"
#include "platform/file.h"
#include "platform/mutex.h"
#include "sampler/collector.h"

namespace gpukit {
namespace {

namespace fs = std::filesystem;

struct Paths {
  std::set<std::string> read;
  std::set<std::string> suspect;  // One of these hangs.
};

// Watching the real reader keeps the bundle in step with it, and spares a sleeping GPU.
Paths PathsRead(const std::string& root, std::chrono::nanoseconds timeout) {
  // Never freed, since a probe that hangs may report to it later.
  static struct Log {
    Mutex mutex;
    std::set<std::string> paths GUARDED_BY(mutex);
    std::map<std::thread::id, std::string> latest GUARDED_BY(mutex);
    Directory::Observer observer = [this](const std::string& path) {
      const MutexLock lock(mutex);
      latest[std::this_thread::get_id()] = path;
      if (path.starts_with("sys/") && !path.ends_with("/unique_id")) paths.insert(path);
    };
  }* const log = new Log;

  const Round round =
      Collector({MakeLinuxBackend(root, &log->observer)}, timeout).Collect(/*patient=*/true);
  const MutexLock lock(log->mutex);
  Paths paths = {log->paths};
  if (round.backends.front().state != BackendStatus::State::kFailed) return paths;
  for (const auto& [thread, path] : log->latest) {
    if (paths.read.erase(path) > 0) paths.suspect.insert(path);
  }
  return paths;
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
        const FileText file = Directory(from_).Read(at);
        if (file.error != 0)
          absl::StrAppend(&unread_, at.string(), ": ", ErrorText(file.error), "\n");
        Write(at, file.text);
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

  // A line for each file whose copy is blank because it could not be read.
  const std::string& unread() const { return unread_; }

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
  std::string unread_;
  absl::Status status_;
};

}  // namespace

absl::Status WriteBundle(const ReadOptions& read, const std::string& folder,
                         std::string_view report) {
  if (!Directory(folder).List().empty()) {
    return absl::InvalidArgumentError(absl::StrCat("--bundle: '", folder, "' is not empty"));
  }
  const std::string root = read.root.empty() ? "/" : read.root;
  const Paths paths = PathsRead(root, read.timeout);

  std::error_code error;
  TreeCopier copier(fs::canonical(root, error), folder);
  copier.Folder("sys");
  if (!copier.status().ok()) return copier.status();
  copier.Folder("proc");
  for (const std::string& path : paths.read) copier.Copy(path);
  std::string gaps = copier.unread();
  for (const std::string& path : paths.suspect) absl::StrAppend(&gaps, path, ": may hang\n");
  copier.Write("doctor.txt", absl::StrCat(report, gaps.empty() ? "" : "\nNot copied:\n", gaps));
  return copier.status();
}

}  // namespace gpukit
