#include "platform/output/output_file.h"

#include <cerrno>
#include <cstdio>
#include <filesystem>
#include <system_error>

namespace gpukit {
namespace {

absl::Status Failure(const std::string& path) {
  const int error = errno;
  return absl::UnknownError(absl::ErrnoToStatus(error, "cannot write " + path).message());
}

}  // namespace

absl::Status CheckWritable(const std::string& path) {
  std::error_code ignored;
  // Opening and closing a pipe would end its reader.
  if (std::filesystem::is_other(path, ignored)) return absl::OkStatus();
  const bool existed = std::filesystem::exists(std::filesystem::symlink_status(path, ignored));
  std::FILE* const file = std::fopen(path.c_str(), "ab");
  if (file == nullptr) return Failure(path);
  std::fclose(file);
  if (!existed) std::remove(path.c_str());
  return absl::OkStatus();
}

absl::Status WriteOutputFile(const std::string& path, std::string_view data) {
  std::FILE* const file = std::fopen(path.c_str(), "wb");
  if (file == nullptr) return Failure(path);
  const bool written = std::fwrite(data.data(), 1, data.size(), file) == data.size();
  return std::fclose(file) == 0 && written ? absl::OkStatus() : Failure(path);
}

}  // namespace gpukit
