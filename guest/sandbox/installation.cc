#include "guest/sandbox/installation.h"

#include <unistd.h>

#include <algorithm>
#include <set>
#include <utility>

#include "absl/strings/ascii.h"
#include "absl/strings/match.h"
#include "absl/strings/str_cat.h"
#include "absl/strings/str_split.h"
#include "guest/sandbox/paths.h"
#include "platform/file.h"

namespace gpukit::sandbox {
namespace {

std::string NameOf(const std::string& path) { return path.substr(path.rfind('/') + 1); }

// A virtual or conda environment, or a Python such as pyenv and uv install.
bool IsEnvironment(const std::string& prefix) {
  const Directory folder(prefix);
  if (folder.Has("pyvenv.cfg") || folder.Has("conda-meta")) return true;
  if (prefix == "/" || prefix == "/usr" || prefix == "/usr/local") return false;
  const Directory libraries = folder.Open("lib");
  return std::ranges::any_of(libraries.List(), [&](const Directory::Entry& entry) {
    return entry.name.starts_with("py") && libraries.Has(entry.name + "/os.py");
  });
}

class Finder {
 public:
  explicit Finder(std::string_view search_path) : search_path_(search_path) {}

  void AddProgram(const std::string& path) {
    if (path.empty() || !seen_.insert(path).second || !IsPlainFile(path)) return;
    found.own.push_back(path);
    Links links;
    const std::string file = Resolve(path, &links);
    links[file];
    for (const auto& [hop, target] : links) {
      if (!IsPlainFile(hop)) continue;
      const std::string folder = FolderOf(hop);
      if (AddIfEnvironment(folder) || NameOf(folder) != "bin") continue;
      for (const char* name : {"/lib", "/lib64", "/libexec"}) {
        found.libraries.push_back(FolderOf(folder) + name);
      }
    }
    for (const std::string& name : InterpretersOf(Directory("/").Read(file, 256).text)) {
      AddProgram(FindProgram(name, search_path_));
    }
  }

  // `folder` is one of programs.
  bool AddIfEnvironment(const std::string& folder) {
    const std::string prefix = FolderOf(folder);
    if (NameOf(folder) == "shims" && IsFolder(prefix + "/versions")) {  // pyenv.
      found.own.push_back(prefix);
      return true;
    }
    if (NameOf(folder) != "bin" || !IsEnvironment(prefix)) return false;
    if (!seen_.insert(prefix).second) return true;
    found.own.push_back(prefix);
    // The parts, for a prefix that is not shown whole because it is the home.
    for (const char* part : {"/bin", "/lib", "/lib64", "/include", "/pyvenv.cfg"}) {
      found.libraries.push_back(prefix + part);
    }
    AddProgram(folder + "/python");
    const std::string base = BaseOfEnvironment(Directory(prefix).Read("pyvenv.cfg").text);
    if (base.starts_with('/')) AddIfEnvironment(base);
    return true;
  }

  Installation found;

 private:
  const std::string_view search_path_;
  std::set<std::string> seen_;
};

std::vector<std::string> AbsoluteFolders(std::string_view list, char separator) {
  std::vector<std::string> folders;
  for (std::string_view folder : absl::StrSplit(list, separator)) {
    folder = absl::StripAsciiWhitespace(folder);
    while (folder.size() > 1 && folder.ends_with('/')) folder.remove_suffix(1);
    if (folder.starts_with('/')) folders.emplace_back(folder);
  }
  return folders;
}

}  // namespace

std::string FindProgram(const std::string& name, std::string_view search_path) {
  if (absl::StrContains(name, '/')) return IsPlainFile(name) ? name : "";
  for (const std::string_view folder : absl::StrSplit(search_path, ':')) {
    std::string path = absl::StrCat(folder.empty() ? "." : folder, "/", name);
    if (access(path.c_str(), X_OK) == 0 && IsPlainFile(path)) return path;
  }
  return "";
}

std::vector<std::string> InterpretersOf(std::string_view start) {
  if (!start.starts_with("#!")) return {};
  std::vector<std::string> words = absl::StrSplit(start.substr(2, start.find('\n') - 2),
                                                  absl::ByAnyChar(" \t\r"), absl::SkipEmpty());
  if (words.empty()) return {};
  const auto named = std::find_if(words.begin() + 1, words.end(), [](const std::string& word) {
    return !word.starts_with('-') && !absl::StrContains(word, '=');
  });
  if (NameOf(words.front()) != "env" || named == words.end()) return {words.front()};
  return {words.front(), *named};
}

std::string BaseOfEnvironment(std::string_view configuration) {
  for (const std::string_view line : absl::StrSplit(configuration, '\n')) {
    const std::pair<std::string_view, std::string_view> setting =
        absl::StrSplit(line, absl::MaxSplits('=', 1));
    if (absl::StripAsciiWhitespace(setting.first) == "home") {
      return std::string(absl::StripAsciiWhitespace(setting.second));
    }
  }
  return "";
}

Installation FindInstallation(const std::string& program, std::string_view search_path) {
  Finder finder(search_path);
  std::vector<std::string>& libraries = finder.found.libraries;
  finder.AddProgram(FindProgram(program, search_path));
  for (const char* name : {"VIRTUAL_ENV", "CONDA_PREFIX"}) {
    for (const std::string& prefix : AbsoluteFolders(Variable(name), '\n')) {
      finder.AddIfEnvironment(prefix + "/bin");
    }
  }
  for (const std::string& folder : AbsoluteFolders(search_path, ':')) {
    if (!finder.AddIfEnvironment(folder) && folder.starts_with("/opt/")) {
      libraries.push_back(folder.substr(0, folder.find('/', sizeof("/opt/"))));
    }
  }
  const std::string folders = absl::StrCat(Variable("LD_LIBRARY_PATH"), ":", Variable("CUDA_HOME"),
                                           ":", Variable("CUDA_PATH"), ":", Variable("PYTHONPATH"));
  const Directory settings("/etc/ld.so.conf.d");
  for (const Directory::Entry& entry : settings.List()) {
    for (const std::string& folder : AbsoluteFolders(settings.Read(entry.name).text, '\n')) {
      libraries.push_back(folder);
    }
  }
  for (const std::string& folder : AbsoluteFolders(folders, ':')) libraries.push_back(folder);
  return std::move(finder.found);
}

}  // namespace gpukit::sandbox
