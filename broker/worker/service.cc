#include "broker/worker/service.h"

#include <algorithm>
#include <chrono>
#include <thread>
#include <utility>

#include "absl/strings/str_cat.h"
#include "broker/wire/derive.h"
#include "platform/size.h"

namespace gpukit::broker {
namespace {

constexpr PeriodicTask::Delay kSweepTime{500'000};
constexpr PeriodicTask::Delay kCopyTime{100'000};  // As often as the driver polls at most.

// "NV_ESC_RM_CONTROL (0x2a, 32 bytes)".
std::string Describe(const Refusal& refusal) {
  return absl::StrCat(refusal.name.empty() ? "an unknown call" : refusal.name, " (0x",
                      absl::Hex(refusal.number), ", ", refusal.size, " bytes)");
}

}  // namespace

Service::Service(rm::Driver& driver, const rm::Abi& abi, const TenantPlan& plan,
                 SharedCounters& shared, SpareMemory* spare)
    : name_(plan.name),
      driver_(driver),
      rules_(DeriveRules(abi)),
      shared_(shared),
      log_(plan.name),
      engine_(Engine::Create(
          driver, abi, {plan.gpus, plan.settings.limits, spare},
          [this](const Refusal& refusal) { log_.Add(Describe(refusal), refusal.why); })),
      settings_(plan.settings),
      gpus_(plan.gpus),
      shared_gpus_(plan.gpus),
      sweeping_([this] {
        const bool again = engine_->Sweep();
        const MutexLock lock(mutex_);
        PostLocked();
        return again ? std::optional(kSweepTime) : std::nullopt;
      }),
      copying_(
          [this] { return engine_->CopyReadings() ? std::optional(kCopyTime) : std::nullopt; }),
      scheduling_([this] { return Reschedule(); }) {
  if (plan.settings.schedule == Schedule()) return;
  Reschedule();  // Before the first guest.
  scheduling_.Want({});
}

void Service::StartPeriodicTasks() {
  sweeping_.Want(kSweepTime);
  copying_.Want(kCopyTime);
}

std::optional<PeriodicTask::Delay> Service::Reschedule() {
  engine_->SetSchedule(settings().schedule);
  const std::optional<PeriodicTask::Delay> wait = engine_->Reschedule([] {
    return std::chrono::duration_cast<PeriodicTask::Delay>(
        std::chrono::steady_clock::now().time_since_epoch());
  });
  shared_.paused = engine_->IsPaused();
  shared_.scheduling = wait.has_value();
  ++shared_.heartbeats;
  return wait;
}

TenantSettings Service::settings() const {
  const MutexLock lock(mutex_);
  return settings_;
}

void Service::SetSettings(const TenantSettings& settings) {
  engine_->SetLimits(settings.limits);
  const MutexLock lock(mutex_);
  if (settings.schedule != settings_.schedule) scheduling_.Want({});
  settings_ = settings;
  call_ended_.notify_all();
}

bool Service::Admit(const Arrival& arrival) {
  const MutexLock lock(mutex_);
  if (guests_ >= settings_.guests) return false;
  ++guests_;
  jobs_.Add(arrival);
  PostLocked();
  return true;
}

void Service::Release(uint32_t job) {
  const MutexLock lock(mutex_);
  --guests_;
  jobs_.Disconnect(job);
  PostLocked();
  guest_left_.notify_all();
}

void Service::WaitUntilNoGuests() {
  MutexLock lock(mutex_);
  guest_left_.wait(lock, [&]() REQUIRES(mutex_) { return guests_ == 0; });
}

void Service::WaitUntilAllIsFree() {
  while (engine_->Sweep()) std::this_thread::sleep_for(std::chrono::milliseconds(50));
}

void Service::AddGpu(const rm::GpuInfo& gpu, size_t place) {
  const MutexLock lock(mutex_);
  gpus_.insert(gpus_.begin() + static_cast<ptrdiff_t>(std::min(place, gpus_.size())), gpu);
  shared_gpus_.push_back(gpu);
  engine_->SetGpus(gpus_);
}

void Service::SetEvictor(uint32_t job, Jobs::Evictor evict) {
  const MutexLock lock(mutex_);
  jobs_.SetEvictor(job, std::move(evict));
}

void Service::NameProcess(uint32_t job, const gpukit_process& process) {
  const MutexLock lock(mutex_);
  jobs_.Name(job, process);
}

void Service::Evict(uint32_t job, std::string_view why) {
  MutexLock lock(mutex_);
  const std::vector<Jobs::Evictor> evictors = jobs_.Evictors(job);
  lock.unlock();
  for (const Jobs::Evictor& evict : evictors) evict(why);
}

absl::StatusOr<std::unique_ptr<Session>> Service::Greet(const HelloMessage& hello, Reach reach,
                                                        uint32_t job, WelcomeMessage& welcome) {
  MutexLock lock(mutex_);
  const TenantLimits limits = settings_.limits;
  auto gpus = ChooseGpus(gpus_, hello.gpus);
  jobs_.Name(job, hello.program);
  PostLocked();
  lock.unlock();
  if (!gpus.ok()) return gpus.status();
  if (gpus->empty()) {
    return absl::InvalidArgumentError("the tenant's GPU is missing; the broker's log says which");
  }
  const auto too_much = [](uint64_t wish, std::string_view kind, uint64_t limit) {
    return absl::InvalidArgumentError(absl::StrCat(FormatSize(wish), " is more ", kind,
                                                   " than the ", FormatSize(limit), " granted"));
  };
  if (hello.memory_bytes && limits.memory_bytes && *hello.memory_bytes > *limits.memory_bytes) {
    return too_much(*hello.memory_bytes, "memory", *limits.memory_bytes);
  }
  if (hello.pinned_bytes && *hello.pinned_bytes > limits.pinned_bytes) {
    return too_much(*hello.pinned_bytes, "pinned memory", limits.pinned_bytes);
  }
  if (hello.compute.percent > limits.compute.percent.value_or(100)) {
    return absl::InvalidArgumentError(absl::StrCat("a compute limit of ", *hello.compute.percent,
                                                   "% is more than the ", *limits.compute.percent,
                                                   "% granted"));
  }
  welcome = {.tenant = name_,
             .driver_version = driver_.Version(),
             .gpus = *gpus,
             .memory_bytes = hello.memory_bytes ? hello.memory_bytes : limits.memory_bytes,
             .frame_bytes = limits.frame_bytes,
             .calls_in_flight = limits.calls_in_flight,
             .rules = rules_};
  if (reach == Reach::kDescriptors) welcome.capabilities = GPUKIT_CAN_DESCRIPTORS;
  if (reach == Reach::kWindow) welcome.capabilities = GPUKIT_CAN_WINDOW;
  welcome.capabilities |= hello.capabilities & (GPUKIT_CAN_JOB | GPUKIT_CAN_COMPUTE);
  ComputeLimits compute = hello.compute;
  if (compute.percent == 100) compute.percent.reset();
  std::unique_ptr<Session> session = engine_->Connect(
      {*std::move(gpus), hello.memory_bytes, hello.pinned_bytes, compute}, reach, job);
  if ((compute != ComputeLimits() || settings().schedule != Schedule()) && !scheduling_.Want({})) {
    return absl::ResourceExhaustedError("the broker has no thread with which to limit compute");
  }
  return session;
}

bool Service::BorrowThread() {
  const MutexLock lock(mutex_);
  if (borrowed_threads_ >= settings_.limits.calls_in_flight) return false;
  ++borrowed_threads_;
  return true;
}

void Service::ReturnThread() {
  const MutexLock lock(mutex_);
  --borrowed_threads_;
}

void Service::Refuse(std::string_view what, std::string_view why) {
  log_.Add(what, why);
  const MutexLock lock(mutex_);
  ++own_refusals_;
  PostLocked();
}

void Service::BeginCall() {
  MutexLock lock(mutex_);
  call_ended_.wait(lock,
                   [&]() REQUIRES(mutex_) { return calls_ < settings_.limits.calls_in_flight; });
  ++calls_;
}

void Service::EndCall() {
  const MutexLock lock(mutex_);
  --calls_;
  PostLocked();
  call_ended_.notify_one();
}

void Service::PostLocked() {
  TenantUsage usage = engine_->Usage();
  usage.refusals += own_refusals_;
  usage.copied_bytes = copied_bytes_.load(std::memory_order_relaxed);
  shared_.Post(usage);
  shared_.quota_refusals.store(engine_->QuotaRefusals(), std::memory_order_release);
  jobs_.Post(*engine_, shared_gpus_, shared_);
  shared_.guests.store(guests_, std::memory_order_release);
}

}  // namespace gpukit::broker
