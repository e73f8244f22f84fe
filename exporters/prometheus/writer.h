// A snapshot as Prometheus series. docs/reference/prometheus.md is their reference.

#ifndef GPUKIT_EXPORTERS_PROMETHEUS_WRITER_H_
#define GPUKIT_EXPORTERS_PROMETHEUS_WRITER_H_

#include <string>

#include "exporters/common/fields.h"
#include "policy/snapshot.h"

namespace gpukit {

struct PrometheusOptions {
  Fields fields;           // If chosen: these metrics, and no engines, sensors or the like.
  bool processes = false;  // Series for each process.
  bool dcgm = false;       // dcgm-exporter's series too.
};

// Thread-safe.
std::string ToPrometheus(const Snapshot& snapshot, const PrometheusOptions& options = {});

}  // namespace gpukit

#endif  // GPUKIT_EXPORTERS_PROMETHEUS_WRITER_H_
