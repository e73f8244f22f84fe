#include "broker/server/service.h"

#include <utility>

#include "absl/strings/str_cat.h"
#include "broker/wire/derive.h"
#include "platform/size/size.h"

namespace gpukit::broker {
namespace {

// "NV_ESC_RM_CONTROL (0x2a, 32 bytes)".
std::string Describe(const Refusal& refusal) {
  return absl::StrCat(refusal.name.empty() ? "an unknown call" : refusal.name, " (0x",
                      absl::Hex(refusal.number), ", ", refusal.size, " bytes)");
}

}  // namespace

Service::Service(rm::Driver& driver, const rm::Abi& abi, const TenantPlan& plan, Board& board)
    : name_(plan.name),
      gpus_(plan.gpus),
      driver_version_(driver.Version()),
      rules_(DeriveRules(abi)),
      board_(board),
      log_(plan.name),
      engine_(Engine::Create(
          driver, abi, {plan.gpus, plan.allowance.limits},
          [this](const Refusal& refusal) { log_.Add(Describe(refusal), refusal.why); })),
      allowance_(plan.allowance),
      sweeping_(std::chrono::milliseconds(500),
                [this] {
                  const bool again = engine_->Sweep();
                  const std::lock_guard lock(mutex_);
                  PostLocked();
                  return again;
                }),
      // As often as the driver polls at most.
      copying_(std::chrono::milliseconds(100), [this] { return engine_->CopyReadings(); }) {}

void Service::StartChores() {
  sweeping_.Want();
  copying_.Want();
}

Allowance Service::allowance() const {
  const std::lock_guard lock(mutex_);
  return allowance_;
}

void Service::SetAllowance(const Allowance& allowance) {
  engine_->SetLimits(allowance.limits);
  const std::lock_guard lock(mutex_);
  allowance_ = allowance;
  call_ended_.notify_all();
}

bool Service::Admit() {
  const std::lock_guard lock(mutex_);
  if (guests_ >= allowance_.guests) return false;
  ++guests_;
  PostLocked();
  return true;
}

void Service::Release() {
  const std::lock_guard lock(mutex_);
  --guests_;
  PostLocked();
  guest_left_.notify_all();
}

void Service::WaitUntilNoGuests() {
  std::unique_lock lock(mutex_);
  guest_left_.wait(lock, [&] { return guests_ == 0; });
}

absl::StatusOr<std::unique_ptr<Session>> Service::Greet(const HelloMessage& hello, Reach reach,
                                                        WelcomeMessage& welcome) {
  const TenantLimits limits = allowance().limits;
  auto gpus = ChooseGpus(gpus_, hello.gpus);
  if (!gpus.ok()) return gpus.status();
  if (hello.memory_bytes && limits.memory_bytes && *hello.memory_bytes > *limits.memory_bytes) {
    return absl::InvalidArgumentError(absl::StrCat(FormatSize(*hello.memory_bytes),
                                                   " is more memory than the ",
                                                   FormatSize(*limits.memory_bytes), " granted"));
  }
  welcome = {.tenant = name_,
             .driver_version = driver_version_,
             .gpus = *gpus,
             .memory_bytes = hello.memory_bytes ? hello.memory_bytes : limits.memory_bytes,
             .frame_bytes = limits.frame_bytes,
             .calls_in_flight = limits.calls_in_flight,
             .rules = rules_};
  if (reach == Reach::kDescriptors) welcome.capabilities = GPUKIT_CAN_DESCRIPTORS;
  if (reach == Reach::kWindow) welcome.capabilities = GPUKIT_CAN_WINDOW;
  return engine_->Connect(*std::move(gpus), hello.memory_bytes, reach);
}

bool Service::BorrowThread() {
  const std::lock_guard lock(mutex_);
  if (borrowed_threads_ >= allowance_.limits.calls_in_flight) return false;
  ++borrowed_threads_;
  return true;
}

void Service::ReturnThread() {
  const std::lock_guard lock(mutex_);
  --borrowed_threads_;
}

void Service::Refuse(std::string_view what, std::string_view why) {
  log_.Add(what, why);
  const std::lock_guard lock(mutex_);
  ++own_refusals_;
  PostLocked();
}

void Service::BeginCall() {
  std::unique_lock lock(mutex_);
  call_ended_.wait(lock, [&] { return calls_ < allowance_.limits.calls_in_flight; });
  ++calls_;
}

void Service::EndCall() {
  const std::lock_guard lock(mutex_);
  --calls_;
  PostLocked();
  call_ended_.notify_one();
}

void Service::PostLocked() {
  TenantUsage usage = engine_->Usage();
  usage.refusals += own_refusals_;
  usage.copied_bytes = copied_bytes_.load(std::memory_order_relaxed);
  board_.Post(usage);
  board_.guests.store(guests_, std::memory_order_release);
}

}  // namespace gpukit::broker
