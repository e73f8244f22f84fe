#ifndef GPUKIT_PLATFORM_LOG_FILE_LOG_FILE_H_
#define GPUKIT_PLATFORM_LOG_FILE_LOG_FILE_H_

#include <cstddef>
#include <cstdint>
#include <memory>
#include <optional>
#include <string>
#include <string_view>
#include <utility>

#include "absl/status/status.h"
#include "absl/status/statusor.h"

namespace gpukit {

// A file that only grows, with one writer and any number of readers. Errors name the file, and
// are never InvalidArgument or OutOfRange. Not thread-safe.
class LogFile {
 public:
  static constexpr uint32_t kUsualMode = 0666;  // Before the umask. Windows has none.

  // Also takes a pipe.
  static absl::StatusOr<std::unique_ptr<LogFile>> OpenToRead(const std::string& path);

  // Takes only a regular file, and creates it with `mode` if it is missing. Fails while another
  // process has it open to append.
  static absl::StatusOr<std::unique_ptr<LogFile>> OpenToAppend(const std::string& path,
                                                               uint32_t mode = kUsualMode);

  // False if either does not exist.
  static bool Same(const std::string& one_path, const std::string& other_path);

  LogFile(const LogFile&) = delete;
  LogFile& operator=(const LogFile&) = delete;
  ~LogFile();

  const std::string& path() const { return path_; }

  // False once it has been deleted, moved or replaced.
  bool IsAtItsPath() const;

  uint32_t Mode() const;

  // Nullopt for a pipe.
  std::optional<uint64_t> Size() const;

  // Up to `size` bytes; none only at the end. A pipe ignores `offset`, and gives what comes next.
  absl::StatusOr<std::string> Read(uint64_t offset, size_t size);

  // If not all of `data` fits, takes back the part that did.
  absl::Status Append(std::string_view data);

  // Makes it empty.
  absl::Status Clear();

  // Waits until the disk has everything.
  absl::Status Sync();

 private:
  LogFile(std::string path, intptr_t handle) : path_(std::move(path)), handle_(handle) {}

  std::string path_;
  intptr_t handle_;
};

}  // namespace gpukit

#endif  // GPUKIT_PLATFORM_LOG_FILE_LOG_FILE_H_
