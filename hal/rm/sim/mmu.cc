#include "hal/rm/sim/mmu.h"

#include <algorithm>
#include <cerrno>
#include <cinttypes>
#include <cstdio>
#include <cstring>
#include <ctime>
#include <type_traits>
#include <utility>

#include "hal/rm/sim/numbers.h"

namespace gpukit::rm::simulated {
namespace {

template <typename Word>
Word Reduce(const Release& release, Word old, Word operand) {
  using Signed = std::make_signed_t<Word>;
  const bool less =
      release.is_signed ? static_cast<Signed>(old) < static_cast<Signed>(operand) : old < operand;
  switch (release.reduction.value_or(Reduction::kAdd)) {
    case Reduction::kMin:
      return less ? old : operand;
    case Reduction::kMax:
      return less ? operand : old;
    case Reduction::kXor:
      return old ^ operand;
    case Reduction::kAnd:
      return old & operand;
    case Reduction::kOr:
      return old | operand;
    case Reduction::kAdd:
      return old + operand;
    case Reduction::kIncrement:
      return old >= operand ? 0 : old + 1;
    case Reduction::kDecrement:
      return old == 0 || old > operand ? operand : old - 1;
  }
  return old;
}

template <typename Word>
void Store(uint8_t* bytes, const Release& release, Word payload) {
  auto* word = reinterpret_cast<Word*>(bytes);
  if (release.reduction)
    payload = Reduce(release, __atomic_load_n(word, __ATOMIC_ACQUIRE), payload);
  __atomic_store_n(word, payload, __ATOMIC_RELEASE);
}

}  // namespace

std::string Hex(uint64_t value) {
  char text[20];
  std::snprintf(text, sizeof(text), "0x%" PRIx64, value);
  return text;
}

uint64_t GpuTime() {
  timespec now = {};
  clock_gettime(CLOCK_MONOTONIC, &now);
  return (static_cast<uint64_t>(now.tv_sec) * 1'000'000'000) + now.tv_nsec;
}

void Mmu::Fail(uint32_t xid, std::string cause) {
  if (!failure_) failure_ = {xid, std::move(cause)};
}

std::span<uint8_t> Mmu::Reach(uint64_t address, uint64_t length, bool write) {
  if (failure_) return {};
  const auto fault = [&](const std::string& why) {
    Fail(ROBUST_CHANNEL_FIFO_ERROR_MMU_ERR_FLT,
         (write ? "a write to " : "a read of ") + Hex(address) + ", which " + why);
    return std::span<uint8_t>();
  };
  const auto* range = space_.mappings.Find(address);
  if (range == nullptr) return fault("is not mapped");
  const GpuMapping& mapping = range->value;
  if (write && !(mapping.writable && mapping.memory->writable())) return fault("is read-only");
  const std::span<uint8_t> bytes = mapping.memory->From(address - mapping.origin);
  if (bytes.empty()) return fault("the host cannot back: " + ErrorText(errno));
  return bytes.first(std::min({length, range->end - address, bytes.size()}));
}

void Mmu::Read(uint64_t address, std::span<uint8_t> to) {
  for (size_t done = 0; done < to.size();) {
    const std::span<uint8_t> piece = Reach(address + done, to.size() - done, false);
    if (piece.empty()) return;
    std::memcpy(&to[done], piece.data(), piece.size());
    done += piece.size();
  }
}

void Mmu::Write(uint64_t address, std::span<const uint8_t> from) {
  for (size_t done = 0; done < from.size();) {
    const std::span<uint8_t> piece = Reach(address + done, from.size() - done, true);
    if (piece.empty()) return;
    std::memcpy(piece.data(), &from[done], piece.size());
    done += piece.size();
  }
}

// Mappings are whole pages, so an aligned word lies in one piece.
uint8_t* Mmu::ReachWord(uint64_t address, uint64_t size, bool write) {
  if (address % size != 0) {
    Fail(ROBUST_CHANNEL_PBDMA_ERROR,
         "a semaphore at " + Hex(address) + ", which is not a multiple of " + std::to_string(size));
  }
  return Reach(address, size, write).data();
}

uint64_t Mmu::Load(uint64_t address, bool wide) {
  uint8_t* bytes = ReachWord(address, wide ? 8 : 4, false);
  if (bytes == nullptr) return 0;
  return wide ? __atomic_load_n(reinterpret_cast<uint64_t*>(bytes), __ATOMIC_ACQUIRE)
              : __atomic_load_n(reinterpret_cast<uint32_t*>(bytes), __ATOMIC_ACQUIRE);
}

void Mmu::Signal(const Release& release) {
  uint8_t* bytes =
      ReachWord(release.address, release.timestamp ? 16 : (release.wide ? 8 : 4), true);
  if (bytes == nullptr) return;
  if (release.timestamp) {
    // The payload comes last: it is what the other side waits for.
    Store<uint64_t>(bytes + 8, {}, GpuTime());
    if (!release.wide) Store<uint32_t>(bytes + 4, {}, 0);
  }
  if (release.wide) {
    Store<uint64_t>(bytes, release, release.payload);
  } else {
    Store<uint32_t>(bytes, release, static_cast<uint32_t>(release.payload));
  }
}

}  // namespace gpukit::rm::simulated
