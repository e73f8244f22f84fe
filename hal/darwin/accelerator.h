// What the properties of an IOAccelerator mean. Apple documents none of the keys; they are those
// of registry dumps from real Macs.

#ifndef GPUKIT_HAL_DARWIN_ACCELERATOR_H_
#define GPUKIT_HAL_DARWIN_ACCELERATOR_H_

#include <cstdint>
#include <optional>
#include <string>

#include "hal/darwin/registry.h"
#include "hal/report.h"

namespace gpukit::darwin {

// What does not change between samples.
struct Accelerator {
  Identity identity;  // Its id is empty if it has no PCI address.
  // The size of the dedicated memory or, with unified memory, of the part that the GPU may use.
  std::optional<uint64_t> memory_bytes;
};

// `own` and `parent` are the properties of the accelerator and of the entry above it.
Accelerator DescribeAccelerator(const std::string& class_name, const Properties& own,
                                const Properties& parent, std::optional<uint64_t> machine_bytes);

// Sets the state, the reason and the readings.
void ReadAccelerator(const Accelerator& accelerator, const Properties& own, DeviceReport& report);

// Apple Silicon's driver counts the GPU time of each connection, which is an entry below it.
void ReadClients(const Entry& accelerator, DeviceReport& report);

}  // namespace gpukit::darwin

#endif  // GPUKIT_HAL_DARWIN_ACCELERATOR_H_
