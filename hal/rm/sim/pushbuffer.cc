#include "hal/rm/sim/pushbuffer.h"

#include <string>

#include "hal/rm/sim/numbers.h"

namespace gpukit::rm::simulated {
namespace {

constexpr uint32_t kSetObject = 0x0;
constexpr uint32_t kIllegal = 0x4;
constexpr uint32_t kSemaphoreA = 0x10;
constexpr uint32_t kSemaphoreB = 0x14;
constexpr uint32_t kSemaphoreC = 0x18;
constexpr uint32_t kSemaphoreD = 0x1c;
constexpr uint32_t kNonStallInterrupt = 0x20;
constexpr uint32_t kSetReference = 0x50;
constexpr uint32_t kSemAddrLo = 0x5c;
constexpr uint32_t kSemAddrHi = 0x60;
constexpr uint32_t kSemPayloadLo = 0x64;
constexpr uint32_t kSemPayloadHi = 0x68;
constexpr uint32_t kSemExecute = 0x6c;
constexpr uint32_t kFirstOfEngine = 0x100;

constexpr uint32_t kComputeSubchannel = 1;
constexpr uint32_t kCopySubchannel = 4;
constexpr uint64_t kCostOfWord = 256;

enum SemOperation : uint8_t {
  kAcquire,
  kRelease,
  kAcquireStrictGeq,
  kAcquireCircularGeq,
  kAcquireAnd,
  kAcquireNor,
  kReduce,
};

bool Perform(uint32_t operation, Release release, uint32_t flags, Mmu& mmu) {
  if (operation == kReduce) {
    release.reduction = static_cast<Reduction>(Bits(flags, 30, 27));
    release.is_signed = !Bit(flags, 31);
  }
  if (operation > kReduce || release.reduction > Reduction::kDecrement) {
    mmu.Fail(ROBUST_CHANNEL_PBDMA_ERROR, "the unknown semaphore operation " + Hex(flags));
  }
  if (operation == kRelease || operation == kReduce) {
    mmu.Signal(release);
    return true;
  }
  const uint64_t mask = release.wide ? UINT64_MAX : UINT32_MAX;
  const uint64_t value = mmu.Load(release.address, release.wide), payload = release.payload & mask;
  switch (operation) {
    case kAcquireStrictGeq:
      return value >= payload;
    case kAcquireCircularGeq:
      return ((value - payload) & mask) <= mask / 2;
    case kAcquireAnd:
      return (value & payload) != 0;
    case kAcquireNor:
      return (value | payload) != mask;
    default:
      return value == payload;
  }
}

}  // namespace

uint32_t Pushbuffer::reference() const { return Get(kSetReference); }

void Pushbuffer::Run(uint32_t put, const Engines& engines, Mmu& mmu) {
  if (put >= entries_) {
    mmu.Fail(ROBUST_CHANNEL_PBDMA_ERROR, "a GPPut of " + std::to_string(put) + " in a ring of " +
                                             std::to_string(entries_) + " entries");
  }
  while (mmu.may_continue()) {
    if (copy_.busy()) {
      copy_.Continue(mmu);
    } else if (words_left_ > 0) {
      const auto word = static_cast<uint32_t>(mmu.Load(next_word_, false));
      if (mmu.failure() || !Decode(word, engines, mmu)) return;
      next_word_ += sizeof(word);
      --words_left_;
      mmu.Spend(kCostOfWord);
    } else if (get_ != put) {
      FetchEntry(mmu);
    } else {
      return;
    }
  }
}

void Pushbuffer::FetchEntry(Mmu& mmu) {
  constexpr uint32_t kIllegalOpcode = 1, kSetExtendedBase = 4;
  const uint64_t entry = mmu.Load(ring_ + (uint64_t{get_} * sizeof(entry)), true);
  const auto low = static_cast<uint32_t>(entry), high = static_cast<uint32_t>(entry >> 32);
  next_word_ = Join(extended_base_ << 8 | Bits(high, 7, 0), low & ~3U);
  words_left_ = Bits(high, 30, 10);
  const uint32_t opcode = words_left_ == 0 ? Bits(high, 7, 0) : 0;
  if (opcode == kSetExtendedBase && mmu.long_addresses()) {
    extended_base_ = Bits(low, 24, 8);
  } else if (opcode == kIllegalOpcode || opcode >= kSetExtendedBase) {
    mmu.Fail(ROBUST_CHANNEL_PBDMA_ERROR, "the illegal GPFIFO entry " + Hex(entry));
  }
  get_ = (get_ + 1) % entries_;
  mmu.Spend(kCostOfWord);
}

bool Pushbuffer::Decode(uint32_t word, const Engines& engines, Mmu& mmu) {
  if (count_ == 0) return DecodeHeader(word, engines, mmu);
  if (!Execute(word, engines, mmu)) return false;
  --count_;
  if (step_ != Step::kNever) method_ += 4;
  if (step_ == Step::kOnce) step_ = Step::kNever;
  return true;
}

bool Pushbuffer::DecodeHeader(uint32_t word, const Engines& engines, Mmu& mmu) {
  enum : uint8_t { kGroup0, kIncrement, kGroup2, kRepeat, kImmediate, kIncrementOnce, kEnd = 7 };
  const uint32_t operation = Bits(word, 31, 29);
  method_ = Bits(word, 11, 0) * 4;
  subchannel_ = Bits(word, 15, 13);
  switch (operation) {
    case kIncrement:
    case kRepeat:
    case kIncrementOnce:
      count_ = Bits(word, 28, 16);
      step_ = operation == kRepeat ? Step::kNever
                                   : (operation == kIncrement ? Step::kAlways : Step::kOnce);
      return true;
    case kImmediate:
      return Execute(Bits(word, 28, 16), engines, mmu);
    case kEnd:
      words_left_ = 1;
      return true;
    default:
      // Group 0 has the no-op, and the masks that choose among the GPUs of an SLI group.
      if (word != 0 && (operation != kGroup0 || Bits(word, 17, 16) == 0)) {
        mmu.Fail(ROBUST_CHANNEL_PBDMA_ERROR,
                 "the illegal method header " + Hex(word) + " at " + Hex(next_word_));
      }
      return true;
  }
}

bool Pushbuffer::Execute(uint32_t data, const Engines& engines, Mmu& mmu) {
  if (method_ < kFirstOfEngine) return ExecuteOnHost(data, engines, mmu);
  if (subchannel_ == kCopySubchannel || (engines.only_copy && subchannel_ < kCopySubchannel)) {
    copy_.Execute(method_, data, mmu);
  } else if (subchannel_ == kComputeSubchannel && engines.compute_class != 0) {
    compute_.Execute(method_, data, mmu);
  } else {
    mmu.Fail(ROBUST_CHANNEL_GR_EXCEPTION, "method " + Hex(method_) + " on subchannel " +
                                              std::to_string(subchannel_) +
                                              ", which has no object");
  }
  return true;
}

bool Pushbuffer::ExecuteOnHost(uint32_t data, const Engines& engines, Mmu& mmu) {
  methods_[method_ / 4] = data;
  switch (method_) {
    case kSetObject:
      if (const uint32_t id = Bits(data, 15, 0);
          id != engines.copy_class && (id == 0 || id != engines.compute_class)) {
        mmu.Fail(ROBUST_CHANNEL_GR_EXCEPTION, "the class " + Hex(id) + ", which has no object");
      }
      return true;
    case kIllegal:
      mmu.Fail(ROBUST_CHANNEL_PBDMA_ERROR, "the method ILLEGAL");
      return true;
    case kNonStallInterrupt:
      mmu.Interrupt();
      return true;
    case kSemaphoreD:
      return OldSemaphore(data, mmu);
    case kSemExecute:
      return Semaphore(data, mmu);
    default:
      // The rest order work and flush caches, and here all work is in order and coherent.
      return true;
  }
}

bool Pushbuffer::Semaphore(uint32_t flags, Mmu& mmu) const {
  return Perform(Bits(flags, 2, 0),
                 {.address = mmu.Address(Get(kSemAddrHi), Get(kSemAddrLo) & ~3U),
                  .payload = Join(Get(kSemPayloadHi), Get(kSemPayloadLo)),
                  .wide = Bit(flags, 24),
                  .timestamp = Bit(flags, 25)},
                 flags, mmu);
}

bool Pushbuffer::OldSemaphore(uint32_t flags, Mmu& mmu) const {
  constexpr SemOperation kByBit[] = {kAcquire, kRelease, kAcquireCircularGeq, kAcquireAnd, kReduce};
  uint32_t operation = kReduce + 1;
  for (int bit = 0; bit < 5; ++bit) {
    if (Bits(flags, 4, 0) == 1U << bit) operation = kByBit[bit];
  }
  return Perform(operation,
                 {.address = mmu.Address(Get(kSemaphoreA), Get(kSemaphoreB) & ~3U),
                  .payload = Get(kSemaphoreC),
                  .timestamp = !Bit(flags, 24)},
                 flags, mmu);
}

}  // namespace gpukit::rm::simulated
