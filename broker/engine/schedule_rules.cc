#include <algorithm>
#include <chrono>
#include <cstdint>
#include <span>

#include "broker/engine/rules.h"
#include "broker/engine/scheduler.h"
#include "hal/rm/constants/constants.h"
#include "platform/mutex.h"
#include "policy/shares.h"

namespace gpukit::broker {

Verdict SetTimeSlice(Exchange& exchange) {
  const std::chrono::microseconds asked(
      std::min<uint64_t>(exchange.Sent(kParams).Get64("timesliceUs"), kUsualSlice.count()));
  exchange.Substitute(kParams, "timesliceUs", asked.count());
  const Substance& is = exchange.ObjectIn("hObject")->is;
  if (is.object_class != rm::KEPLER_CHANNEL_GROUP_A) return Forward(exchange);
  const MutexLock lock(exchange.guest().tenancy.scheduler.mutex);
  is.group->our_slice ? exchange.Answer() : exchange.Forward();
  if (exchange.succeeded()) is.group->own_slice = asked;
  return {};
}

Verdict ScheduleChannels(Exchange& exchange) {
  const Object& target = *exchange.ObjectIn("hObject");
  if (target.run == nullptr) return Forward(exchange);
  const MutexLock lock(exchange.guest().tenancy.scheduler.mutex);
  target.run->deferred_control = 0;
  if (!exchange.guest().job->held) return Forward(exchange);
  // Some forms submit the run list without bEnable, so none goes through.
  const std::span<uint8_t> params = exchange.Bytes(kParams);
  target.run->deferred_control = exchange.selected()->number;
  target.run->deferred_params.assign(params.begin(), params.end());
  return Answer(exchange);
}

// The guest's wish and our hold are kept apart: a channel runs once neither stops it.
Verdict DisableChannels(Exchange& exchange) {
  const bool disables = exchange.Sent(kParams).Get("bDisable") != 0;
  const MutexLock lock(exchange.guest().tenancy.scheduler.mutex);
  disables || !exchange.guest().job->held ? exchange.Forward() : exchange.Answer();
  if (!exchange.succeeded()) return {};
  for (const Exchange::Named& named : exchange.named()) {
    if (!named.in_argument && named.object->run != nullptr &&
        named.index < exchange.Sent(kParams).Get("numChannels")) {
      named.object->run->disabled_by_guest = disables;
    }
  }
  return {};
}

// In a coarser mode a kernel would overrun its turn.
Verdict SetPreemptionMode(Exchange& exchange) {
  if (exchange.guest().tenancy.scheduler.active()) {
    exchange.Substitute(kParams, "cilpPreemptMode",
                        rm::NV2080_CTRL_SET_CTXSW_PREEMPTION_MODE_COMPUTE_CILP);
  }
  return Forward(exchange);
}

}  // namespace gpukit::broker
