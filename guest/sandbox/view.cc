#include "guest/sandbox/view.h"

#include <pwd.h>
#include <sys/stat.h>
#include <unistd.h>

#include <algorithm>
#include <cerrno>
#include <cstdlib>

#include "absl/strings/str_cat.h"
#include "guest/sandbox/installation.h"
#include "guest/sandbox/secrets.h"
#include "platform/file.h"

namespace gpukit::sandbox {
namespace {

using Kind = View::Kind;

constexpr const char* kSystemFolders[] = {"/bin",
                                          "/etc",
                                          "/lib",
                                          "/lib32",
                                          "/lib64",
                                          "/libx32",
                                          "/sbin",
                                          "/sys",
                                          "/usr",
                                          "/opt/cuda",
                                          "/opt/nvidia",
                                          "/snap",
                                          "/var/cache/fontconfig",
                                          "/var/lib/ca-certificates",
                                          "/gnu/store",
                                          "/nix/store",
                                          "/run/current-system",
                                          "/run/opengl-driver"};
constexpr const char* kScratchFolders[] = {"/dev", "/run", "/tmp", "/var/tmp"};

// What daemons have for a home, and what no home can be mounted over.
constexpr const char* kNoHomes[] = {"/",        "/dev",       "/etc",     "/proc",
                                    "/sys",     "/usr",       "/bin",     "/sbin",
                                    "/usr/bin", "/usr/games", "/usr/lib", "/usr/sbin"};
constexpr char kStandInHome[] = "/run/home";

uint64_t DefaultScratchBytes() {
  const auto memory = static_cast<uint64_t>(sysconf(_SC_PHYS_PAGES) * sysconf(_SC_PAGESIZE));
  return std::min(memory / 4, uint64_t{16} << 30);
}

class Planner {
 public:
  explicit Planner(const Options& options) : options_(options) {}

  absl::StatusOr<View> Plan() {
    view_.scratch_bytes = options_.scratch_bytes.value_or(DefaultScratchBytes());
    if (view_.scratch_bytes == 0) return absl::InvalidArgumentError("--tmp-size: it cannot be 0");
    view_.working_folder = Resolve(".");
    for (const std::string& path : options_.read_only_binds)
      Bind("--ro-bind", path, Kind::kReadOnly);
    for (const std::string& path : options_.binds) Bind("--bind", path, Kind::kWritable);
    if (!status_.ok()) return status_;
    const View asked = view_;

    AddBase(asked);
    const Installation installation =
        FindInstallation(options_.command.front(), SearchPath(options_));
    Show(view_.working_folder, true);
    for (const std::string& path : installation.own) Show(path, true);
    for (const std::string& path : installation.libraries) Show(path, false);
    // systemd-resolved keeps the resolver's file in /run.
    if (options_.host_network) Show("/etc/resolv.conf", false);
    if (!options_.trusted) Mask(asked, installation);
    return std::move(view_);
  }

 private:
  void Bind(std::string_view flag, const std::string& path, Kind kind) {
    const std::string real = Resolve(path, &view_.links);
    if (real.empty()) {
      status_.Update(
          absl::InvalidArgumentError(absl::StrCat(flag, ": '", path, "': ", ErrorText(errno))));
    } else if (real == "/" || real == "/dev" || Within(real, "/proc")) {
      status_.Update(absl::InvalidArgumentError(
          absl::StrCat(flag, ": '", path,
                       "' would undo the sandbox; name a folder below it, or give --trusted")));
    } else {
      view_.mounts[real] = kind;
    }
  }

  void AddBase(const View& asked) {
    const auto add = [&](const std::string& path, Kind kind) {
      if (!path.empty() && !asked.Shows(path)) view_.mounts.emplace(path, kind);
    };
    for (const char* folder : kScratchFolders) {
      const std::string real = Resolve(folder, &view_.links);
      add(real.empty() && !options_.trusted ? folder : real, Kind::kScratch);
    }
    view_.home = Resolve(Variable("HOME"), &view_.links);
    if (options_.trusted) return add("/", Kind::kReadOnly);

    for (const char* folder : kSystemFolders) {
      const std::string real = Resolve(folder, &view_.links);
      if (!real.empty() && !view_.Shows(real)) add(real, Kind::kSystem);
    }
    if (!IsFolder(view_.home) || std::ranges::count(kNoHomes, view_.home) > 0)
      view_.home = kStandInHome;
    add(view_.home, Kind::kScratch);
    homes_ = {view_.home};
    // Under sudo, the working folder may be somebody else's home.
    struct stat here = {};
    for (const uid_t uid : {geteuid(), stat(".", &here) == 0 ? here.st_uid : geteuid()}) {
      if (const passwd* const user = getpwuid(uid)) homes_.push_back(Resolve(user->pw_dir));
    }
    // Such as /bin, where it is a link into /usr.
    std::erase_if(view_.mounts, [&](const auto& mount) {
      return mount.second == Kind::kSystem && view_.At(FolderOf(mount.first)) == Kind::kSystem;
    });
  }

  // Read-only, unless it would show too much. What is the program's `own` is shown whole.
  void Show(const std::string& path, bool own) {
    Links links;
    const std::string real = Resolve(path, &links);
    if (real.empty() || real == "/" || real == "/dev/shm" || Within(real, "/proc") ||
        (Within(real, "/dev") && !Within(real, "/dev/shm")) ||
        std::ranges::any_of(homes_, [&](const std::string& home) { return Within(home, real); })) {
      return;
    }
    view_.links.merge(links);
    const Kind around = view_.At(real);
    const bool is_deep = Within(real, "/usr") && std::ranges::count(real, '/') > 2;
    if (around <= Kind::kScratch || (around == Kind::kSystem && own && is_deep && geteuid() == 0)) {
      view_.mounts.emplace(real, Kind::kReadOnly);
    }
  }

  void Mask(const View& asked, const Installation& installation) {
    for (const std::string& path : WellKnownSecrets(installation.own)) {
      const std::string real = Resolve(path);
      if (!real.empty() && view_.Shows(real) && !asked.Shows(real)) view_.masked.push_back(real);
    }
    for (const auto& [path, kind] : view_.mounts) {
      if (kind != Kind::kReadOnly || (path != view_.working_folder && !asked.Shows(path))) continue;
      for (const std::string& pipe : NamedPipes(path)) {
        if (view_.At(pipe) == Kind::kReadOnly && !asked.mounts.contains(pipe))
          view_.masked.push_back(pipe);
      }
    }
  }

  const Options& options_;
  View view_;
  std::vector<std::string> homes_;
  absl::Status status_;
};

}  // namespace

Kind View::At(std::string_view path) const {
  for (std::string at(path);; at = FolderOf(at)) {
    if (const auto found = mounts.find(at); found != mounts.end()) return found->second;
    if (at.size() <= 1) return Kind::kHidden;
  }
}

std::string SearchPath(const Options& options) {
  const char* const inherited = std::getenv("PATH");
  std::string path = inherited != nullptr ? inherited : "/bin:/usr/bin";
  for (const std::string& variable : options.variables) {
    if (variable.starts_with("PATH=")) path = variable.substr(variable.find('=') + 1);
  }
  return path;
}

absl::StatusOr<View> PlanView(const Options& options) { return Planner(options).Plan(); }

}  // namespace gpukit::sandbox
