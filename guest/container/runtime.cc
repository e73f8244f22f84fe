#include "guest/container/runtime.h"

#include <fcntl.h>
#include <sys/stat.h>
#include <sys/syscall.h>
#include <sys/wait.h>
#include <unistd.h>

#include <cerrno>
#include <chrono>
#include <filesystem>
#include <optional>
#include <system_error>
#include <thread>
#include <utility>

#include "absl/strings/str_cat.h"
#include "absl/strings/str_join.h"
#include "absl/strings/str_split.h"
#include "absl/strings/strip.h"
#include "guest/container/bundle.h"
#include "guest/container/command_line.h"
#include "guest/container/driver_files.h"
#include "guest/container/launcher.h"
#include "guest/container/request.h"
#include "guest/container/spec.h"
#include "guest/sandbox/installation.h"
#include "guest/sandbox/paths.h"
#include "platform/console.h"
#include "platform/file.h"
#include "platform/installing/installing.h"
#include "platform/json/document.h"
#include "platform/kernel.h"
#include "platform/linux/privileges.h"
#include "platform/linux/seccomp.h"
#include "platform/linux/uapi.h"
#include "yyjson.h"

namespace gpukit::container {
namespace {

namespace fs = std::filesystem;

// The device plugin adds a pod's tenant within a second of the kubelet's decision.
constexpr std::chrono::seconds kTimeForTenant{20};

constexpr char kWithoutGpu[] = "without-gpu";  // A file in the container's folder.

// The real runtime keeps its state where it would not look by itself. So it cannot find, and enter,
// a container without the wrapper.
struct Folders {
  Folders(const std::string& runtime, const RuntimeCall& call) {
    const std::string session = sandbox::Variable("XDG_RUNTIME_DIR");
    const std::string usual = absl::StrCat(session.empty() || IsMachinesRoot() ? "/run" : session,
                                           "/", fs::path(runtime).filename().string());
    std::error_code error;
    const std::string given =
        fs::absolute(RuntimeCall::Find(call.globals, "--root").value_or(usual), error)
            .lexically_normal();
    const std::string own = absl::StrCat(absl::StripSuffix(given, "/"), "-gpukit");
    state = own + "/state";
    bundles = own + "/bundles";
    container = bundles + "/" + call.id;
  }

