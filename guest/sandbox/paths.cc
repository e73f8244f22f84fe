#include "guest/sandbox/paths.h"

#include <sys/stat.h>
#include <unistd.h>

#include <algorithm>
#include <array>
#include <cerrno>
#include <climits>
#include <cstdlib>

namespace gpukit::sandbox {

std::string Resolve(const std::string& path, Links* links) {
  constexpr int kMostLinks = 40;
  std::array<char, PATH_MAX> buffer;
  errno = ENOENT;
  if (path.empty() || (!path.starts_with('/') && getcwd(buffer.data(), buffer.size()) == nullptr)) {
    return "";
  }
  std::string rest = path.starts_with('/') ? path : std::string(buffer.data()) + "/" + path;
  std::string done;
  for (int followed = 0; !rest.empty();) {
    const std::string name = rest.substr(0, rest.find('/'));
    rest.erase(0, name.size() + 1);
    if (name == "..") done.resize(done.empty() ? 0 : done.rfind('/'));
    if (name.empty() || name == "." || name == "..") continue;
    const std::string next = done + "/" + name;
    const ssize_t size = readlink(next.c_str(), buffer.data(), buffer.size());
    if (size < 0 && errno != EINVAL) return "";
    if (size <= 0) {
      done = next;
      continue;
    }
    errno = ELOOP;
    if (++followed > kMostLinks) return "";
    const std::string target(buffer.data(), size);
    if (links != nullptr) links->emplace(next, target);
    if (target.starts_with('/')) done.clear();
    rest.insert(0, target + "/");
  }
  return done.empty() ? "/" : done;
}

bool Within(std::string_view path, std::string_view folder) {
  return folder == "/" ||
         (path.starts_with(folder) && (path.size() == folder.size() || path[folder.size()] == '/'));
}

std::string FolderOf(const std::string& path) {
  const size_t slash = path.rfind('/');
  return slash == std::string::npos ? "." : path.substr(0, std::max<size_t>(slash, 1));
}

bool IsFolder(const std::string& path) {
  struct stat status = {};
  return stat(path.c_str(), &status) == 0 && S_ISDIR(status.st_mode);
}

bool IsPlainFile(const std::string& path) {
  struct stat status = {};
  return stat(path.c_str(), &status) == 0 && S_ISREG(status.st_mode);
}

std::string Variable(const char* name) {
  const char* const value = std::getenv(name);
  return value == nullptr ? "" : value;
}

}  // namespace gpukit::sandbox
