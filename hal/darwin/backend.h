#ifndef GPUKIT_HAL_DARWIN_BACKEND_H_
#define GPUKIT_HAL_DARWIN_BACKEND_H_

#include <memory>

#include "hal/backend.h"
#include "hal/darwin/api.h"

namespace gpukit {

// Every IOAccelerator of a Mac, each as a probe of its own.
std::shared_ptr<Backend> MakeIoKitBackend(darwin::Libraries libraries = {});

}  // namespace gpukit

#endif  // GPUKIT_HAL_DARWIN_BACKEND_H_