  std::string state;
  std::string bundles;
  std::string container;
};

absl::StatusOr<std::string> ReadFile(const std::string& path) {
  FileText file = Directory(".").Read(path, 64 << 20);
  if (file.error == 0) return std::move(file.text);
  return absl::NotFoundError(absl::StrCat("cannot read ", path, ": ", ErrorText(file.error)));
}

// Also removes the folders of containers that the runtime has deleted by itself.
absl::Status MakeFolder(const Folders& folders, const std::string& id) {
  std::error_code error;
  if (fs::exists(folders.state + "/" + id, error))
    return absl::AlreadyExistsError("the container " + id + " exists already");
  for (const Directory::Entry& entry : Directory(folders.bundles).List()) {
    const fs::path folder = fs::path(folders.bundles) / entry.name;
    const bool old = fs::last_write_time(folder, error) + std::chrono::minutes(10) <
                     fs::file_time_type::clock::now();
    if ((old || entry.name == id) && !fs::exists(folders.state + "/" + entry.name, error))
      fs::remove_all(folder, error);
  }
  // The root of a container's own user namespace must get through to what it mounts.
  const mode_t mask = umask(066);
  fs::create_directories(folders.container, error);
  umask(mask);
  if (!error) return absl::OkStatus();
  return absl::UnavailableError(
      absl::StrCat("cannot make ", folders.container, ": ", error.message()));
}

// It may share its processes with a container that has a GPU, and must not take a file from one.
absl::Status EnterWithoutGpu() {
  const int error = seccomp::Install({{{__NR_pidfd_getfd, seccomp::Fail(EPERM)}}});
  return error == 0
             ? absl::OkStatus()
             : absl::UnavailableError("cannot install a seccomp filter: " + ErrorText(error));
}

// podman forgets its runtime's flags, and a container that it restarts would leave its tenant. Its
// bundle lasts as long as the container.
absl::Status KeepFlags(const std::string& bundle, RuntimeCall::Flags& own) {
  const std::string path = bundle + "/gpukit-flags";
  const absl::StatusOr<std::string> kept = ReadFile(path);
  if (!kept.ok()) {
    return installing::ReplaceFile(path, absl::StrJoin(RuntimeCall{.globals = own}.Words(), "\n"));
  }
  const absl::StatusOr<RuntimeCall> first =
      ParseRuntimeCall(absl::StrSplit(*kept, '\n', absl::SkipEmpty()));
  if (first.ok()) own = first->own;
  return first.status();
}

absl::Status Create(RuntimeCall& call, const Folders& folders, const Connector& connect) {
  std::error_code error;
  const std::string bundle =
      fs::absolute(RuntimeCall::Find(call.flags, "--bundle", "-b").value_or("."), error);
  const std::string path =
      fs::path(bundle) / RuntimeCall::Find(call.flags, "--config", "-f").value_or("config.json");
  const absl::StatusOr<std::string> config = ReadFile(path);
  if (!config.ok()) return config.status();
  const absl::StatusOr<SpecFacts> spec = ReadSpec(*config);
  if (!spec.ok())
    return absl::InvalidArgumentError(absl::StrCat(path, ": ", spec.status().message()));
  if (spec->annotations.contains("io.container.manager")) {
    if (absl::Status status = KeepFlags(bundle, call.own); !status.ok()) return status;
  }
  if (absl::Status status = MakeFolder(folders, call.id); !status.ok()) return status;
  const std::optional<Request> request = RequestOf(call.own, *spec);
  if (!request) {
    fs::create_directory(folders.container + "/" + kWithoutGpu, error);
    return EnterWithoutGpu();
  }
  if (!CanCompareFiles()) return absl::FailedPreconditionError(kCannotCompareFiles);

  const auto launcher =
      StartLauncher(folders.container, [&]() -> absl::StatusOr<std::unique_ptr<broker::Device>> {
        auto device = connect(request->flags, spec->program);
        const auto deadline = std::chrono::steady_clock::now() + kTimeForTenant;
        while (!device.ok() && request->is_pod && std::chrono::steady_clock::now() < deadline) {
          std::this_thread::sleep_for(std::chrono::milliseconds(100));
          device = connect(request->flags, spec->program);
        }
        if (!device.ok()) return InUsersWords(device.status());
        const broker::Welcome& welcome = (*device)->welcome();
        DriverSearch search;
        if (const auto file = RuntimeCall::Find(call.own, "--cdi")) {
          if (const auto text = ReadFile(*file); !text.ok()) return text.status();
          search.cdi_files = {*file};
        }
        const absl::Status status = WriteBundle(folders.container, bundle, *config, *spec, welcome,
                                                FindDriverFiles(search, welcome.driver_version));
        if (!status.ok()) return status;
        return device;
      });
  if (!launcher.ok()) return launcher.status();
  std::erase_if(call.flags,
                [](const auto& flag) { return flag.name == "--config" || flag.name == "-f"; });
  RuntimeCall::Replace(call.flags, "--bundle", "-b", folders.container);
  return EnterFilter(*launcher);
}

absl::Status Exec(RuntimeCall& call, const Folders& folders) {
  const Directory folder(folders.container);
  if (folder.error() != 0)
    return absl::NotFoundError("the container " + call.id + " does not exist");
  if (folder.Has(kWithoutGpu)) return EnterWithoutGpu();
  if (const auto path = RuntimeCall::Find(call.flags, "--process", "-p")) {
    absl::StatusOr<std::string> process = ReadFile(*path);
    if (process.ok()) process = BindProcess(*process);
    if (!process.ok()) return process.status();
    // The runtime inherits it, and keeps it from the container.
    const auto file = static_cast<int>(syscall(SYS_memfd_create, "process.json", 0));
    if (write(file, process->data(), process->size()) != std::ssize(*process)) {
      return absl::UnavailableError("cannot copy " + *path + ": " + ErrorText(errno));
    }
    RuntimeCall::Replace(call.flags, "--process", "-p", absl::StrCat("/proc/self/fd/", file));
  }
  const absl::StatusOr<Descriptor> launcher = FindLauncher(folders.container);
  return launcher.ok() ? EnterFilter(*launcher) : launcher.status();
}

// A configuration holds secrets. The log stays, for whoever wonders why the container has ended.
void Tidy(const Folders& folders, const std::string& id) {
  std::error_code error;
  if (id.find('/') != std::string::npos || fs::exists(folders.state + "/" + id, error)) return;
  fs::remove(fs::path(folders.bundles) / id / "config.json", error);
}

absl::Status Become(const std::string& runtime, RuntimeCall call, const Connector& connect) {
  const Folders folders(runtime, call);
  for (auto& [name, value] : call.own) {
    const bool is_path =
        name == "--broker" || name == "--pods" || name == "--cdi" || name == "--sim";
    if (std::error_code error; is_path && value && !value->empty())
      value = fs::absolute(*value, error);
  }
  RuntimeCall::Replace(call.globals, "--root", "", folders.state);
  // Engines start their runtime with a short PATH, or none.
  const std::string path = sandbox::Variable("PATH");
  const std::string program =
      sandbox::FindProgram(runtime, (path.empty() ? "" : path + ":") +
                                        "/usr/local/sbin:/usr/local/bin:/usr/sbin:/usr/bin");
  if (program.empty()) return absl::NotFoundError("there is no " + runtime + " on the PATH");
  absl::Status status;
  if (!call.id.empty() && call.verb == "exec") status = Exec(call, folders);
  if (!call.id.empty() && (call.verb == "create" || call.verb == "run"))
    status = Create(call, folders, connect);
  if (!status.ok()) return status;

  std::vector<std::string> words = call.Words();
  words.insert(words.begin(), program);
  std::vector<char*> pointers;
  for (std::string& word : words) pointers.push_back(word.data());
  pointers.push_back(nullptr);
  if (const pid_t child = call.verb == "delete" && !call.rest.empty() ? fork() : 0; child > 0) {
    int ended = 0;
    waitpid(child, &ended, 0);
    Tidy(folders, call.rest.back());
    _exit(WIFEXITED(ended) ? WEXITSTATUS(ended) : 1);
  }
  if (call.verb.empty() && RuntimeCall::Find(call.globals, "--help", "-h")) {
    Log("this wraps " + runtime +
        ", whose help follows; `gpukit runtime --help` has the wrapper's");
  }
  execv(program.c_str(), pointers.data());
  return absl::UnavailableError(absl::StrCat("cannot run ", program, ": ", ErrorText(errno)));
}

// containerd and podman show their user the last error in the runtime's log.
void LogAsRuntime(const RuntimeCall& call, std::string_view message) {
  const std::optional<std::string> path = RuntimeCall::Find(call.globals, "--log");
  if (!path || RuntimeCall::Find(call.globals, "--log-format") != "json") return;
  const absl::StatusOr<JsonDocument> entry = JsonDocument::ParseObject(R"({"level": "error"})");
  yyjson_mut_obj_add_strcpy(entry->get(), entry->root(), "msg",
                            absl::StrCat("gpukit: ", message).c_str());
  const std::string line = entry->Write() + "\n";
  const Descriptor log(open(path->c_str(), O_WRONLY | O_CREAT | O_APPEND | O_CLOEXEC, 0644));
  [[maybe_unused]] const ssize_t written = write(log.get(), line.data(), line.size());
}

}  // namespace

absl::Status Wrap(const std::string& runtime, const std::vector<std::string>& words,
                  const Connector& connect) {
  const absl::StatusOr<RuntimeCall> call = ParseRuntimeCall(words);
  if (!call.ok()) return call.status();
  const absl::Status status = Become(runtime, *call, connect);
  LogAsRuntime(*call, status.message());
  return status;
}

}  // namespace gpukit::container
