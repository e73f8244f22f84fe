#include "guest/container/launcher.h"

#include <fcntl.h>
#include <grp.h>
#include <poll.h>
#include <signal.h>
#include <sys/prctl.h>
#include <sys/socket.h>
#include <sys/stat.h>
#include <sys/syscall.h>
#include <sys/wait.h>
#include <unistd.h>

#include <array>
#include <cerrno>
#include <chrono>
#include <future>
#include <thread>
#include <utility>
#include <vector>

#include "absl/strings/str_cat.h"
#include "guest/sandbox/dispatcher.h"
#include "guest/sandbox/filter.h"
#include "platform/console.h"
#include "platform/linux/privileges.h"
#include "platform/linux/uapi.h"
#include "platform/unix_socket/unix_socket.h"

namespace gpukit::container {
namespace {

constexpr std::chrono::seconds kPatience{30};
constexpr int kWrapper = 3;  // In the launcher.

// Engines choose folders that are too deep for a socket's address.
std::string SocketPath(const Directory& folder) {
  return absl::StrCat("/proc/self/fd/", folder.fd(), "/launcher");
}

absl::Status Failure(std::string_view action) {
  return absl::UnavailableError(absl::StrCat("cannot ", action, ": ", ErrorText(errno)));
}

// An engine waits for the end of the streams that it has given the runtime.
bool Detach(const std::string& folder, int wrapper) {
  setsid();
  prctl(PR_SET_NAME, "gpukit-launcher", 0L, 0L, 0L);
  signal(SIGPIPE, SIG_IGN);
  setgroups(0, nullptr);  // It sends for the container, with the caller's own group only.
  umask(0);
  const int nothing = open("/dev/null", O_RDWR);
  const int log = open((folder + "/log").c_str(), O_WRONLY | O_CREAT | O_APPEND, 0600);
  return chdir("/") == 0 && dup2(nothing, STDIN_FILENO) >= 0 && dup2(nothing, STDOUT_FILENO) >= 0 &&
         dup2(log, STDERR_FILENO) >= 0 && dup2(wrapper, kWrapper) >= 0 &&
         syscall(__NR_close_range, kWrapper + 1, ~0U, 0) == 0;
}

absl::StatusOr<Descriptor> Listen(const std::string& folder) {
  const Directory place(folder);
  const absl::StatusOr<sockaddr_un> address = UnixAddress(SocketPath(place));
  if (!address.ok()) return address.status();
  Descriptor server(socket(AF_UNIX, SOCK_SEQPACKET | SOCK_CLOEXEC, 0));
  if (fchmod(server.get(), 0600) != 0 ||
      bind(server.get(), reinterpret_cast<const sockaddr*>(&*address), sizeof(*address)) != 0 ||
      listen(server.get(), SOMAXCONN) != 0) {
    return Failure("listen in " + folder);
  }
  return server;
}

void Serve(const Descriptor& server, std::unique_ptr<broker::Device> device) {
  std::shared_ptr<sandbox::Dispatcher> dispatcher;
  const auto end_job = [&](const std::string& why) {
    Log("the container was ended: " + why);
    dispatcher->processes().KillRoots();
  };
  dispatcher = std::make_shared<sandbox::Dispatcher>(
      std::move(device), std::nullopt, sandbox::Dispatcher::Actions{nullptr, end_job});
  if (dispatcher->StartChores().fd >= 0) return Log("the system has no thread for the launcher");

  // A listener that is dropped fails its first trap, which is the runtime's exec.
  std::vector<Descriptor> listeners;
  const auto take = [&](const Descriptor& wrapper) {
    uint8_t byte = 0;
    std::vector<Descriptor> beside;
    ReceiveAll(wrapper.get(), &byte, 1, DeadlineIn(kPatience), &beside);
    if (!beside.empty() && dispatcher->Listen(Descriptor(dup(beside.front().get()))).fd < 0) {
      listeners.push_back(std::move(beside.front()));
    }
  };
  take(Descriptor(kWrapper));
  while (!listeners.empty()) {
    std::vector<pollfd> waits;
    for (const Descriptor& listener : listeners) waits.push_back({listener.get()});
    waits.push_back({server.get(), POLLIN});
    if (poll(waits.data(), waits.size(), -1) < 0) continue;
    for (size_t i = listeners.size(); i-- > 0;) {
      if (waits[i].revents != 0) listeners.erase(listeners.begin() + static_cast<ptrdiff_t>(i));
    }
    if (waits.back().revents != 0)
      take(Descriptor(accept4(server.get(), nullptr, nullptr, SOCK_CLOEXEC)));
  }
  dispatcher->Finish();
  _exit(0);
}

// Its first packet is a status code, and then the message.
[[noreturn]] void RunLauncher(const std::string& folder, const Prepare& prepare) {
  RaiseFileLimit();
  absl::StatusOr<std::unique_ptr<broker::Device>> device = prepare();
  const absl::StatusOr<Descriptor> server = device.ok() ? Listen(folder) : device.status();
  const std::string report =
      static_cast<char>(server.status().code()) + std::string(server.status().message());
  send(kWrapper, report.data(), report.size(), MSG_NOSIGNAL);
  if (server.ok()) Serve(*server, *std::move(device));
  _exit(1);
}

}  // namespace

absl::StatusOr<Descriptor> StartLauncher(const std::string& folder, const Prepare& prepare) {
  std::array<int, 2> ends = {};
  if (socketpair(AF_UNIX, SOCK_SEQPACKET | SOCK_CLOEXEC, 0, ends.data()) != 0)
    return Failure("start the launcher");
  Descriptor ours(ends[0]);
  Descriptor theirs(ends[1]);
  const pid_t parent = fork();
  if (parent < 0) return Failure("start the launcher");
  if (parent == 0) {
    if (fork() == 0 && Detach(folder, theirs.get())) RunLauncher(folder, prepare);
    _exit(0);
  }
  theirs = Descriptor(-1);
  waitpid(parent, nullptr, 0);
  std::array<char, 4096> report = {};
  const ssize_t size = recv(ours.get(), report.data(), report.size(), 0);
  if (size <= 0)
    return absl::UnavailableError("the launcher has ended at once; see " + folder + "/log");
  if (report[0] == 0) return ours;
  return absl::Status(static_cast<absl::StatusCode>(report[0]),
                      {&report[1], static_cast<size_t>(size - 1)});
}

absl::StatusOr<Descriptor> FindLauncher(const std::string& folder) {
  const Directory place(folder);
  const absl::StatusOr<sockaddr_un> address = UnixAddress(SocketPath(place));
  Descriptor launcher(socket(AF_UNIX, SOCK_SEQPACKET | SOCK_CLOEXEC, 0));
  if (address.ok() && connect(launcher.get(), reinterpret_cast<const sockaddr*>(&*address),
                              sizeof(*address)) == 0) {
    return launcher;
  }
  return Failure("reach the container's launcher, which ends with it");
}

// Under the filter sendmsg waits for the launcher, so a thread from before it does the sending.
absl::Status EnterFilter(const Descriptor& launcher) {
  std::promise<int> made;
  std::thread sender([&, listener = made.get_future()]() mutable {
    const uint8_t byte = 0;
    if (const int fd = listener.get(); fd >= 0) SendAll(launcher.get(), {&byte, 1}, {&fd, 1});
  });
  const absl::StatusOr<Descriptor> listener =
      sandbox::InstallFilter(sandbox::GuestKind::kContainer);
  made.set_value(listener.ok() ? listener->get() : -1);
  sender.join();
  return listener.status();
}

}  // namespace gpukit::container
