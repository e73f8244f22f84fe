// The sources that Windows has for every vendor. Each is a back end of its own, since WMI and the
// performance counters can take seconds to start and must not hold up the list of adapters.

#ifndef GPUKIT_HAL_WINDOWS_BACKENDS_H_
#define GPUKIT_HAL_WINDOWS_BACKENDS_H_

#include <chrono>
#include <cstdint>
#include <memory>
#include <string>
#include <vector>

#include "hal/backend.h"
#include "hal/windows/system.h"

namespace gpukit::windows {

// How soon a source that failed to start is tried again.
inline constexpr std::chrono::milliseconds kRetryAfter = std::chrono::minutes(1);

// Lists the adapters, with their PCI locations and memory sizes.
std::shared_ptr<Backend> MakeRegistryBackend(std::shared_ptr<System> system);

// Queries Win32_VideoController once, and again when the adapters change.
std::shared_ptr<Backend> MakeWmiBackend(std::shared_ptr<System> system,
                                        std::chrono::milliseconds retry_after = kRetryAfter);

// Utilization and memory in use, of each GPU and of each process.
std::shared_ptr<Backend> MakeCounterBackend(std::shared_ptr<System> system,
                                            std::chrono::milliseconds retry_after = kRetryAfter);

// For the vendors' libraries.
ProcessLookup MakeProcessLookup(std::shared_ptr<System> system);
std::vector<std::string> AdapterIds(System& system, uint16_t vendor);

}  // namespace gpukit::windows

#endif  // GPUKIT_HAL_WINDOWS_BACKENDS_H_
