// What `gpukit broker --check` says of a sound file.

#ifndef GPUKIT_APP_BROKER_CHECK_H_
#define GPUKIT_APP_BROKER_CHECK_H_

#include "absl/status/status.h"
#include "broker/config/guarantees.h"
#include "broker/config/plan.h"

namespace gpukit {

// Lists the tenants, and logs a warning for each thing that is unwise. Fails if the machine lacks a
// GPU, a user or a group.
absl::Status ReportCheck(const broker::Plan& plan, const broker::Capacity& capacity);

}  // namespace gpukit

#endif  // GPUKIT_APP_BROKER_CHECK_H_
