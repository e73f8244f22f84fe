#include "hal/nvml/xid_watch.h"

#include <utility>

#include "hal/metric.h"

namespace gpukit::nvml {

void XidWatch::Watch(const Api& api, nvmlDevice_t device) {
  if (set_ != nullptr) api.nvmlEventSetFree(std::exchange(set_, nullptr));
  nvmlEventSet_t set = nullptr;
  state_ = api.nvmlEventSetCreate(&set);
  if (state_ != NVML_SUCCESS) return;
  state_ = api.nvmlDeviceRegisterEvents(device, nvmlEventTypeXidCriticalError, set);
  if (state_ == NVML_SUCCESS) {
    set_ = set;
  } else {
    api.nvmlEventSetFree(set);
  }
}

void XidWatch::Read(const Api& api, std::vector<Reading>& readings) {
  // A storm of errors must not hold up the sample; the rest waits for the next one.
  constexpr int kMostEvents = 1024;
  nvmlReturn_t result = state_;
  for (int i = 0; i < kMostEvents && result == NVML_SUCCESS; ++i) {
    nvmlEventData_t event = {};
    result = api.nvmlEventSetWait_v2(set_, &event, /*timeoutms=*/0);
    if (result != NVML_SUCCESS || event.eventType != nvmlEventTypeXidCriticalError) continue;
    ++count_;
    last_ = event.eventData;
  }

  RawValue count = static_cast<double>(count_);
  RawValue last = Missing{"no Xid error so far"};
  if (state_ != NVML_SUCCESS || (result != NVML_SUCCESS && result != NVML_ERROR_TIMEOUT)) {
    count = last = Missing{Explain(result)};
  } else if (last_) {
    last = static_cast<double>(*last_);
  }
  readings.push_back({Metric::kXidErrors, Source::kNvml, std::move(count)});
  readings.push_back({Metric::kLastXid, Source::kNvml, std::move(last)});
}

}  // namespace gpukit::nvml
