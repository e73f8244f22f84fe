// Snapshot JSON, schema 1. docs/reference/output.md is its reference.

#ifndef GPUKIT_EXPORTERS_JSON_WRITER_H_
#define GPUKIT_EXPORTERS_JSON_WRITER_H_

#include <string>

#include "exporters/common/fields.h"
#include "policy/health.h"
#include "policy/snapshot.h"

namespace gpukit {

struct JsonOptions {
  Fields fields;
  bool one_line = false;
};

// ASCII only, ending in a line feed. Thread-safe.
std::string ToJson(const Snapshot& snapshot, const JsonOptions& options = {});

// The same, with `all` as the machine's `health`, and no values.
std::string HealthToJson(const Snapshot& snapshot, const Health& all);

// The same, with only `schema`, `tenants` and `broker`.
std::string TenantsToJson(const Snapshot& snapshot);

}  // namespace gpukit

#endif  // GPUKIT_EXPORTERS_JSON_WRITER_H_
