#ifndef GPUKIT_EXPORTERS_JSON_READER_H_
#define GPUKIT_EXPORTERS_JSON_READER_H_

#include <string_view>

#include "absl/status/statusor.h"
#include "policy/snapshot.h"

namespace gpukit {

// Undoes ToJson. Takes any bytes: a key that is unknown, or of the wrong type, counts as missing,
// and what is no snapshot of schema 1 is a DataLoss. Thread-safe.
absl::StatusOr<Snapshot> FromJson(std::string_view text);

}  // namespace gpukit

#endif  // GPUKIT_EXPORTERS_JSON_READER_H_
