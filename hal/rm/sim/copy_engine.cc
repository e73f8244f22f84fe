#include "hal/rm/sim/copy_engine.h"

#include <algorithm>
#include <cstring>
#include <vector>

#include "hal/rm/sim/numbers.h"

namespace gpukit::rm::simulated {
namespace {

constexpr uint32_t kSetSemaphoreA = 0x240;
constexpr uint32_t kSetSemaphorePayload = 0x248;
constexpr uint32_t kSetSemaphorePayloadUpper = 0x24c;
constexpr uint32_t kLaunchDma = 0x300;
constexpr uint32_t kOffsetInUpper = 0x400;
constexpr uint32_t kOffsetOutUpper = 0x408;
constexpr uint32_t kPitchIn = 0x410;
constexpr uint32_t kPitchOut = 0x414;
constexpr uint32_t kLineLengthIn = 0x418;
constexpr uint32_t kLineCount = 0x41c;
constexpr uint32_t kSetRemapConstA = 0x700;
constexpr uint32_t kSetRemapConstB = 0x704;
constexpr uint32_t kSetRemapComponents = 0x708;

struct LaunchDma {
  uint32_t word;

  bool transfers() const { return Bits(word, 1, 0) != 0; }
  uint32_t semaphore_type() const { return Bits(word, 4, 3); }
  bool interrupts() const { return Bits(word, 6, 5) != 0; }
  bool source_is_pitch() const { return Bit(word, 7); }
  bool destination_is_pitch() const { return Bit(word, 8); }
  bool multi_line() const { return Bit(word, 9); }
  bool remaps() const { return Bit(word, 10); }
  bool source_is_physical() const { return Bit(word, 12); }
  bool destination_is_physical() const { return Bit(word, 13); }
  uint32_t reduction() const { return Bits(word, 17, 14); }
  bool is_signed() const { return !Bit(word, 18); }
  bool reduces() const { return Bit(word, 19); }
  bool wide() const { return Bit(word, 27); }
};

// Each component of a destination's element is one of the source's, a constant, or left alone.
struct Components {
  static constexpr uint32_t kConstA = 4, kConstB = 5;
  uint32_t word;

  uint32_t origin(int component) const { return Bits(word, (4 * component) + 2, 4 * component); }
  uint64_t size() const { return Bits(word, 17, 16) + 1; }
  int sources() const { return static_cast<int>(Bits(word, 21, 20)) + 1; }
  int destinations() const { return static_cast<int>(Bits(word, 25, 24)) + 1; }

