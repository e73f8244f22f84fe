#include "hal/rm/sim/compute_engine.h"

#include <algorithm>
#include <span>

#include "hal/rm/sim/numbers.h"

namespace gpukit::rm::simulated {
namespace {

constexpr uint32_t kSetReportSemaphorePayloadLower = 0x158;
constexpr uint32_t kSetReportSemaphorePayloadUpper = 0x15c;
constexpr uint32_t kSetReportSemaphoreAddressLower = 0x160;
constexpr uint32_t kSetReportSemaphoreAddressUpper = 0x164;
constexpr uint32_t kReportSemaphoreExecute = 0x168;
constexpr uint32_t kLineLengthIn = 0x180;
constexpr uint32_t kLineCount = 0x184;
constexpr uint32_t kOffsetOutUpper = 0x188;
constexpr uint32_t kOffsetOut = 0x18c;
constexpr uint32_t kPitchOut = 0x190;
constexpr uint32_t kLaunchDma = 0x1b0;
constexpr uint32_t kLoadInlineData = 0x1b4;
constexpr uint32_t kSetI2mSemaphoreA = 0x1dc;
constexpr uint32_t kSetI2mSemaphoreB = 0x1e0;
constexpr uint32_t kSetI2mSemaphoreC = 0x1e4;
constexpr uint32_t kSendSignalingPcasB = 0x2bc;
constexpr uint32_t kSendSignalingPcas2B = 0x2c0;
constexpr uint32_t kLoadInlineQmdData = 0x320;
constexpr uint32_t kSetReportSemaphoreA = 0x1b00;
constexpr uint32_t kSetReportSemaphoreB = 0x1b04;
constexpr uint32_t kSetReportSemaphoreC = 0x1b08;
constexpr uint32_t kSetReportSemaphoreD = 0x1b0c;

constexpr Reduction kReductions[] = {Reduction::kAdd,       Reduction::kMin,       Reduction::kMax,
                                     Reduction::kIncrement, Reduction::kDecrement, Reduction::kAnd,
                                     Reduction::kOr,        Reduction::kXor};

bool Launches(uint32_t method, uint32_t data) {
  constexpr uint32_t kNop = 0, kInvalidate = 1, kPrefetch = 8;
  const uint32_t action = Bits(data, 3, 0);
  return method == kLoadInlineQmdData || (method == kSendSignalingPcasB && Bit(data, 1)) ||
         (method == kSendSignalingPcas2B && action != kNop && action != kInvalidate &&
          action != kPrefetch);
}

void Signal(Release release, uint32_t operation, bool awakens, Mmu& mmu) {
  if (operation != 0) mmu.Fail(ROBUST_CHANNEL_GR_EXCEPTION, "a report that is no release");
  mmu.Signal(release);
  if (awakens) mmu.Interrupt();
}

}  // namespace

uint32_t ComputeEngine::Get(uint32_t method) const {
  const auto found = methods_.find(method);
  return found == methods_.end() ? 0 : found->second;
}

void ComputeEngine::Execute(uint32_t method, uint32_t data, Mmu& mmu) {
  if (method == kLoadInlineData) return WriteInline(data, mmu);
  if (Launches(method, data)) {
    return mmu.Fail(ROBUST_CHANNEL_GR_EXCEPTION, "a kernel launch, which the simulator cannot run");
  }
  methods_[method] = data;
  if (method == kSetReportSemaphoreD) return Report(data, mmu);
  if (method == kReportSemaphoreExecute) return ExecuteReport(data, mmu);
  if (method != kLaunchDma) return;
  if (!Bit(data, 0)) {
    return mmu.Fail(ROBUST_CHANNEL_GR_EXCEPTION, "a block-linear write, which is not simulated");
  }
  address_ = mmu.Address(Get(kOffsetOutUpper), Get(kOffsetOut), 17);
  line_length_ = Get(kLineLengthIn);
  lines_left_ = line_length_ == 0 ? 0 : Get(kLineCount);
  column_ = 0;
  if (lines_left_ == 0) FinishInline(mmu);
}

// Each line starts with a new word.
void ComputeEngine::WriteInline(uint32_t data, Mmu& mmu) {
  if (lines_left_ == 0) {
    return mmu.Fail(ROBUST_CHANNEL_GR_EXCEPTION, "more inline data than was announced");
  }
  const uint32_t size = std::min<uint32_t>(sizeof(data), line_length_ - column_);
  mmu.Write(address_ + column_, {reinterpret_cast<const uint8_t*>(&data), size});
  column_ += size;
  if (column_ < line_length_) return;
  column_ = 0;
  address_ += Get(kPitchOut);
  if (--lines_left_ == 0) FinishInline(mmu);
}

void ComputeEngine::FinishInline(Mmu& mmu) {
  constexpr uint32_t kReleaseSemaphore = 2;
  const uint32_t flags = Get(kLaunchDma);
  if (Bits(flags, 5, 4) == kReleaseSemaphore) {
    Release release = {.address = mmu.Address(Get(kSetI2mSemaphoreA), Get(kSetI2mSemaphoreB)),
                       .payload = Get(kSetI2mSemaphoreC),
                       .timestamp = !Bit(flags, 12),
                       .is_signed = Bits(flags, 3, 2) == 1};
    if (Bit(flags, 1)) release.reduction = kReductions[Bits(flags, 15, 13)];
    mmu.Signal(release);
  }
  if (Bits(flags, 9, 8) != 0) mmu.Interrupt();
}

void ComputeEngine::Report(uint32_t flags, Mmu& mmu) {
  Release release = {.address = mmu.Address(Get(kSetReportSemaphoreA), Get(kSetReportSemaphoreB)),
                     .payload = Get(kSetReportSemaphoreC),
                     .timestamp = !Bit(flags, 28),
                     .is_signed = Bits(flags, 18, 17) == 1};
  if (Bit(flags, 3)) release.reduction = kReductions[Bits(flags, 11, 9)];
  Signal(release, Bits(flags, 1, 0), Bit(flags, 20), mmu);
}

void ComputeEngine::ExecuteReport(uint32_t flags, Mmu& mmu) {
  Release release = {
      .address =
          mmu.Address(Get(kSetReportSemaphoreAddressUpper), Get(kSetReportSemaphoreAddressLower)),
      .payload = Join(Get(kSetReportSemaphorePayloadUpper), Get(kSetReportSemaphorePayloadLower)),
      .wide = Bit(flags, 12),
      .timestamp = Bits(flags, 4, 3) == 0,
      .is_signed = Bits(flags, 11, 10) == 1};
  if (Bit(flags, 6)) release.reduction = kReductions[Bits(flags, 9, 7)];
  Signal(release, Bits(flags, 1, 0), Bit(flags, 2), mmu);
}

}  // namespace gpukit::rm::simulated
