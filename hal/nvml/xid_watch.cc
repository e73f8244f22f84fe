#include "hal/nvml/xid_watch.h"

#include <utility>

#include "hal/metric.h"
#include "platform/clock.h"

namespace gpukit::nvml {

void XidWatch::Renew(Session& session, bool new_start) {
  if (set_ != nullptr && !new_start) {
    session.Forget(set_);
    session.api.nvmlEventSetFree(set_);
  }
  set_ = nullptr;
  has_watched_ = false;
  state_ = NVML_ERROR_UNINITIALIZED;
}

void XidWatch::Listen(Session& session, nvmlDevice_t device) {
  const Api& api = session.api;
  nvmlEventSet_t set = nullptr;
  state_ = api.nvmlEventSetCreate(&set);
  if (state_ != NVML_SUCCESS) return;
  state_ = api.nvmlDeviceRegisterEvents(device, nvmlEventTypeXidCriticalError, set);
  if (state_ == NVML_SUCCESS) {
    session.FreeAtShutdown(set_ = set, [&api, set] { api.nvmlEventSetFree(set); });
  } else {
    api.nvmlEventSetFree(set);
  }
}

void XidWatch::Read(Session& session, nvmlDevice_t device, std::vector<Reading>& readings) {
  // A storm of errors must not hold up the sample; the rest waits for the next one.
  constexpr int kMostEvents = 1024;
  if (state_ != NVML_SUCCESS && !IsUnsupported(state_)) Listen(session, device);
  const double now = static_cast<double>(MonotonicNanos()) / 1e9;
  nvmlReturn_t result = state_;
  for (int i = 0; i < kMostEvents && result == NVML_SUCCESS; ++i) {
    nvmlEventData_t event = {};
    result = session.api.nvmlEventSetWait_v2(set_, &event, /*timeoutms=*/0);
    if (result == NVML_SUCCESS && event.eventType == nvmlEventTypeXidCriticalError)
      tally_.Add(event.eventData, now);
  }
  const bool listens =
      state_ == NVML_SUCCESS && (result == NVML_SUCCESS || result == NVML_ERROR_TIMEOUT);
  const bool had_watched =
      std::exchange(has_watched_, has_watched_ || listens) && session.wishes.lasting;
  if (tally_.last() || (listens && had_watched)) return tally_.Report(Source::kNvml, now, readings);
  const Missing why = {listens ? "NVML tells only of errors that come while gpukit watches"
                               : Explain(result)};
  for (const Metric metric : {Metric::kXidErrors, Metric::kLastXid, Metric::kRecentXids}) {
    readings.push_back({metric, Source::kNvml, why});
  }
}

}  // namespace gpukit::nvml
