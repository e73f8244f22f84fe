// Paths on the host.

#ifndef GPUKIT_GUEST_SANDBOX_PATHS_H_
#define GPUKIT_GUEST_SANDBOX_PATHS_H_

#include <map>
#include <string>
#include <string_view>

namespace gpukit::sandbox {

// The target of each link, by a path that has no other link in it.
using Links = std::map<std::string, std::string>;

// Absolute and free of links, which are added to `links`. Empty, with errno set, if it leads
// nowhere.
std::string Resolve(const std::string& path, Links* links = nullptr);

// Whether `path` is `folder`, or lies beneath it.
bool Within(std::string_view path, std::string_view folder);

// "/usr" of "/usr/bin", and "/" of "/usr".
std::string FolderOf(const std::string& path);

bool IsFolder(const std::string& path);
bool IsPlainFile(const std::string& path);

// A variable of this process. Empty if it is not set.
std::string Variable(const char* name);

}  // namespace gpukit::sandbox

#endif  // GPUKIT_GUEST_SANDBOX_PATHS_H_
