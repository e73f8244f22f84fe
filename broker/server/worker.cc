#include "broker/server/worker.h"

#include <fcntl.h>
#include <signal.h>
#include <sys/mman.h>
#include <sys/prctl.h>
#include <sys/resource.h>
#include <sys/socket.h>
#include <sys/syscall.h>
#include <unistd.h>

#include <array>
#include <cerrno>
#include <cstring>
#include <new>
#include <string>
#include <string_view>
#include <type_traits>
#include <utility>

#include "absl/strings/numbers.h"
#include "absl/strings/str_cat.h"
#include "broker/server/confine.h"
#include "broker/server/guest.h"
#include "broker/server/service.h"

namespace gpukit::broker {
namespace {

static_assert(std::is_trivially_copyable_v<Allowance>, "an order is its bytes");

constexpr long kCloseRange = 436;  // Linux 5.9.
constexpr int kOrders = 3;         // In the worker.
constexpr std::string_view kReady = "ready";

// An allowance, and at most one descriptor with its origin, as sendmsg and recvmsg take them.
struct Envelope {
  Envelope() {
    message.msg_iov = data.data();
    message.msg_iovlen = 2;
    message.msg_control = control;
    message.msg_controllen = sizeof(control);
  }
  Envelope(const Envelope&) = delete;

  Allowance allowance;
  Origin origin = Origin::kVm;
  std::array<iovec, 2> data = {{{&allowance, sizeof(allowance)}, {&origin, sizeof(origin)}}};
  alignas(cmsghdr) char control[CMSG_SPACE(sizeof(int))] = {};
  msghdr message = {};
};

absl::Status CannotStart(std::string_view why) {
  return absl::UnavailableError(absl::StrCat("cannot start a worker: ", why));
}

// Leaves only standard error and the orders open.
bool KeepOnlyOrders(int orders) {
  if (dup2(orders, kOrders) != kOrders) return false;
  if (syscall(kCloseRange, kOrders + 1, ~0U, 0) != 0) {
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

void ObeyOrders(Service& service) {
  while (true) {
    Envelope order;
    const ssize_t size = recvmsg(kOrders, &order.message, 0);
    if (size < 0 && errno == EINTR) continue;
    if (size != sizeof(Allowance) + sizeof(Origin)) return;
    if (order.allowance != service.allowance()) service.SetAllowance(order.allowance);
    if (const cmsghdr* header = CMSG_FIRSTHDR(&order.message)) {
      int guest = -1;
      std::memcpy(&guest, CMSG_DATA(header), sizeof(guest));
      ServeGuest(Descriptor(guest), service, order.origin);
    }
  }
}

[[noreturn]] void RunWorker(rm::Driver& driver, const rm::Abi& abi, const TenantPlan& plan,
                            Board& board, pid_t parent, int orders) {
  prctl(PR_SET_PDEATHSIG, long{SIGKILL}, 0L, 0L, 0L);
  if (getppid() != parent || !KeepOnlyOrders(orders)) _exit(1);
  prctl(PR_SET_NAME, ("gpukit:" + plan.name).c_str(), 0L, 0L, 0L);
  LeaveParentsSignals();
  RaiseFileLimit();
  const absl::Status status = ConfineWorker(abi, plan.gpus);
  const std::string_view report = status.ok() ? kReady : status.message();
  send(kOrders, report.data(), report.size(), MSG_NOSIGNAL);
  if (!status.ok()) _exit(1);

  Service service(driver, abi, plan, board);
  ObeyOrders(service);
  service.WaitUntilNoGuests();
  service.FlushLog();
  _exit(0);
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

void RaiseFileLimit() {
  rlimit limit = {};
  if (getrlimit(RLIMIT_NOFILE, &limit) != 0) return;
  limit.rlim_cur = limit.rlim_max;
  setrlimit(RLIMIT_NOFILE, &limit);
}

absl::StatusOr<std::unique_ptr<Worker>> Worker::Start(rm::Driver& driver, const rm::Abi& abi,
                                                      const TenantPlan& plan) {
  std::array<int, 2> ends = {};
  if (socketpair(AF_UNIX, SOCK_SEQPACKET | SOCK_CLOEXEC, 0, ends.data()) != 0) {
    return CannotStart(ErrorText(errno));
  }
  Descriptor ours(ends[0]);
  Descriptor theirs(ends[1]);
  // Descriptors on their way count against a limit that all tenants share.
  const int smallest = 1;
  setsockopt(ours.get(), SOL_SOCKET, SO_SNDBUF, &smallest, sizeof(smallest));

  void* const page =
      mmap(nullptr, sizeof(Board), PROT_READ | PROT_WRITE, MAP_SHARED | MAP_ANONYMOUS, -1, 0);
  if (page == MAP_FAILED) return CannotStart(ErrorText(errno));
  std::unique_ptr<Worker> worker(new Worker(-1, std::move(ours), new (page) Board()));

  const pid_t parent = getpid();
  worker->pid_ = fork();
  if (worker->pid_ < 0) return CannotStart(ErrorText(errno));
  if (worker->pid_ == 0) RunWorker(driver, abi, plan, *worker->board_, parent, theirs.get());

  madvise(page, sizeof(Board), MADV_DONTFORK);  // No later worker may write to it.
  theirs = Descriptor(-1);
  if (absl::Status status = AwaitReady(worker->orders()); !status.ok()) return status;
  return worker;
}

Worker::Worker(pid_t pid, Descriptor orders, Board* board)
    : pid_(pid), orders_(std::move(orders)), board_(board) {}

Worker::~Worker() { munmap(board_, sizeof(Board)); }

bool Worker::Order(const Allowance& allowance, int guest, Origin origin) {
  Envelope order;
  order.allowance = allowance;
  order.origin = origin;
  cmsghdr* const header = CMSG_FIRSTHDR(&order.message);
  header->cmsg_level = SOL_SOCKET;
  header->cmsg_type = SCM_RIGHTS;
  header->cmsg_len = CMSG_LEN(sizeof(guest));
  std::memcpy(CMSG_DATA(header), &guest, sizeof(guest));
  if (guest < 0) order.message.msg_controllen = 0;
  return sendmsg(orders_.get(), &order.message, MSG_DONTWAIT | MSG_NOSIGNAL) > 0;
}

absl::StatusOr<Descriptor> StartPrivateWorker(rm::Driver& driver, const rm::Abi& abi,
                                              const TenantPlan& plan) {
  const auto worker = Worker::Start(driver, abi, plan);
  if (!worker.ok()) return worker.status();
  std::array<int, 2> ends = {};
  if (socketpair(AF_UNIX, SOCK_STREAM | SOCK_CLOEXEC, 0, ends.data()) != 0) {
    return CannotStart(ErrorText(errno));
  }
  Descriptor guests(ends[0]);
  const Descriptor workers(ends[1]);
  if (!(*worker)->Order(plan.allowance, workers.get(), Origin::kHost)) {
    return CannotStart(ErrorText(errno));
  }
  return guests;
}

}  // namespace gpukit::broker
