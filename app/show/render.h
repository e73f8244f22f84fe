// The formats of --format.

#ifndef GPUKIT_APP_SHOW_RENDER_H_
#define GPUKIT_APP_SHOW_RENDER_H_

#include <string>
#include <vector>

#include "exporters/common/fields.h"
#include "policy/snapshot.h"

namespace gpukit {

struct RenderOptions {
  std::string format;  // One of FormatNames.
  Fields fields;
  bool verbose = false;
  bool stream = false;  // More snapshots may follow.
  bool first = true;
  bool many_hosts = false;  // Snapshots of several machines follow each other.
  bool dcgm = false;        // For Prometheus.
};

std::vector<std::string> FormatNames();

std::string Render(const Snapshot& snapshot, const RenderOptions& options);

}  // namespace gpukit

#endif  // GPUKIT_APP_SHOW_RENDER_H_
