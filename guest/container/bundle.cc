#include "guest/container/bundle.h"

#include <fcntl.h>
#include <sys/stat.h>
#include <unistd.h>

#include <cerrno>
#include <string_view>
#include <vector>

#include "absl/strings/str_cat.h"
#include "guest/container/spec.h"
#include "guest/sandbox/nodes.h"
#include "guest/sandbox/pinning.h"
#include "platform/file.h"

namespace gpukit::container {

absl::Status WriteBundle(const std::string& folder, const std::string& original,
                         const std::string& config, const SpecFacts& facts,
                         const broker::Welcome& welcome, const DriverFiles& driver) {
  absl::Status status;
  const auto check = [&](bool done, const std::string& path) {
    if (!done)
      status.Update(
          absl::UnavailableError(absl::StrCat("cannot make ", path, ": ", ErrorText(errno))));
  };
  const auto write_file = [&](const std::string& path, std::string_view text, mode_t mode) {
    const Descriptor file(open(path.c_str(), O_WRONLY | O_CREAT | O_EXCL | O_CLOEXEC, mode));
    check(file.error() == 0 && write(file.get(), text.data(), text.size()) == std::ssize(text),
          path);
  };

  const std::string tree = folder + "/driver/";
  for (const std::string& path : {tree, tree + "lib64", tree + "bin"})
    check(mkdir(path.c_str(), 0755) == 0, path);
  write_file(absl::StrCat(tree, kPreloadName), sandbox::PinLibrary(), 0555);
  std::vector<BindMount> mounts = {{tree, std::string(kDriverFolder)}};
  for (const auto& [name, source] : driver.files) {
    write_file(tree + name, "", 0444);
    mounts.push_back({source, absl::StrCat(kDriverFolder, "/", name)});
  }
  for (const auto& [name, target] : driver.links)
    check(symlink(target.c_str(), (tree + name).c_str()) == 0, tree + name);

  // So that a program gets the library also when sudo or sshd has cleared its variables.
  constexpr char kPreloads[] = "/etc/ld.so.preload";
  struct stat own = {};
  const std::string root = facts.root.starts_with('/') ? facts.root : original + "/" + facts.root;
  if (!facts.mount_points.contains("/etc") && !facts.mount_points.contains(kPreloads) &&
      (lstat((root + kPreloads).c_str(), &own) != 0 || own.st_size == 0)) {
    write_file(folder + "/preloads", absl::StrCat(kDriverFolder, "/", kPreloadName, "\n"), 0444);
    mounts.push_back({folder + "/preloads", kPreloads});
  }

  // The nodes are empty files, for which the launcher answers. They are read-only, or the container
  // could fill the host's /run through them.
  for (const sandbox::DeviceNode& node : sandbox::GrantedNodes(welcome)) {
    write_file(folder + "/" + node.name, "", 0666);
    mounts.push_back({folder + "/" + node.name, "/dev/" + node.name});
  }
  const absl::StatusOr<std::string> bound = BindSpec(config, original, mounts);
  if (!bound.ok()) return bound.status();
  write_file(folder + "/config.json", *bound, 0600);
  return status;
}

}  // namespace gpukit::container
