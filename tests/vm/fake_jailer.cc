// Stands in for Firecracker's jailer. It takes the steps of that which bear on a tracer, in the
// same order: it closes descriptors, changes its root, forks, makes a PID namespace, and drops
// root.

#include <fcntl.h>
#include <sched.h>
#include <sys/syscall.h>
#include <unistd.h>

#include <algorithm>
#include <cstdio>
#include <cstdlib>
#include <filesystem>
#include <fstream>
#include <string>
#include <vector>

namespace {

void Require(bool holds, const char* what) {
  if (holds) return;
  std::perror(what);
  _exit(1);
}

}  // namespace

int main(int argc, char** argv) {
  syscall(SYS_close_range, 3, ~0U, 0);
  clearenv();
  const std::vector<std::string> words(argv, argv + argc);
  const auto has = [&](const char* flag) { return std::ranges::count(words, flag) > 0; };
  const auto value = [&](const char* flag) { return std::ranges::find(words, flag)[1]; };
  const std::filesystem::path program = value("--exec-file");
  const auto root = value("--chroot-base-dir") / program.filename() / value("--id") / "root";
  const std::string inside = "/" / program.filename();
  const int user = std::stoi(value("--uid"));
  const int group = std::stoi(value("--gid"));
  std::filesystem::create_directories(root / "run");
  std::filesystem::copy_file(program, root / program.filename());
  const int nothing = open("/dev/null", O_RDWR | O_CLOEXEC);
  Require(unshare(CLONE_NEWNS) == 0 && chroot(root.c_str()) == 0 && chdir("/") == 0, "chroot");
  Require(chown("/", user, group) == 0 && chown("/run", user, group) == 0, "chown");
  if (has("--daemonize")) {
    if (fork() != 0) _exit(0);
    setsid();
    if (fork() != 0) _exit(0);
    for (const int stream : {0, 1, 2}) dup2(nothing, stream);
  }
  const int64_t child = has("--new-pid-ns") ? syscall(SYS_clone, CLONE_NEWPID, 0, 0, 0, 0) : 0;
  Require(child >= 0, "clone");
  if (child != 0 || !has("--new-pid-ns"))
    std::ofstream(inside + ".pid") << (child != 0 ? child : getpid());
  if (child != 0) _exit(0);
  Require(setgid(group) == 0 && setuid(user) == 0, "setuid");
  char** const rest = argv + (std::ranges::find(words, "--") - words.begin());
  *rest = const_cast<char*>(inside.c_str());
  execv(*rest, rest);
  Require(false, "exec");
}
