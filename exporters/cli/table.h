#ifndef GPUKIT_EXPORTERS_CLI_TABLE_H_
#define GPUKIT_EXPORTERS_CLI_TABLE_H_

#include <string>

#include "exporters/common/fields.h"
#include "policy/health.h"
#include "policy/snapshot.h"

namespace gpukit {

struct TableOptions {
  Fields fields;
  bool verbose = false;  // A block for each GPU, with the source of each value.
  bool show_time = false;
  bool color = false;
  int width = 80;
};

// The snapshot for people. What is unknown is a dash.
std::string ToTable(const Snapshot& snapshot, const TableOptions& options);

// One line for the machine, whose health is `all`, and then each GPU with reasons and remedies.
std::string HealthToText(const Snapshot& snapshot, const Health& all, bool color);

// A table of only the snapshot's tenants, with no cell truncated.
std::string TenantsToTable(const Snapshot& snapshot);

}  // namespace gpukit

#endif  // GPUKIT_EXPORTERS_CLI_TABLE_H_
