// What it takes to change another program's set-up on a POSIX system. No error is an
// InvalidArgument, and each names its file.

#ifndef GPUKIT_PLATFORM_INSTALLING_INSTALLING_H_
#define GPUKIT_PLATFORM_INSTALLING_INSTALLING_H_

#include <cstdint>
#include <string>
#include <string_view>
#include <vector>

#include "absl/status/status.h"
#include "absl/status/statusor.h"

namespace gpukit::installing {

// A path at which this program's own file can be read.
std::string OwnPath();

// With all links resolved.
absl::StatusOr<std::string> RealPath(const std::string& path);

// A whole regular file, of any size.
absl::StatusOr<std::string> Read(const std::string& path);

// PermissionDenied unless `path` can be replaced.
absl::Status CheckReplaceable(const std::string& path);

// All or nothing, also across a crash. A file that was there keeps its owner and mode, and a link
// to it stays a link.
absl::Status ReplaceFile(const std::string& path, std::string_view content,
                         bool executable = false);

// Open to all, whatever the umask. One that is there already is no error.
absl::Status MakeFolder(const std::string& path);

// Removes a file or an empty folder. One that is not there is no error.
absl::Status Remove(const std::string& path);

// Creates an empty file, or fails with AlreadyExists.
absl::Status CreateExclusively(const std::string& path);

// Runs a program by its path, with no shell, and returns its standard output. If it fails, the
// error holds what it said.
absl::StatusOr<std::string> Run(const std::vector<std::string>& command);

// Sends SIGHUP.
absl::Status AskToReload(int64_t pid);

}  // namespace gpukit::installing

#endif  // GPUKIT_PLATFORM_INSTALLING_INSTALLING_H_
