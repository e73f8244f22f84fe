// Shared memory through which a sandboxed program's threads send plain ioctls straight to the
// worker. It carries no descriptor, and neither side trusts what is in it. This needs no C library.

#ifndef GPUKIT_BROKER_WIRE_SLOTS_H_
#define GPUKIT_BROKER_WIRE_SLOTS_H_

#include <linux/futex.h>
#include <sys/syscall.h>

#include <atomic>
#include <cstdint>

namespace gpukit::broker {

// A word that one side changes and the other waits for.
class Signal {
 public:
  uint32_t value() const { return value_; }

  void Set(uint32_t value) {
    value_ = value;
    if (sleeps_ != 0) Wake();
  }

  void Wake() { Futex(FUTEX_WAKE, INT32_MAX); }

  // May return early. Spinning is for a peer that is awake on another core, where it answers
  // sooner than this one could fall asleep.
  void WaitWhile(uint32_t value, bool spin) {
    constexpr uint64_t kSpinCycles = 50'000;
    for (const uint64_t start = __builtin_ia32_rdtsc();
         spin && __builtin_ia32_rdtsc() - start < kSpinCycles; __builtin_ia32_pause()) {
      if (value_.load(std::memory_order_acquire) != value) return;
    }
    sleeps_ = 1;
    Futex(FUTEX_WAIT, value);
    sleeps_ = 0;
  }

  bool sleeps() const { return sleeps_ != 0; }

 private:
  void Futex(int operation, uint32_t value) {
    long number = SYS_futex;
    asm volatile("xor %%r10d, %%r10d; syscall"
                 : "+a"(number)
                 : "D"(&value_), "S"(operation), "d"(value)
                 : "rcx", "r10", "r11", "cc", "memory");
  }

  std::atomic<uint32_t> value_;
  std::atomic<uint32_t> sleeps_;
};

// Linux keeps its number where rdtscp reads it.
inline uint32_t ThisCore() {
  unsigned core = 0;
  __builtin_ia32_rdtscp(&core);
  return core;
}

// For one call at a time. The caller writes an IOCTL's payload and counts `asked` up. The worker
// writes the REPLY's, and sets `answered` to the same count.
struct Slot {
  std::atomic<uint32_t> owner;  // The calling thread, or 0.
  std::atomic<uint32_t> generation;
  std::atomic<uint32_t> size;  // In an answer, 0 says that the call is to go by the launcher.
  std::atomic<uint32_t> caller_core;
  std::atomic<uint32_t> worker_core;
  Signal asked;
  Signal answered;
  alignas(64) uint8_t bytes[(64 << 10) - 64];
};

struct Slots {
  static constexpr uint32_t kCount = 8;
  static constexpr uint32_t kUnpinsKept = 16384;

  // Counts the connections. A call from before the present one names the wrong files.
  std::atomic<uint32_t> generation;
  std::atomic<uint32_t> served;  // So many slots have a thread.

  // The cookies of the pins that have ended, the latest at `unpin_count - 1`.
  std::atomic<uint64_t> unpin_count;
  std::atomic<uint64_t> unpins[kUnpinsKept];

  Slot slots[kCount];
};

}  // namespace gpukit::broker

#endif  // GPUKIT_BROKER_WIRE_SLOTS_H_
