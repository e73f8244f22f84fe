// The default series of NVIDIA's dcgm-exporter, for GPUs of any vendor.
// docs/reference/dcgm.md is their reference.

#ifndef GPUKIT_EXPORTERS_PROMETHEUS_DCGM_H_
#define GPUKIT_EXPORTERS_PROMETHEUS_DCGM_H_

#include "exporters/common/fields.h"
#include "exporters/prometheus/exposition.h"
#include "policy/snapshot.h"

namespace gpukit {

// Adds those that come from the metrics among `fields`.
void AddDcgmSeries(Exposition& out, const Snapshot& snapshot, const Fields& fields);

}  // namespace gpukit

#endif  // GPUKIT_EXPORTERS_PROMETHEUS_DCGM_H_
