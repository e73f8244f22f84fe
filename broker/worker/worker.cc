#include "broker/worker/worker.h"

#include <fcntl.h>
#include <sys/mman.h>
#include <sys/socket.h>
#include <unistd.h>

#include <array>
#include <cerrno>
#include <new>
#include <type_traits>
#include <utility>

#include "broker/wire/messages.h"
#include "broker/worker/confined_process.h"
#include "broker/worker/guest.h"
#include "broker/worker/service.h"
#include "platform/unix_socket/unix_socket.h"

namespace gpukit::broker {
namespace {

using Order = Worker::Order;

static_assert(std::is_trivially_copyable_v<Order>, "an order is its bytes");

absl::Status CannotStart() {
  return absl::UnavailableError("cannot start a worker: " + ErrorText(errno));
}

void Obey(const Order& order, Descriptor beside, rm::Driver& driver, Service& service) {
  switch (order.kind) {
    case Order::Kind::kSettings:
      return service.SetSettings(order.settings);
    case Order::Kind::kGuest:
      if (beside.get() >= 0) ServeGuest(std::move(beside), service, order.arrival);
      return;
    case Order::Kind::kEvict:
      return service.Evict(order.number, "the broker's operator has evicted it");
    case Order::Kind::kGpu:
      if (beside.get() >= 0) driver.OpenThrough(order.gpu.minor, OpenerAt(std::move(beside)));
      return service.AddGpu(FromWire(order.gpu), order.number);
  }
}

void Run(rm::Driver& driver, Service& service, const SharedCounters& shared, int orders) {
  Order order;
  for (std::vector<Descriptor> beside;
       ReceiveAll(orders, &order, sizeof(order), std::nullopt, &beside) == 0; beside.clear()) {
    Obey(order, beside.empty() ? Descriptor(-1) : std::move(beside.front()), driver, service);
  }
  const Retirement why = shared.retirement;
  if (why != Retirement::kNone) {
    TenantSettings without_guarantee = service.settings();
    without_guarantee.limits.guaranteed_bytes.reset();
    service.SetSettings(without_guarantee);
    service.Evict(0, why == Retirement::kTenantRemoved ? "its tenant has been removed"
                                                       : "a GPU has been taken from its tenant");
  }
  service.WaitUntilNoGuests();
  service.FlushLog();
  if (why != Retirement::kNone) service.WaitUntilAllIsFree();
}

}  // namespace

absl::StatusOr<std::unique_ptr<Worker>> Worker::Start(rm::Driver& driver, const rm::Abi& abi,
                                                      const TenantPlan& plan,
                                                      std::unique_ptr<SpareMemory> spare) {
  void* const page = mmap(nullptr, sizeof(SharedCounters), PROT_READ | PROT_WRITE,
                          MAP_SHARED | MAP_ANONYMOUS | MAP_NORESERVE, -1, 0);
  if (page == MAP_FAILED) return CannotStart();
  std::unique_ptr<Worker> worker(
      new Worker(new (page) SharedCounters, plan.gpus, std::move(spare)));
  auto process = StartConfined("gpukit:" + plan.name, abi, plan.gpus, [&](int orders) {
    Service service(driver, abi, plan, *worker->shared_, worker->spare_.get());
    Run(driver, service, *worker->shared_, orders);
    _exit(0);
  });
  if (!process.ok()) return process.status();
  madvise(page, sizeof(SharedCounters), MADV_DONTFORK);  // No later worker may write to it.
  worker->pid_ = process->pid;
  worker->orders_ = std::move(process->socket);
  // Descriptors on their way count against a limit that all tenants share.
  const int smallest = 1;
  setsockopt(worker->orders(), SOL_SOCKET, SO_SNDBUF, &smallest, sizeof(smallest));
  fcntl(worker->orders(), F_SETFL, O_NONBLOCK);
  return worker;
}

Worker::Worker(SharedCounters* shared, std::vector<rm::GpuInfo> gpus,
               std::unique_ptr<SpareMemory> spare)
    : shared_(shared), gpus_(std::move(gpus)), spare_(std::move(spare)) {}

Worker::~Worker() { munmap(shared_, sizeof(SharedCounters)); }

bool Worker::Flush() {
  for (; !waiting_.empty(); waiting_.pop_front()) {
    const auto& [order, beside] = waiting_.front();
    const int fd = beside.get();
    if (SendAll(orders_.get(), {reinterpret_cast<const uint8_t*>(&order), sizeof(order)},
                {&fd, fd < 0 ? 0U : 1U}) != 0) {
      return false;
    }
  }
  return true;
}

void Worker::Send(const Order& order, Descriptor beside) {
  waiting_.emplace_back(order, std::move(beside));
  Flush();
}

void Worker::SetSettings(const TenantSettings& settings) {
  std::erase_if(waiting_,
                [](const auto& older) { return older.first.kind == Order::Kind::kSettings; });
  Send({.settings = settings});
}

void Worker::Serve(Descriptor guest, const Arrival& arrival) {
  Send({.kind = Order::Kind::kGuest, .arrival = arrival}, std::move(guest));
}

void Worker::Evict(uint32_t job) { Send({Order::Kind::kEvict, job}); }

void Worker::AddGpu(const rm::GpuInfo& gpu, uint32_t place, Descriptor opener) {
  gpus_.push_back(gpu);
  Send({.kind = Order::Kind::kGpu, .number = place, .gpu = ToWire(gpu)}, std::move(opener));
}

void Worker::Retire(Retirement why) {
  shared_->retirement = why;
  waiting_.clear();
  orders_ = Descriptor(-1);
}

absl::StatusOr<Descriptor> StartPrivateWorker(rm::Driver& driver, const rm::Abi& abi,
                                              const TenantPlan& plan) {
  const auto worker = Worker::Start(driver, abi, plan, nullptr);
  if (!worker.ok()) return worker.status();
  std::array<int, 2> ends = {};
  if (socketpair(AF_UNIX, SOCK_STREAM | SOCK_CLOEXEC, 0, ends.data()) != 0) return CannotStart();
  Descriptor guests(ends[0]);
  (*worker)->Serve(Descriptor(ends[1]), {Origin::kHost});
  if (!(*worker)->Flush()) return CannotStart();
  return guests;
}

}  // namespace gpukit::broker
