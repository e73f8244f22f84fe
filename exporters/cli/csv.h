#ifndef GPUKIT_EXPORTERS_CLI_CSV_H_
#define GPUKIT_EXPORTERS_CLI_CSV_H_

#include <string>

#include "exporters/common/fields.h"
#include "policy/snapshot.h"

namespace gpukit {

struct CsvOptions {
  Fields fields;
  bool header = true;
  bool sources = false;  // Follows each metric by its source, or by why it has no value.
  bool host = false;     // Names the host, whatever the fields.
};

// One row for each GPU, quoted as RFC 4180 says. A value that is not fresh is an empty cell.
std::string ToCsv(const Snapshot& snapshot, const CsvOptions& options);

}  // namespace gpukit

#endif  // GPUKIT_EXPORTERS_CLI_CSV_H_
