#include <fcntl.h>
#include <signal.h>
#include <spawn.h>
#include <sys/stat.h>
#include <sys/wait.h>
#include <unistd.h>

#include <array>
#include <cerrno>
#include <cstdio>
#include <cstdlib>
#include <memory>
#include <system_error>
#include <utility>

#include "absl/cleanup/cleanup.h"
#include "absl/strings/ascii.h"
#include "absl/strings/str_cat.h"
#include "absl/strings/str_replace.h"
#include "platform/installing/installing.h"

extern char** environ;

namespace gpukit::installing {
namespace {

using File = std::unique_ptr<FILE, decltype(&std::fclose)>;

absl::Status Failure(std::string_view verb, std::string_view path, int error = errno) {
  const absl::StatusCode code = absl::ErrnoToStatusCode(error);
  return {code == absl::StatusCode::kInvalidArgument ? absl::StatusCode::kUnknown : code,
          absl::StrCat("cannot ", verb, " ", path, ": ", std::generic_category().message(error))};
}

std::string Contents(FILE* file) {
  std::rewind(file);
  std::string text;
  std::array<char, 4096> buffer;
  while (const size_t count = std::fread(buffer.data(), 1, buffer.size(), file)) {
    text.append(buffer.data(), count);
  }
  return text;
}

std::vector<char*> Pointers(const std::vector<std::string>& strings) {
  std::vector<char*> pointers;
  pointers.reserve(strings.size() + 1);
  for (const std::string& text : strings) pointers.push_back(const_cast<char*>(text.c_str()));
  pointers.push_back(nullptr);
  return pointers;
}

}  // namespace

absl::StatusOr<std::string> RealPath(const std::string& path) {
  const std::unique_ptr<char, decltype(&std::free)> real(realpath(path.c_str(), nullptr),
                                                         std::free);
  if (real == nullptr) return Failure("find", path);
  return std::string(real.get());
}

absl::StatusOr<std::string> Read(const std::string& path) {
  const File file(std::fopen(path.c_str(), "rb"), std::fclose);
  struct stat about = {};
  if (file == nullptr || fstat(fileno(file.get()), &about) != 0) return Failure("read", path);
  if (!S_ISREG(about.st_mode)) return absl::UnknownError(path + " is not a regular file");
  std::string text = Contents(file.get());
  if (std::ferror(file.get()) != 0) return Failure("read", path);
  return text;
}

absl::Status CheckReplaceable(const std::string& path) {
  const std::string target = RealPath(path).value_or(path);
  const std::string folder = target.substr(0, target.rfind('/') + 1) + ".";
  return access(folder.c_str(), W_OK) == 0 ? absl::OkStatus() : Failure("write", path);
}

absl::Status ReplaceFile(const std::string& path, std::string_view content, bool executable) {
  const std::string target = RealPath(path).value_or(path);
  std::string draft = target + ".XXXXXX";
  const int fd = mkstemp(draft.data());
  if (fd < 0) return Failure("write", path);
  const absl::Cleanup close_draft = [&] { close(fd); };
  absl::Cleanup discard = [&] { unlink(draft.c_str()); };

  struct stat before = {};
  if (stat(target.c_str(), &before) == 0) {
    // Only root can give a file away.
    if (fchown(fd, before.st_uid, before.st_gid) != 0 && errno != EPERM) {
      return Failure("write", path);
    }
  } else {
    before.st_mode = executable ? 0755 : 0644;
  }
  while (!content.empty()) {
    const ssize_t count = write(fd, content.data(), content.size());
    if (count < 0) return Failure("write", path);
    content.remove_prefix(count);
  }
  if (fchmod(fd, before.st_mode & 0777) != 0 || fsync(fd) != 0 ||
      rename(draft.c_str(), target.c_str()) != 0) {
    return Failure("write", path);
  }
  std::move(discard).Cancel();
  return absl::OkStatus();
}

absl::Status MakeFolder(const std::string& path) {
  const bool made = mkdir(path.c_str(), 0755) == 0 && chmod(path.c_str(), 0755) == 0;
  return made || errno == EEXIST ? absl::OkStatus() : Failure("create", path);
}

absl::Status Remove(const std::string& path) {
  const bool gone = std::remove(path.c_str()) == 0 || errno == ENOENT;
  return gone ? absl::OkStatus() : Failure("remove", path);
}

absl::Status CreateExclusively(const std::string& path) {
  const int fd = open(path.c_str(), O_WRONLY | O_CREAT | O_EXCL | O_CLOEXEC, 0644);
  if (fd < 0) return Failure("create", path);
  close(fd);
  return absl::OkStatus();
}

absl::StatusOr<std::string> Run(const std::vector<std::string>& command) {
  const std::string& program = command.front();
  // The output goes to files, because a pipe would fill up while we wait.
  const File output(std::tmpfile(), std::fclose);
  const File errors(std::tmpfile(), std::fclose);
  if (output == nullptr || errors == nullptr) return Failure("keep the output of", program);

  posix_spawn_file_actions_t actions;
  posix_spawn_file_actions_init(&actions);
  posix_spawn_file_actions_adddup2(&actions, fileno(output.get()), STDOUT_FILENO);
  posix_spawn_file_actions_adddup2(&actions, fileno(errors.get()), STDERR_FILENO);
  pid_t pid = 0;
  const int error =
      posix_spawn(&pid, program.c_str(), &actions, nullptr, Pointers(command).data(), environ);
  posix_spawn_file_actions_destroy(&actions);
  if (error != 0) return Failure("run", program, error);
  int outcome = 0;
  if (waitpid(pid, &outcome, 0) < 0) return Failure("wait for", program);
  if (WIFEXITED(outcome) && WEXITSTATUS(outcome) == 0) return Contents(output.get());

  std::string said = Contents(errors.get());
  if (said.empty()) said = Contents(output.get());
  return absl::UnknownError(absl::StrCat(
      program, " failed: ",
      absl::StrReplaceAll(absl::StripAsciiWhitespace(said).substr(0, 500), {{"\n", " "}})));
}

absl::Status AskToReload(int64_t pid) {
  const std::string name = absl::StrCat("process ", pid);
  if (pid <= 0 || pid > INT32_MAX) return Failure("signal", name, ESRCH);
  return kill(static_cast<pid_t>(pid), SIGHUP) == 0 ? absl::OkStatus() : Failure("signal", name);
}

}  // namespace gpukit::installing
