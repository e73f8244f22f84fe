#include <cstdint>
#include <vector>

#include "hal/level_zero/family.h"

namespace gpukit::level_zero {
namespace {

// Without one module the sums would be wrong, so any failure leaves them to the next source.
void Read(const Api& api, const Sensors<zes_mem_properties_t>& modules, Sample& sample) {
  if (modules.found.empty() || modules.failure != ZE_RESULT_SUCCESS) {
    modules.Excuse(sample, {Metric::kMemoryTotal, Metric::kMemoryUsed});
    return;
  }
  double total = 0;
  double free = 0;
  bool adds_up = true;
  for (const auto& [handle, properties, name] : modules.found) {
    zes_mem_state_t state = {};
    if (const ze_result_t result = api.zesMemoryGetState(handle, &state); !sample.Check(result)) {
      sample.AddFailure(Metric::kMemoryTotal, result);
      sample.AddFailure(Metric::kMemoryUsed, result);
      return;
    }
    // Newer headers deprecate `size`.
    const uint64_t size = state.size != 0 ? state.size : properties.physicalSize;
    if (size == 0) return;
    adds_up &= state.free <= size;
    total += static_cast<double>(size);
    free += static_cast<double>(state.free);
  }
  sample.Add(Metric::kMemoryTotal, total);
  if (!adds_up) {
    sample.Add(Metric::kMemoryUsed, Missing{"Level Zero gave more free memory than there is"});
  } else if (free == total) {
    // The firmware and page tables always take some. Linux hides the use without CAP_PERFMON.
    sample.Add(Metric::kMemoryUsed, Missing{"the driver hides the memory in use from this user"});
  } else {
    sample.Add(Metric::kMemoryUsed, total - free);
  }
}

}  // namespace

Family FindMemory(const Api& api, Handle device, Sample& sample) {
  // What an integrated GPU lists is the machine's memory, wherever it says that it lies.
  if (sample.report().identity.unified_memory) return [](Sample&) {};
  auto modules = FindSensors<zes_mem_properties_t>(device, api.zesDeviceEnumMemoryModules,
                                                   api.zesMemoryGetProperties, sample);
  std::erase_if(modules.found, [](const auto& module) {
    return module.properties.location != ZES_MEM_LOC_DEVICE;
  });
  return [&api, modules](Sample& next) { Read(api, modules, next); };
}

}  // namespace gpukit::level_zero
