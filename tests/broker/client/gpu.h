// The first GPU's memory and one channel, as CUDA's library would set them up for driver 535.

#ifndef GPUKIT_TESTS_BROKER_CLIENT_GPU_H_
#define GPUKIT_TESTS_BROKER_CLIENT_GPU_H_

#include <array>
#include <cstdint>
#include <span>
#include <string>
#include <vector>

#include "tests/broker/client/rm.h"

namespace client {

using Bytes = std::span<uint8_t>;

inline constexpr uint64_t kPage = 4096;
inline constexpr uint64_t kMiB = 1 << 20;

// Where a call returns nothing, the program ends if it fails. Handles from 1 up are the caller's.
class Gpu {
 public:
  // Sets up UVM. It maps nothing.
  Gpu();

  const Rm& rm() const { return rm_; }
  int uvm() const { return uvm_; }

  // A new file of the node that maps `memory`.
  int Arm(uint32_t memory, uint64_t length, bool video) const;
  // Empty, with errno set, if mmap fails.
  Bytes TryMap(uint32_t memory, uint64_t length, bool video) const;
  Bytes Map(uint32_t memory, uint64_t length, bool video) const;

  // The driver's status, or minus the ioctl's errno.
  int64_t Pin(uint32_t handle, Bytes pages) const;

  // The first returns a new file, and the second the driver's status.
  int Export(uint32_t memory) const;
  uint32_t Import(int fd, uint32_t handle) const;

  // Gives `memory` a new GPU address, and takes it away again.
  uint64_t Place(uint32_t memory, uint64_t length);
  uint32_t FreeRange(uint64_t address, uint64_t length) const;

  // mmap of the UVM file, after UVM_ALLOC_SEMAPHORE_POOL if `pool`. Empty, with errno, on failure.
  Bytes MapUvm(uint64_t length, bool pool);

  // The rest needs this.
  void StartChannel();

  // A channel group, whose channel and compute object get the next two handles. Returns the status.
  uint32_t AllocContext(uint32_t group) const;

  // Waits for the copy engine. Returns 0, or the Xid of the channel's fault.
  uint32_t Copy(uint64_t to, uint64_t from, uint64_t length);

  // Keeps the channel's ring full of such copies. Returns how many have ended. Not with Copy.
  uint32_t Grind(uint64_t to, uint64_t from, uint64_t length);

  // What a tenant would try against a share, and against a pause.
  void AskForLongSlice() const;
  void EnableChannel() const;

  // A file that polls readable after Interrupt.
  int Listen(uint32_t handle) const;
  void Interrupt();

 private:
  template <typename T>
  uint32_t Uvm(unsigned request, T& params) const;
  int OpenGpu() const;
  uint64_t Reserve(uint64_t length);
  uint64_t Entry(uint64_t offset, const std::vector<uint32_t>& commands);
  void Ring();
  uint32_t Run(std::vector<uint32_t> commands);

  Rm rm_;
  int uvm_ = -1;
  int registered_ = -1;  // A GPU's node, tied to the client.
  uint32_t minor_ = 0;
  bool hopper_ = false;
  std::array<uint8_t, 16> uuid_ = {};
  uint64_t next_address_ = 0x10'0000'0000;
  uint64_t ring_address_ = 0;
  Bytes ring_, errors_, doorbell_;
  uint32_t token_ = 0;
  uint32_t submitted_ = 0;
  uint64_t grinding_ = 0;  // The ring's entry.
};

}  // namespace client

#endif  // GPUKIT_TESTS_BROKER_CLIENT_GPU_H_
