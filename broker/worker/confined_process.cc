#include "broker/worker/confined_process.h"

#include <fcntl.h>
#include <signal.h>
#include <sys/prctl.h>
#include <sys/socket.h>
#include <sys/syscall.h>
#include <unistd.h>

#include <array>
#include <cerrno>
#include <memory>
#include <string_view>
#include <utility>
#include <vector>

#include "absl/strings/numbers.h"
#include "absl/strings/str_cat.h"
#include "broker/worker/confine.h"
#include "platform/linux/lossy_log.h"
#include "platform/linux/privileges.h"
#include "platform/mutex.h"
#include "platform/unix_socket/unix_socket.h"

namespace gpukit::broker {
namespace {

constexpr int kOrders = 3;  // In the child.
constexpr std::string_view kReady = "ready";

absl::Status CannotStart(std::string_view why) {
  return absl::UnavailableError(absl::StrCat("cannot start a worker: ", why));
}

// Leaves only standard error and the orders open.
bool KeepOnlyOrders(int orders) {
  if (dup2(orders, kOrders) != kOrders) return false;
  if (syscall(__NR_close_range, kOrders + 1, ~0U, 0) != 0) {
    std::vector<Directory::Entry> open = Directory("/proc/self/fd").List();
    if (open.empty()) return false;
    for (const Directory::Entry& entry : open) {
      if (int fd = 0; absl::SimpleAtoi(entry.name, &fd) && fd > kOrders) close(fd);
    }
  }
  // The numbers stay taken, or a guest's socket would get one.
  close(STDIN_FILENO);
  close(STDOUT_FILENO);
  for (int fd = 0; fd <= STDERR_FILENO; ++fd) {
    if (fcntl(fd, F_GETFD) < 0 && socket(AF_UNIX, SOCK_STREAM, 0) != fd) return false;
  }
  return true;
}

// Signals for the parent's terminal, and a SIGHUP sent by name, are not for the worker.
void LeaveParentsSignals() {
  setsid();
  signal(SIGHUP, SIG_IGN);
  signal(SIGPIPE, SIG_IGN);
  signal(SIGTERM, SIG_DFL);
  sigset_t none;
  sigemptyset(&none);
  sigprocmask(SIG_SETMASK, &none, nullptr);
}

absl::Status AwaitReady(int orders) {
  std::array<char, 256> text;
  ssize_t size = 0;
  do {
    size = recv(orders, text.data(), text.size(), 0);
  } while (size < 0 && errno == EINTR);
  if (size <= 0) return CannotStart("it ended at once");
  const std::string_view report(text.data(), static_cast<size_t>(size));
  return report == kReady ? absl::OkStatus() : CannotStart(report);
}

}  // namespace

absl::StatusOr<ConfinedProcess> StartConfined(const std::string& name, const rm::Abi& abi,
                                              std::span<const rm::GpuInfo> gpus,
                                              const std::function<void(int socket)>& serve) {
  std::array<int, 2> ends = {};
  if (socketpair(AF_UNIX, SOCK_SEQPACKET | SOCK_CLOEXEC, 0, ends.data()) != 0) {
    return CannotStart(ErrorText(errno));
  }
  Descriptor ours(ends[0]);
  Descriptor theirs(ends[1]);
  const pid_t parent = getpid();
  const pid_t pid = fork();
  if (pid < 0) return CannotStart(ErrorText(errno));
  if (pid == 0) {
    prctl(PR_SET_PDEATHSIG, long{SIGKILL}, 0L, 0L, 0L);
    if (getppid() != parent || !KeepOnlyOrders(theirs.get())) _exit(1);
    prctl(PR_SET_NAME, name.c_str(), 0L, 0L, 0L);
    LeaveParentsSignals();
    RaiseFileLimit();
    MakeLogLossy();
    const absl::Status status = ConfineWorker(abi, gpus);
    const std::string_view report = status.ok() ? kReady : status.message();
    send(kOrders, report.data(), report.size(), MSG_NOSIGNAL);
    if (status.ok()) serve(kOrders);
    _exit(status.ok() ? 0 : 1);
  }
  theirs = Descriptor(-1);
  if (absl::Status status = AwaitReady(ours.get()); !status.ok()) return status;
  return ConfinedProcess{pid, std::move(ours)};
}

// A request is any byte. The answer is an errno, or 0 with the file beside it.
absl::StatusOr<Descriptor> StartOpener(rm::Driver& driver, const rm::Abi& abi,
                                       const rm::GpuInfo& gpu) {
  auto opener = StartConfined("gpukit-opener", abi, {&gpu, 1}, [&](int socket) {
    for (uint8_t byte = 0; ReceiveAll(socket, &byte, 1) == 0;) {
      const int file = driver.Open({rm::Node::Kind::kGpu, gpu.minor});
      byte = file < 0 ? -file : 0;
      SendAll(socket, {&byte, 1}, {&file, file < 0 ? 0U : 1U});
      if (file >= 0) driver.Close(file);
    }
  });
  if (!opener.ok()) return opener.status();
  return std::move(opener->socket);
}

std::function<int()> OpenerAt(Descriptor socket) {
  return [opener = std::make_shared<Descriptor>(std::move(socket)),
          mutex = std::make_shared<Mutex>()] {
    const MutexLock lock(*mutex);
    uint8_t byte = 0;
    std::vector<Descriptor> file;
    if (SendAll(opener->get(), {&byte, 1}) != 0 ||
        ReceiveAll(opener->get(), &byte, 1, std::nullopt, &file) != 0) {
      return -ENODEV;
    }
    if (byte != 0) return -int{byte};
    return file.empty() ? -EMFILE : file.front().Release();
  };
}

}  // namespace gpukit::broker
