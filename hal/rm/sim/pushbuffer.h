// A channel's front end, after class/clc56f.h: it follows the ring of GPFIFO entries, decodes the
// methods that they lead to, executes the host's own and hands the rest to an engine.

#ifndef GPUKIT_HAL_RM_SIM_PUSHBUFFER_H_
#define GPUKIT_HAL_RM_SIM_PUSHBUFFER_H_

#include <array>
#include <cstdint>

#include "hal/rm/sim/compute_engine.h"
#include "hal/rm/sim/copy_engine.h"
#include "hal/rm/sim/mmu.h"

namespace gpukit::rm::simulated {

// What a channel's methods can go to.
struct Engines {
  bool only_copy = false;
  uint32_t copy_class = 0;
  uint32_t compute_class = 0;  // 0 until its group has such an object.
};

class Pushbuffer {
 public:
  Pushbuffer(uint64_t ring, uint32_t entries) : ring_(ring), entries_(entries) {}

  // Runs until it reaches the entry `put`, has to wait for a semaphore, or the turn is over.
  void Run(uint32_t put, const Engines& engines, Mmu& mmu);

  uint32_t get() const { return get_; }
  uint32_t reference() const;

 private:
  enum class Step : uint8_t { kNever, kOnce, kAlways };  // When the method's number goes up.

  uint32_t Get(uint32_t method) const { return methods_[method / 4]; }
  void FetchEntry(Mmu& mmu);
  // These return false if a semaphore is not there yet. They are then called again.
  bool Decode(uint32_t word, const Engines& engines, Mmu& mmu);
  bool DecodeHeader(uint32_t word, const Engines& engines, Mmu& mmu);
  bool Execute(uint32_t data, const Engines& engines, Mmu& mmu);
  bool ExecuteOnHost(uint32_t data, const Engines& engines, Mmu& mmu);
  bool Semaphore(uint32_t flags, Mmu& mmu) const;
  bool OldSemaphore(uint32_t flags, Mmu& mmu) const;

  uint64_t ring_;
  uint32_t entries_;
  uint32_t get_ = 0;
  uint64_t next_word_ = 0;      // An address.
  uint32_t extended_base_ = 0;  // The bits of the next entries' addresses from 40 up.
  uint32_t words_left_ = 0;

  // The header in force, which may outlast its entry.
  uint32_t method_ = 0;
  uint32_t subchannel_ = 0;
  uint32_t count_ = 0;
  Step step_ = Step::kNever;

  std::array<uint32_t, 0x100 / 4> methods_ = {};
  CopyEngine copy_;
  ComputeEngine compute_;
};

}  // namespace gpukit::rm::simulated

#endif  // GPUKIT_HAL_RM_SIM_PUSHBUFFER_H_
