#ifndef GPUKIT_EXPORTERS_PROMETHEUS_WORKLOADS_H_
#define GPUKIT_EXPORTERS_PROMETHEUS_WORKLOADS_H_

#include "exporters/prometheus/exposition.h"
#include "policy/snapshot.h"

namespace gpukit {

// The series of who uses the GPU and who holds it. None has a pid or a program's name.
void AddWorkloads(Exposition& out, const Gpu& gpu, const Labels& gpu_labels);

}  // namespace gpukit

#endif  // GPUKIT_EXPORTERS_PROMETHEUS_WORKLOADS_H_
