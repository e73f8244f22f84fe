#include <fcntl.h>
#include <signal.h>
#include <sys/file.h>
#include <sys/stat.h>
#include <unistd.h>

#include <cerrno>

#include "absl/strings/str_cat.h"
#include "platform/log_file/log_file.h"

namespace gpukit {
namespace {

absl::Status Failure(std::string_view verb, std::string_view path) {
  const int error = errno;
  return absl::UnknownError(
      absl::ErrnoToStatus(error, absl::StrCat("cannot ", verb, " ", path)).message());
}

absl::Status NotRegular(std::string_view path, const struct stat& info) {
  return absl::FailedPreconditionError(
      absl::StrCat(path, S_ISDIR(info.st_mode) ? " is a directory" : " is not a regular file"));
}

}  // namespace

absl::StatusOr<std::unique_ptr<LogFile>> LogFile::OpenToRead(const std::string& path) {
  const int fd = open(path.c_str(), O_RDONLY | O_CLOEXEC | O_NOCTTY);
  if (fd < 0) return Failure("open", path);
  std::unique_ptr<LogFile> file(new LogFile(path, fd));
  struct stat info = {};
  if (fstat(fd, &info) == 0 && S_ISDIR(info.st_mode)) return NotRegular(path, info);
  return file;
}

absl::StatusOr<std::unique_ptr<LogFile>> LogFile::OpenToAppend(const std::string& path,
                                                               uint32_t mode) {
  // Merely opening a device or a pipe can have an effect.
  struct stat info = {};
  if (stat(path.c_str(), &info) == 0 && !S_ISREG(info.st_mode)) return NotRegular(path, info);
  const int fd = open(path.c_str(), O_RDWR | O_APPEND | O_CREAT | O_CLOEXEC | O_NOCTTY, mode);
  if (fd < 0) return Failure("open", path);
  std::unique_ptr<LogFile> file(new LogFile(path, fd));
  // A file system without locks fails in other ways, and is no reason not to record.
  if (flock(fd, LOCK_EX | LOCK_NB) != 0 && errno == EWOULDBLOCK) {
    return absl::UnavailableError(absl::StrCat("another process is writing to ", path));
  }
  // Makes `ulimit -f` an error like a full disk, not the end of the process.
  signal(SIGXFSZ, SIG_IGN);
  return file;
}

bool LogFile::Same(const std::string& one_path, const std::string& other_path) {
  struct stat one = {};
  struct stat other = {};
  return stat(one_path.c_str(), &one) == 0 && stat(other_path.c_str(), &other) == 0 &&
         one.st_dev == other.st_dev && one.st_ino == other.st_ino;
}

LogFile::~LogFile() { close(static_cast<int>(handle_)); }

bool LogFile::IsAtItsPath() const {
  struct stat own = {};
  struct stat there = {};
  if (fstat(static_cast<int>(handle_), &own) != 0) return errno != ESTALE;
  // A folder that may no longer be searched still holds the file.
  if (stat(path_.c_str(), &there) != 0) return errno != ENOENT && errno != ENOTDIR;
  return own.st_dev == there.st_dev && own.st_ino == there.st_ino;
}

uint32_t LogFile::Mode() const {
  struct stat info = {};
  return fstat(static_cast<int>(handle_), &info) == 0 ? info.st_mode & kUsualMode : 0600;
}

std::optional<uint64_t> LogFile::Size() const {
  struct stat info = {};
  if (fstat(static_cast<int>(handle_), &info) != 0 || !S_ISREG(info.st_mode)) return std::nullopt;
  return info.st_size;
}

absl::StatusOr<std::string> LogFile::Read(uint64_t offset, size_t size) {
  const auto fd = static_cast<int>(handle_);
  std::string data(size, '\0');
  ssize_t count = 0;
  do {
    count = pread(fd, data.data(), size, static_cast<off_t>(offset));
    if (count < 0 && errno == ESPIPE) count = read(fd, data.data(), size);
  } while (count < 0 && errno == EINTR);
  if (count < 0) return Failure("read", path_);
  data.resize(count);
  return data;
}

absl::Status LogFile::Append(std::string_view data) {
  const auto fd = static_cast<int>(handle_);
  const std::optional<uint64_t> before = Size();
  while (!data.empty()) {
    const ssize_t count = write(fd, data.data(), data.size());
    if (count >= 0) {
      data.remove_prefix(count);
    } else if (errno != EINTR) {
      absl::Status status = Failure("write", path_);
      if (before) [[maybe_unused]]
        const int cut = ftruncate(fd, static_cast<off_t>(*before));
      return status;
    }
  }
  return absl::OkStatus();
}

absl::Status LogFile::Clear() {
  return ftruncate(static_cast<int>(handle_), 0) == 0 ? absl::OkStatus() : Failure("write", path_);
}

absl::Status LogFile::Sync() {
  const bool failed = fsync(static_cast<int>(handle_)) != 0 && errno != EINVAL;
  return failed ? Failure("write", path_) : absl::OkStatus();
}

}  // namespace gpukit