  bool Any(uint32_t first_origin, uint32_t last_origin) const {
    for (int i = 0; i < destinations(); ++i) {
      if (origin(i) >= first_origin && origin(i) <= last_origin) return true;
    }
    return false;
  }
  bool reads_source() const { return Any(0, kConstA - 1); }
  bool skips() const { return Any(kConstB + 1, 7); }
};

uint64_t Move(uint64_t from, uint64_t to, uint64_t length, Mmu& mmu) {
  const std::span<uint8_t> source = mmu.Reach(from, std::min(length, Mmu::kBytesInTurn), false);
  const std::span<uint8_t> destination = mmu.Reach(to, source.size(), true);
  if (!destination.empty()) std::memmove(destination.data(), source.data(), destination.size());
  mmu.Spend(destination.size());
  return destination.size();
}

}  // namespace

uint64_t CopyEngine::Address(uint32_t upper_method) const {
  return Join(Bits(Get(upper_method), 16, 0), Get(upper_method + 4));
}

bool CopyEngine::ReadsSource() const {
  return !LaunchDma{Get(kLaunchDma)}.remaps() ||
         Components{Get(kSetRemapComponents)}.reads_source();
}

void CopyEngine::Execute(uint32_t method, uint32_t data, Mmu& mmu) {
  if (method / 4 < methods_.size()) methods_[method / 4] = data;
  if (method == kLaunchDma) Launch(mmu);
}

void CopyEngine::Launch(Mmu& mmu) {
  const LaunchDma launch = {Get(kLaunchDma)};
  if (!launch.transfers()) return Finish(mmu);
  const Components components = {Get(kSetRemapComponents)};
  if (launch.destination_is_physical() || (ReadsSource() && launch.source_is_physical())) {
    mmu.Fail(ROBUST_CHANNEL_CE0_ERROR, "a copy by physical address, which needs privilege");
  } else if (!launch.destination_is_pitch() || (ReadsSource() && !launch.source_is_pitch())) {
    mmu.Fail(ROBUST_CHANNEL_CE0_ERROR, "a block-linear copy, which is not simulated");
  } else if (launch.remaps() && components.Any(components.sources(), Components::kConstA - 1)) {
    mmu.Fail(ROBUST_CHANNEL_CE0_ERROR, "a copy of a component that the source lacks");
  } else {
    busy_ = true;
    line_ = 0;
    element_ = 0;
  }
}

// Returns how many elements it did.
uint64_t CopyEngine::Remap(uint64_t from, uint64_t to, uint64_t elements, Mmu& mmu) const {
  const Components components = {Get(kSetRemapComponents)};
  const uint64_t size = components.size();
  const uint64_t in = size * components.sources(), out = size * components.destinations();
  elements = std::min<uint64_t>(elements, 16384);
  std::vector<uint8_t> source(components.reads_source() ? elements * in : 0);
  std::vector<uint8_t> result(elements * out);
  mmu.Read(from, source);
  if (components.skips()) mmu.Read(to, result);
  const uint64_t distinct = components.reads_source() || components.skips() ? elements : 1;
  for (int i = 0; i < components.destinations(); ++i) {
    const uint32_t origin = components.origin(i);
    if (origin > Components::kConstB) continue;
    const uint32_t constant =
        Get(origin == Components::kConstA ? kSetRemapConstA : kSetRemapConstB);
    for (uint64_t element = 0; element < distinct; ++element) {
      const void* value = &constant;
      if (origin < Components::kConstA) value = &source[(element * in) + (origin * size)];
      std::memcpy(&result[(element * out) + (i * size)], value, size);
    }
  }
  for (uint64_t done = distinct * out; done < result.size(); done *= 2) {
    std::memcpy(&result[done], result.data(), std::min(done, result.size() - done));
  }
  mmu.Write(to, result);
  mmu.Spend(result.size());
  return elements;
}

void CopyEngine::Continue(Mmu& mmu) {
  constexpr uint64_t kCostOfLine = 256;
  const LaunchDma launch = {Get(kLaunchDma)};
  const Components components = {launch.remaps() ? Get(kSetRemapComponents) : 0};
  const uint64_t length = Get(kLineLengthIn);
  const uint32_t lines = launch.multi_line() ? Get(kLineCount) : 1;
  while (line_ < lines && length > 0) {
    if (!mmu.may_continue()) return;
    const uint64_t offset = element_ * components.size();
    const uint64_t from = Address(kOffsetInUpper) + (uint64_t{line_} * Get(kPitchIn)) +
                          (offset * components.sources());
    const uint64_t to = Address(kOffsetOutUpper) + (uint64_t{line_} * Get(kPitchOut)) +
                        (offset * components.destinations());
    element_ += launch.remaps() ? Remap(from, to, length - element_, mmu)
                                : Move(from, to, length - element_, mmu);
    if (element_ == length) {
      element_ = 0;
      ++line_;
      mmu.Spend(kCostOfLine);
    }
  }
  Finish(mmu);
}

void CopyEngine::Finish(Mmu& mmu) {
  constexpr uint32_t kWithTimestamp = 2;
  const LaunchDma launch = {Get(kLaunchDma)};
  busy_ = false;
  if (launch.semaphore_type() != 0) {
    Release release = {.address = Address(kSetSemaphoreA),
                       .payload = Join(Get(kSetSemaphorePayloadUpper), Get(kSetSemaphorePayload)),
                       .wide = launch.wide(),
                       .timestamp = launch.semaphore_type() == kWithTimestamp,
                       .is_signed = launch.is_signed()};
    if (launch.reduces()) release.reduction = static_cast<Reduction>(launch.reduction());
    if (release.reduction > Reduction::kDecrement) {
      mmu.Fail(ROBUST_CHANNEL_CE0_ERROR, "a reduction that is not one of integers");
    }
    mmu.Signal(release);
  }
  if (launch.interrupts()) mmu.Interrupt();
}

}  // namespace gpukit::rm::simulated
