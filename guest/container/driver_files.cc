#include "guest/container/driver_files.h"

#include <algorithm>
#include <filesystem>
#include <set>
#include <system_error>

#include "absl/strings/ascii.h"
#include "absl/strings/match.h"
#include "absl/strings/str_split.h"
#include "platform/file.h"

namespace gpukit::container {
namespace {

namespace fs = std::filesystem;

constexpr std::string_view kTool = "nvidia-smi";

// No socket, device or 32-bit library passes this.
bool Is64BitProgram(const fs::path& path) {
  std::error_code error;
  return fs::is_regular_file(path, error) &&
         Directory("/").Read(path, 5).text.starts_with("\177ELF\2");
}

DriverFiles Collect(const std::vector<std::string>& paths) {
  DriverFiles found;
  std::map<fs::path, std::string> libraries;  // By their real paths.
  std::set<fs::path> folders;
  std::error_code error;
  for (const fs::path path : paths) {
    const std::string name = path.filename();
    if ((name != kTool && !absl::StrContains(name, ".so")) || !Is64BitProgram(path)) continue;
    const fs::path real = fs::canonical(path, error);
    found.files.emplace((name == kTool ? "bin/" : "lib64/") + name, real);
    if (name == kTool) continue;
    libraries.emplace(real, name);
    folders.insert(path.parent_path());
  }
  for (const fs::path& folder : folders) {
    for (const Directory::Entry& entry : Directory(folder).List()) {
      if (!absl::StrContains(entry.name, "nv") && !absl::StrContains(entry.name, "cuda")) continue;
      const auto library = libraries.find(fs::canonical(folder / entry.name, error));
      if (library != libraries.end() && !found.files.contains("lib64/" + entry.name)) {
        found.links.emplace("lib64/" + entry.name, library->second);
      }
    }
  }
  return found;
}

}  // namespace

std::vector<std::string> HostPathsIn(std::string_view cdi) {
  std::vector<std::string> paths;
  for (std::string_view rest : absl::StrSplit(cdi, "hostPath")) {
    if (rest.data() == cdi.data()) continue;
    rest.remove_prefix(std::min(rest.size(), rest.find_first_not_of("\"': \t")));
    if (!rest.starts_with('/')) continue;
    paths.emplace_back(
        absl::StripTrailingAsciiWhitespace(rest.substr(0, rest.find_first_of("\"',}#\n"))));
  }
  return paths;
}

DriverFiles FindDriverFiles(const DriverSearch& search, const std::string& version) {
  for (const std::string& file : search.cdi_files) {
    DriverFiles listed = Collect(HostPathsIn(Directory(".").Read(file, 16 << 20).text));
    if (listed.files.contains("lib64/libcuda.so." + version)) return listed;
  }
  std::vector<std::string> paths;
  for (const std::string& folder : search.folders) {
    for (const Directory::Entry& entry : Directory(folder).List()) {
      if (entry.name.ends_with(".so." + version) || entry.name == kTool)
        paths.push_back(folder + "/" + entry.name);
    }
  }
  return Collect(paths);
}

}  // namespace gpukit::container
