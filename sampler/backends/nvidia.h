#ifndef GPUKIT_SAMPLER_BACKENDS_NVIDIA_H_
#define GPUKIT_SAMPLER_BACKENDS_NVIDIA_H_

#include <memory>

#include "hal/backend.h"
#include "hal/vendor_library/cards.h"
#include "sampler/collector.h"

namespace gpukit {

// `nvml`, followed by the direct source, which reads this machine's driver while NVML cannot.
Backends WithDirectFallback(std::shared_ptr<Backend> nvml, ProcessLookup lookup, CardWatch cards);

}  // namespace gpukit

#endif  // GPUKIT_SAMPLER_BACKENDS_NVIDIA_H_
