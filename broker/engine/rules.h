// What calls do beyond the roles of their fields.

#ifndef GPUKIT_BROKER_ENGINE_RULES_H_
#define GPUKIT_BROKER_ENGINE_RULES_H_

#include <cstdint>
#include <memory>
#include <string_view>

#include "broker/engine/exchange.h"

namespace gpukit::broker {

// Refuses what the table describes but the engine does not serve. Runs before Load.
Verdict Screen(Exchange& exchange);

// Forwards or answers a translated call.
Verdict Serve(Exchange& exchange);

Denial TooManyObjects();
Denial OverQuota(Resource::Kind kind, uint64_t bytes);

// For a guest that pages cannot reach.
Denial OutOfReach();

// Whether RM_ALLOC_MEMORY of system memory arms its file: unless NVOS02_FLAGS_MAPPING is NO_MAP.
constexpr bool MapsAtOnce(uint64_t flags) { return flags >> 30 != 1; }

// RM_USER_SHARED_DATA: pages on which the driver posts the whole GPU's free memory and readings,
// and the ids of its processes. Newer libcuda fails unless it can map them, so a guest gets zeros,
// which cl00de.h defines as readings that are not available.
inline bool IsSharedData(const Object& object) { return object.object_class == 0xde; }
Denial SharedDataOnGpu();

// object_rules.cc: the calls that make, free and share objects.
Verdict Alloc(Exchange& exchange);
Verdict AllocMemory(Exchange& exchange);
Verdict VidHeapControl(Exchange& exchange);
Verdict DupObject(Exchange& exchange);
Verdict Free(Exchange& exchange);
Verdict Share(Exchange& exchange, Exchange::Part part);
Verdict RegisterAddressSpace(Exchange& exchange, Object& target);

// mapping_rules.cc: the calls that map objects, for the CPU or the GPU, and the mmap that follows.
Verdict MapMemory(Exchange& exchange);
Verdict UnmapMemory(Exchange& exchange);
Verdict MoveMapping(Exchange& exchange);
Verdict MapForGpu(Exchange& exchange);
Verdict UnmapForGpu(Exchange& exchange);
Verdict MapArmedFile(Guest& guest, File& file, uint64_t offset, uint64_t length, Mapping& mapping);

// Reserves the file that a call names for the mapping that the call is to make.
class Arming {
 public:
  explicit Arming(Exchange& exchange) : exchange_(exchange) {}
  Arming(const Arming&) = delete;
  Arming& operator=(const Arming&) = delete;
  ~Arming();

  Verdict Begin();

  // After the call's success. Writes an address for the guest to `field` of the argument.
  void End(Object& object, std::string_view field, uint64_t host_address, Caching caching);

 private:
  Exchange& exchange_;
  std::shared_ptr<File> file_;
  Charge slot_;
};

// event_rules.cc
Verdict AllocEvent(Exchange& exchange);
Verdict FreeEvent(Exchange& exchange);

// uvm_rules.cc: every call on a UVM file, and its mmap.
Verdict ScreenUvm(const Exchange& exchange);
Verdict ServeUvm(Exchange& exchange);
Verdict MapUvmFile(Guest& guest, const std::shared_ptr<File>& file, uint32_t pid, uint64_t offset,
                   uint64_t length, Mapping& mapping);

// view_rules.cc: the calls that would show what is not the tenant's.
Verdict CardInfo(Exchange& exchange);
Verdict ListGpuIds(Exchange& exchange);
Verdict ListActiveDevices(Exchange& exchange);
Verdict AttachOrDetach(Exchange& exchange);
Verdict MemoryInfo(Exchange& exchange, const Object& subdevice);
Verdict HeapInfo(Exchange& exchange);
Verdict ListProcesses(Exchange& exchange, const Object& subdevice);
Verdict ProcessInfo(Exchange& exchange, const Object& subdevice);

}  // namespace gpukit::broker

#endif  // GPUKIT_BROKER_ENGINE_RULES_H_
