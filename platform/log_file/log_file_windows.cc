#include <windows.h>

#include <system_error>

#include "absl/strings/ascii.h"
#include "absl/strings/str_cat.h"
#include "platform/log_file/log_file.h"

namespace gpukit {
namespace {

constexpr DWORD kShareAll = FILE_SHARE_READ | FILE_SHARE_WRITE | FILE_SHARE_DELETE;

HANDLE Handle(intptr_t handle) { return reinterpret_cast<HANDLE>(handle); }

// The path is in the code page of main's arguments.
HANDLE Open(const std::string& path, DWORD access, DWORD share, DWORD disposition) {
  return CreateFileA(path.c_str(), access, share, nullptr, disposition, FILE_ATTRIBUTE_NORMAL,
                     nullptr);
}

absl::Status Failure(std::string_view verb, const std::string& path) {
  const DWORD error = GetLastError();
  const DWORD attributes = GetFileAttributesA(path.c_str());
  if (attributes != INVALID_FILE_ATTRIBUTES && (attributes & FILE_ATTRIBUTE_DIRECTORY) != 0) {
    return absl::FailedPreconditionError(absl::StrCat(path, " is a directory"));
  }
  if (error == ERROR_SHARING_VIOLATION) {
    return absl::UnavailableError(absl::StrCat("another process is writing to ", path));
  }
  const std::string reason = std::system_category().message(static_cast<int>(error));
  return absl::UnknownError(
      absl::StrCat("cannot ", verb, " ", path, ": ", absl::StripAsciiWhitespace(reason)));
}

bool Identify(const std::string& path, BY_HANDLE_FILE_INFORMATION& info) {
  const HANDLE handle = Open(path, 0, kShareAll, OPEN_EXISTING);
  if (handle == INVALID_HANDLE_VALUE) return false;
  const bool known = GetFileInformationByHandle(handle, &info);
  CloseHandle(handle);
  return known;
}

bool MoveTo(HANDLE handle, uint64_t offset) {
  LARGE_INTEGER position;
  position.QuadPart = static_cast<LONGLONG>(offset);
  return SetFilePointerEx(handle, position, nullptr, FILE_BEGIN);
}

bool SameFile(const BY_HANDLE_FILE_INFORMATION& one, const BY_HANDLE_FILE_INFORMATION& other) {
  return one.dwVolumeSerialNumber == other.dwVolumeSerialNumber &&
         one.nFileIndexHigh == other.nFileIndexHigh && one.nFileIndexLow == other.nFileIndexLow;
}

}  // namespace

absl::StatusOr<std::unique_ptr<LogFile>> LogFile::OpenToRead(const std::string& path) {
  const HANDLE handle = Open(path, GENERIC_READ, kShareAll, OPEN_EXISTING);
  if (handle == INVALID_HANDLE_VALUE) return Failure("open", path);
  return std::unique_ptr<LogFile>(new LogFile(path, reinterpret_cast<intptr_t>(handle)));
}

absl::StatusOr<std::unique_ptr<LogFile>> LogFile::OpenToAppend(const std::string& path,
                                                               uint32_t /*mode*/) {
  const HANDLE handle =
      Open(path, GENERIC_READ | GENERIC_WRITE, kShareAll & ~FILE_SHARE_WRITE, OPEN_ALWAYS);
  if (handle == INVALID_HANDLE_VALUE) return Failure("open", path);
  std::unique_ptr<LogFile> file(new LogFile(path, reinterpret_cast<intptr_t>(handle)));
  if (!file->Size()) return absl::FailedPreconditionError(path + " is not a regular file");
  return file;
}

bool LogFile::Same(const std::string& one_path, const std::string& other_path) {
  BY_HANDLE_FILE_INFORMATION one{};
  BY_HANDLE_FILE_INFORMATION other{};
  return Identify(one_path, one) && Identify(other_path, other) && SameFile(one, other);
}

LogFile::~LogFile() { CloseHandle(Handle(handle_)); }

bool LogFile::IsAtItsPath() const {
  BY_HANDLE_FILE_INFORMATION own{};
  BY_HANDLE_FILE_INFORMATION there{};
  if (!GetFileInformationByHandle(Handle(handle_), &own)) return true;
  return Identify(path_, there) && SameFile(own, there);
}

uint32_t LogFile::Mode() const { return kUsualMode; }

std::optional<uint64_t> LogFile::Size() const {
  LARGE_INTEGER size;
  if (GetFileType(Handle(handle_)) != FILE_TYPE_DISK || !GetFileSizeEx(Handle(handle_), &size)) {
    return std::nullopt;
  }
  return size.QuadPart;
}

absl::StatusOr<std::string> LogFile::Read(uint64_t offset, size_t size) {
  if (Size() && !MoveTo(Handle(handle_), offset)) return Failure("read", path_);
  std::string data(size, '\0');
  DWORD count = 0;
  if (!ReadFile(Handle(handle_), data.data(), static_cast<DWORD>(size), &count, nullptr) &&
      GetLastError() != ERROR_BROKEN_PIPE) {
    return Failure("read", path_);
  }
  data.resize(count);
  return data;
}

absl::Status LogFile::Append(std::string_view data) {
  const HANDLE handle = Handle(handle_);
  const std::optional<uint64_t> before = Size();
  if (!before || !MoveTo(handle, *before)) return Failure("write", path_);
  DWORD count = 0;
  if (WriteFile(handle, data.data(), static_cast<DWORD>(data.size()), &count, nullptr) &&
      count == data.size()) {
    return absl::OkStatus();
  }
  absl::Status status = Failure("write", path_);
  if (MoveTo(handle, *before)) SetEndOfFile(handle);
  return status;
}

absl::Status LogFile::Clear() {
  const bool done = MoveTo(Handle(handle_), 0) && SetEndOfFile(Handle(handle_));
  return done ? absl::OkStatus() : Failure("write", path_);
}

absl::Status LogFile::Sync() {
  return FlushFileBuffers(Handle(handle_)) ? absl::OkStatus() : Failure("write", path_);
}

}  // namespace gpukit
