#ifndef GPUKIT_EXPORTERS_CLI_DETAIL_H_
#define GPUKIT_EXPORTERS_CLI_DETAIL_H_

#include <string>

#include "exporters/common/fields.h"
#include "policy/snapshot.h"

namespace gpukit {

// All that is known about one GPU, a line for each value with its source or why it is missing.
std::string GpuDetail(const Gpu& gpu, const Fields& fields, int width, bool color);

}  // namespace gpukit

#endif  // GPUKIT_EXPORTERS_CLI_DETAIL_H_
