// The bytes behind a memory object. They cost nothing until they are touched or lent.

#ifndef GPUKIT_HAL_RM_SIM_MEMORY_H_
#define GPUKIT_HAL_RM_SIM_MEMORY_H_

#include <cstdint>
#include <map>
#include <memory>
#include <span>
#include <vector>

#include "hal/rm/driver.h"
#include "hal/rm/sim/pools.h"
#include "platform/file.h"

namespace gpukit::rm::simulated {

// A sparse memfd whose size is sealed.
class PageFile : public std::enable_shared_from_this<PageFile> {
 public:
  // Null, with errno set, on failure.
  static std::shared_ptr<PageFile> Create(uint64_t size);

  explicit PageFile(Descriptor file) : file_(std::move(file)) {}

  int fd() const { return file_.get(); }

  // Opens the file anew, with a lock on a byte of its own. The kernel drops that lock with the last
  // descriptor or mapping of the open file, which is how `pages.in_use` knows. Returns -errno or 0.
  int Lend(uint64_t offset, Pages& pages);

  // The range reads as zeros again, and costs nothing.
  void Discard(uint64_t offset, uint64_t length) const;

 private:
  Descriptor file_;
  int64_t loans_ = 0;
};

class Memory {
 public:
  enum class Kind : uint8_t { kVideo, kSystem, kPinned, kRegisters, kUvm };

  // With `pools`, it has been taken from its pool there, and goes back at its end.
  Memory(Kind kind, uint32_t gpu, uint64_t size, Pools* pools = nullptr);
  // Pages of this process, which their owner keeps mapped.
  Memory(const std::vector<std::span<uint8_t>>& pinned, uint64_t size, bool writable);
  // A range of a UVM file.
  Memory(std::shared_ptr<PageFile> file, uint64_t offset, uint64_t size);
  Memory(const Memory&) = delete;
  Memory& operator=(const Memory&) = delete;
  ~Memory();

  Kind kind() const { return kind_; }
  bool video() const { return kind_ == Kind::kVideo; }
  uint32_t gpu() const { return gpu_; }
  uint64_t size() const { return size_; }
  bool writable() const { return writable_; }

  // All of it, unless it is pinned. Null, with errno set, if this process has run out of something.
  uint8_t* bytes();

  // From `offset` on, as much as lies in one piece. Empty where that is null.
  std::span<uint8_t> From(uint64_t offset);

  // Gives whole pages to another process. A caller's mmap starts at offset 0, so pages from the
  // middle move to a file of their own, unless they are lent already. Returns -errno or 0.
  int Lend(uint64_t offset, uint64_t length, Pages& pages);

 private:
  struct Extent {
    uint64_t length = 0;
    std::shared_ptr<PageFile> file;
    uint64_t file_offset = 0;
  };
  struct Loan {
    uint64_t offset = 0;
    uint64_t length = 0;
    std::function<bool()> in_use;
  };

  bool IsLent(uint64_t offset, uint64_t length);
  void SplitAt(uint64_t offset);
  int MoveOut(uint64_t offset, uint64_t length);

  Kind kind_;
  uint32_t gpu_ = 0;
  uint64_t size_;
  Pools* pools_ = nullptr;
  bool writable_ = true;
  uint8_t* bytes_ = nullptr;
  std::map<uint64_t, Extent> extents_;  // By offset. They cover it all, once there is one.
  std::vector<Loan> loans_;
  std::vector<std::pair<uint64_t, std::span<uint8_t>>> pinned_;  // Each run, after its offset.
};

}  // namespace gpukit::rm::simulated

#endif  // GPUKIT_HAL_RM_SIM_MEMORY_H_
