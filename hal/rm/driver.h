// NVIDIA's kernel driver, real or simulated, as its device files show it.

#ifndef GPUKIT_HAL_RM_DRIVER_H_
#define GPUKIT_HAL_RM_DRIVER_H_

#include <cstdint>
#include <functional>
#include <span>
#include <string>
#include <vector>

#include "hal/rm/node.h"  // IWYU pragma: export
#include "platform/file.h"

namespace gpukit::rm {

// Pages of the driver's, which any process that has `descriptor` may mmap.
struct Pages {
  Descriptor descriptor{-1};
  uint64_t offset = 0;  // For mmap. The real driver's is always the one that was asked for.

  // Whether any process still has the descriptor, or a mapping of it, once the file is closed. It
  // holds nothing open itself, and outlives the file but not the driver. Null for a UVM file.
  std::function<bool()> in_use;
};

// Thread-safe. A call may block, and holds up no other. Failures are negative errnos.
class Driver {
 public:
  virtual ~Driver() = default;

  // "535.261.03".
  virtual std::string Version() const = 0;

  // In the driver's order.
  virtual std::vector<GpuInfo> Gpus() const = 0;

  // Lists the GPUs anew. Not while another thread uses the driver.
  virtual void Rescan() {}

  // Whether a file is a descriptor of this process. If so, `open` can take the place of Open for a
  // GPU whose device file this process may not open.
  virtual bool FilesAreDescriptors() const { return false; }
  virtual void OpenThrough(uint32_t /*minor*/, const std::function<int()>& /*open*/) {}

  // Returns a file: the number that descriptor fields of this driver's calls take.
  virtual int Open(Node node) = 0;

  // Frees the clients that were made on `file`.
  virtual void Close(int file) = 0;

  // As ioctl(2): `argument` and the pointers in it are addresses in this process.
  virtual int Ioctl(int file, uint32_t request, void* argument) = 0;

  // The simulator cannot pin, so an OS descriptor's pages stay mapped for as long as it has them:
  // at their address, or else at `lasting`, in that order. An empty list takes this back.
  virtual void NoteLastingView(const uint8_t* /*address*/,
                               const std::vector<std::span<uint8_t>>& /*lasting*/) {}

  // Comes before each mmap(2) of `file`: one that RM_MAP_MEMORY has armed, or a UVM file.
  virtual int Map(int file, uint64_t offset, uint64_t length, Pages& pages) = 0;

  // The last mapping of that range of a UVM file is gone. The real driver sees so itself.
  virtual void Unmapped(int file, uint64_t offset, uint64_t length) = 0;

  // A descriptor that polls readable when an OS event of `file` has fired. The real driver's is
  // cleared by that poll, the simulator's by a read of 8 bytes.
  virtual int Events(int file, Descriptor& events) = 0;
};

}  // namespace gpukit::rm

#endif  // GPUKIT_HAL_RM_DRIVER_H_
