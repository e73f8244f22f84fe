#ifndef GPUKIT_HAL_DEMO_DEMO_BACKEND_H_
#define GPUKIT_HAL_DEMO_DEMO_BACKEND_H_

#include <memory>

#include "hal/backend.h"

namespace gpukit {

// Four made-up GPUs whose load rises and falls with the clock: raw readings, like any other's.
std::shared_ptr<Backend> MakeDemoBackend();

}  // namespace gpukit

#endif  // GPUKIT_HAL_DEMO_DEMO_BACKEND_H_
