// What calls do beyond the roles of their fields. rulebook.cc gives each its name.

#ifndef GPUKIT_BROKER_ENGINE_RULES_H_
#define GPUKIT_BROKER_ENGINE_RULES_H_

#include <cstdint>
#include <memory>
#include <string_view>

#include "broker/engine/exchange.h"

namespace gpukit::broker {

inline constexpr auto kArgument = Exchange::Part::kArgument;
inline constexpr auto kParams = Exchange::Part::kParams;

Denial Unserved(std::string_view what);  // "WHAT not supported".
Denial TooManyObjects();
Denial OverQuota(Resource::Kind kind, uint64_t bytes);
Denial OutOfReach();  // For a guest that pages cannot reach.
Denial SharedDataOnGpu();

// rules.cc. The first two come before the rule of the class or control.
Verdict PrepareAlloc(Exchange& exchange);
Verdict PrepareControl(Exchange& exchange);
Verdict Forward(Exchange& exchange);
Verdict Answer(Exchange& exchange);
Verdict CheckVersion(Exchange& exchange);
Verdict RegisterFile(Exchange& exchange);
Verdict IdleChannels(Exchange& exchange);

// schedule_rules.cc: the calls that would undo a share, a ceiling or a pause.
Verdict SetTimeSlice(Exchange& exchange);
Verdict ScheduleChannels(Exchange& exchange);
Verdict DisableChannels(Exchange& exchange);
Verdict SetPreemptionMode(Exchange& exchange);

// object_rules.cc: the calls that make and free objects.
Verdict ScreenContextDma(const rm::Walk& walk, Reach reach);
Verdict AllocClient(Exchange& exchange);
Verdict AllocDevice(Exchange& exchange);
Verdict AllocObject(Exchange& exchange);
Verdict AllocMappable(Exchange& exchange);
Verdict AllocSharedData(Exchange& exchange);
Verdict AllocInert(Exchange& exchange);
Verdict AllocContextDma(Exchange& exchange);
Verdict Free(Exchange& exchange);
Verdict FreeObject(Exchange& exchange, Object* object);
Verdict RegisterAddressSpace(Exchange& exchange);

// context_rules.cc: the objects for which the driver takes video memory itself.
Verdict AllocAddressSpace(Exchange& exchange);
Verdict AllocChannelGroup(Exchange& exchange);
Verdict AllocChannel(Exchange& exchange);
Verdict AllocCompute(Exchange& exchange);
Verdict AllocVideoEngine(Exchange& exchange);

// memory_rules.cc: the calls that take memory from the quota.
Verdict ScreenAllocMemory(const rm::Walk& walk, Reach reach);
Verdict ScreenHeap(const rm::Walk& walk, Reach reach);
Verdict AllocVideoMemory(Exchange& exchange);
Verdict AllocSystemMemory(Exchange& exchange);
Verdict AllocMemory(Exchange& exchange);
Verdict VidHeapControl(Exchange& exchange);
Verdict AllocFabricMemory(Exchange& exchange);
Verdict AttachToFabric(Exchange& exchange);
Verdict DetachFromFabric(Exchange& exchange);

// sharing_rules.cc: the calls that pass objects among a tenant's processes.
Verdict Share(Exchange& exchange);
Verdict DupObject(Exchange& exchange);
Verdict Export(Exchange& exchange);
Verdict DescribeExport(Exchange& exchange);
Verdict Import(Exchange& exchange);

// mapping_rules.cc: the calls that map objects, for the CPU or the GPU, and the mmap that follows.
Verdict MapMemory(Exchange& exchange);
Verdict UnmapMemory(Exchange& exchange);
Verdict MoveMapping(Exchange& exchange);
Verdict MapForGpu(Exchange& exchange);
Verdict UnmapForGpu(Exchange& exchange);
Verdict PollSharedData(Exchange& exchange);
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
Verdict AllocEventObject(Exchange& exchange);

// uvm_rules.cc: the calls on a UVM file, and its mmap.
Verdict InitializeUvm(Exchange& exchange);
Verdict CreateExternalRange(Exchange& exchange);
Verdict AllocSemaphorePool(Exchange& exchange);
Verdict FreeRange(Exchange& exchange);
Verdict MapExternal(Exchange& exchange);
Verdict UnmapExternal(Exchange& exchange);
Verdict RegisterChannel(Exchange& exchange);
Verdict UnregisterChannel(Exchange& exchange);
Verdict RegisterGpu(Exchange& exchange);
Verdict UnregisterGpu(Exchange& exchange);
Verdict RegisterSpace(Exchange& exchange);
Verdict UnregisterSpace(Exchange& exchange);
Verdict CreateRangeGroup(Exchange& exchange);
Verdict DestroyRangeGroup(Exchange& exchange);
Verdict Advise(Exchange& exchange);
Verdict MapUvmFile(Guest& guest, const std::shared_ptr<File>& file, uint32_t pid, uint64_t offset,
                   uint64_t length, Mapping& mapping);

// view_rules.cc: the calls that would show what is not the tenant's.
Verdict CardInfo(Exchange& exchange);
Verdict ListGpuIds(Exchange& exchange);
Verdict ListActiveDevices(Exchange& exchange);
Verdict DeviceMask(Exchange& exchange);
Verdict AttachOrDetach(Exchange& exchange);
Verdict ListClasses(Exchange& exchange);
Verdict FabricInfo(Exchange& exchange);
Verdict NvlinkStatus(Exchange& exchange);
Verdict MemoryInfo(Exchange& exchange);
Verdict HeapInfo(Exchange& exchange);
Verdict ListProcesses(Exchange& exchange);
Verdict ProcessInfo(Exchange& exchange);
Verdict UtilizationSamples(Exchange& exchange);

}  // namespace gpukit::broker

#endif  // GPUKIT_BROKER_ENGINE_RULES_H_
