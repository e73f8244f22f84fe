#include "broker/engine/rulebook.h"

#include <algorithm>
#include <cstdint>
#include <string>
#include <string_view>

#include "broker/engine/rules.h"
#include "platform/mutex.h"

namespace gpukit::broker {

struct Rule {
  std::string_view name;
  Verdict (*serve)(Exchange&);
  uint8_t traits = 0;
  Verdict (*screen)(const rm::Walk&, Reach) = nullptr;
};

namespace {

constexpr uint8_t kNeedsPages = 1;  // Of no use to a guest with Reach::kNone.
constexpr uint8_t kChangesUvm = 2;  // Runs under the lock of the file's UvmSpace.
constexpr uint8_t kMayEnable = 4;   // The driver may enable channels on the way.

// hal/rm/table/allow.toml says what each does.
constexpr Rule kRules[] = {
    {"active_devices", ListActiveDevices},
    {"address_space", AllocAddressSpace},
    {"advise", Advise, kNeedsPages},
    {"alloc", PrepareAlloc},
    {"alloc_context_dma", AllocContextDma, 0, ScreenContextDma},
    {"alloc_event", AllocEvent, kNeedsPages},
    {"alloc_memory", AllocMemory, 0, ScreenAllocMemory},
    {"answer", Answer},
    {"attach", AttachOrDetach},
    {"attach_to_fabric", AttachToFabric},
    {"card_info", CardInfo},
    {"channel", AllocChannel},
    {"channel_group", AllocChannelGroup},
    {"check_version", CheckVersion},
    {"class_list", ListClasses},
    {"client", AllocClient},
    {"compute", AllocCompute},
    {"control", PrepareControl},
    {"create_range_group", CreateRangeGroup, kChangesUvm},
    {"destroy_range_group", DestroyRangeGroup, kChangesUvm},
    {"detach_from_fabric", DetachFromFabric},
    {"device", AllocDevice},
    {"device_mask", DeviceMask},
    {"disable_channels", DisableChannels},
    {"duplicate", DupObject},
    {"event", AllocEventObject, kNeedsPages},
    {"export", Export},
    {"export_info", DescribeExport},
    {"external_range", CreateExternalRange, kNeedsPages | kChangesUvm},
    {"fabric_info", FabricInfo},
    {"fabric_memory", AllocFabricMemory},
    {"forward", Forward},
    {"free", Free},
    {"free_event", FreeEvent, kNeedsPages},
    {"free_range", FreeRange, kNeedsPages | kChangesUvm},
    {"gpu_ids", ListGpuIds},
    {"heap", VidHeapControl, 0, ScreenHeap},
    {"idle_channels", IdleChannels},
    {"import", Import},
    {"inert", AllocInert},
    {"map_external", MapExternal, kNeedsPages | kChangesUvm},
    {"map_for_gpu", MapForGpu, kNeedsPages},
    {"map_memory", MapMemory, kNeedsPages},
    {"mappable", AllocMappable},
    {"memory_info", MemoryInfo},
    {"move_mapping", MoveMapping, kNeedsPages},
    {"nvlink_status", NvlinkStatus},
    {"object", AllocObject},
    {"poll_shared_data", PollSharedData},
    {"preemption_mode", SetPreemptionMode},
    {"process_info", ProcessInfo},
    {"processes", ListProcesses},
    {"register_address_space", RegisterAddressSpace},
    {"register_channel", RegisterChannel, kNeedsPages | kChangesUvm},
    {"register_file", RegisterFile},
    {"register_gpu", RegisterGpu, kChangesUvm},
    {"register_space", RegisterSpace, kChangesUvm | kMayEnable},
    {"schedule", ScheduleChannels},
    {"semaphore_pool", AllocSemaphorePool, kNeedsPages | kChangesUvm},
    {"share", Share},
    {"shared_data", AllocSharedData},
    {"system_memory", AllocSystemMemory},
    {"time_slice", SetTimeSlice},
    {"unmap_external", UnmapExternal, kNeedsPages | kChangesUvm},
    {"unmap_for_gpu", UnmapForGpu, kNeedsPages},
    {"unmap_memory", UnmapMemory, kNeedsPages},
    {"unregister_channel", UnregisterChannel, kChangesUvm},
    {"unregister_gpu", UnregisterGpu, kChangesUvm | kMayEnable},
    {"unregister_space", UnregisterSpace, kChangesUvm | kMayEnable},
    {"utilization_samples", UtilizationSamples},
    {"uvm_initialize", InitializeUvm},
    {"video_engine", AllocVideoEngine},
    {"video_memory", AllocVideoMemory},
};

// Null for a call that is null, or whose table comes from a later gpukit.
const Rule* Find(const rm::Call* call) {
  if (call == nullptr) return nullptr;
  const Rule* const rule = std::ranges::find(kRules, call->rule, &Rule::name);
  if (rule == std::end(kRules)) return nullptr;
  return (rule->traits & kChangesUvm) == 0 || call->kind == rm::CallKind::kUvm ? rule : nullptr;
}

Verdict ScreenBy(const auto& rule_of, const rm::Walk& walk, Reach reach) {
  if (walk.flaw) return walk.flaw;
  for (const rm::Call* call : {walk.call, walk.selected}) {
    if (call == nullptr) continue;
    const Rule* const rule = rule_of(call);
    if (rule == nullptr) return Unserved("the rule '" + std::string(call->rule) + "' is");
    if ((rule->traits & kNeedsPages) != 0 && reach == Reach::kNone) return OutOfReach();
    if (rule->screen == nullptr || walk.status == nullptr) continue;
    if (Verdict verdict = rule->screen(walk, reach)) return verdict;
  }
  return {};
}

}  // namespace

Verdict Screen(const rm::Walk& walk, Reach reach) { return ScreenBy(Find, walk, reach); }

Rulebook::Rulebook(const rm::Abi& abi) : first_(abi.calls().data()) {
  for (const rm::Call& call : abi.calls()) rules_.push_back(Find(&call));
}

const Rule* Rulebook::RuleOf(const rm::Call* call) const { return rules_[call - first_]; }

Verdict Rulebook::Screen(const rm::Walk& walk, Reach reach) const {
  return ScreenBy([this](const rm::Call* call) { return RuleOf(call); }, walk, reach);
}

Verdict Rulebook::Serve(Exchange& exchange) const {
  const Rule& rule = *RuleOf(&exchange.call());
  std::optional<MutexLock> lock;
  if ((rule.traits & kChangesUvm) != 0) lock.emplace(exchange.file()->uvm->mutex);
  const Verdict verdict = rule.serve(exchange);
  if ((rule.traits & kMayEnable) != 0) exchange.guest().tenancy.scheduler.Reassert();
  if (verdict || exchange.selected() == nullptr) return verdict;
  return RuleOf(exchange.selected())->serve(exchange);
}

}  // namespace gpukit::broker
