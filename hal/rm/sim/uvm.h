// What an initialised /dev/nvidia-uvm holds, after kernel-open/nvidia-uvm. Managed memory lives in
// one place that the CPU and the GPUs share, so migration and advice are checked and do nothing.

#ifndef GPUKIT_HAL_RM_SIM_UVM_H_
#define GPUKIT_HAL_RM_SIM_UVM_H_

#include <cstdint>
#include <map>
#include <memory>
#include <optional>
#include <set>
#include <string_view>
#include <utility>
#include <vector>

#include "hal/rm/driver.h"
#include "hal/rm/sim/address_space.h"
#include "hal/rm/sim/machine.h"

namespace gpukit::rm::simulated {

// Functions that return uint32_t return an NV_STATUS.
class UvmSpace {
 public:
  UvmSpace(Machine& machine, bool shared) : machine_(machine), shared_(shared) {}
  UvmSpace(const UvmSpace&) = delete;
  UvmSpace& operator=(const UvmSpace&) = delete;
  ~UvmSpace();

  bool shared() const { return shared_; }

  // `name` is NVIDIA's for the call.
  uint32_t Serve(std::string_view name, Params& call);

  // uvm_mmap. Returns -errno or 0.
  int Map(uint64_t address, uint64_t length, Pages& pages);
  void Unmapped(uint64_t address, uint64_t length);

  // The memory that its external mappings keep alive.
  std::vector<const Memory*> Held() const;
  // The size of its managed memory and semaphore pools.
  uint64_t OwnBytes() const;

 private:
  enum class Use : uint8_t { kExternal, kManaged, kPool, kDynamicParallelism };
  struct Region {
    Use use = Use::kExternal;
    GpuMapping own;  // Of managed memory and pools.
    bool mapped = false;
  };
  struct Registration {
    uint32_t gpu = 0;
    std::weak_ptr<Channel> channel;
  };

  std::optional<uint32_t> GpuIn(Params& call, std::string_view field, uint32_t index = 0) const;
  std::optional<uint32_t> RegisteredGpuIn(Params& call, std::string_view field,
                                          uint32_t index = 0) const;
  AddressSpace* SpaceOf(std::optional<uint32_t> gpu) const;
  bool IsProcessor(Params& call, std::string_view field, bool needs_space) const;
  bool IsManaged(uint64_t base, uint64_t length);
  bool IsExternal(uint64_t base, uint64_t length);
  uint32_t AddRegion(uint64_t base, uint64_t length, Use use);
  void RemoveRegion(uint64_t start, uint64_t end);
  void DropSpace(uint32_t gpu);
  void DropPeerMappings(uint32_t gpu, uint32_t owner);

  uint32_t RegisterGpu(Params& call);
  uint32_t UnregisterGpu(Params& call);
  uint32_t RegisterSpace(Params& call);
  uint32_t UnregisterSpace(Params& call);
  uint32_t RegisterChannel(Params& call);
  uint32_t UnregisterChannel(Params& call);
  uint32_t SetPeerAccess(Params& call, bool enable);
  uint32_t MapExternal(Params& call);
  uint32_t UnmapExternal(Params& call);
  uint32_t AllocPool(Params& call);
  uint32_t Free(Params& call);
  uint32_t Migrate(Params& call);
  uint32_t Advise(Params& call);
  uint32_t ServeRangeGroups(std::string_view name, Params& call);

  Machine& machine_;
  bool shared_;
  std::map<uint32_t, std::shared_ptr<AddressSpace>> gpus_;  // Null until a space is registered.
  std::set<std::pair<uint32_t, uint32_t>> peers_;           // Both ways round.
  std::map<std::pair<uint32_t, uint32_t>, Registration> channels_;  // By client and handle.
  Ranges<Region> regions_;
  std::shared_ptr<PageFile> file_;  // An address is its offset.
  std::set<uint64_t> range_groups_;
  uint64_t next_range_group_ = 1;
};

}  // namespace gpukit::rm::simulated

#endif  // GPUKIT_HAL_RM_SIM_UVM_H_
