// Mapping memory for the CPU and into a GPU's address space, and pinning the caller's pages.
// Functions that return uint32_t return an NV_STATUS, and those that return int, -errno or 0.

#ifndef GPUKIT_HAL_RM_SIM_MAPPINGS_H_
#define GPUKIT_HAL_RM_SIM_MAPPINGS_H_

#include <cstdint>

#include "hal/rm/driver.h"
#include "hal/rm/sim/machine.h"

namespace gpukit::rm::simulated {

// Prepares `file` for an mmap of an object's bytes. `address` is the name of the mapping.
uint32_t Arm(Machine& machine, Object& object, uint64_t offset, uint64_t length, int file,
             uint64_t& address);

// nvidia_mmap_helper.
int MapArmed(File& file, uint64_t offset, uint64_t length, Pages& pages);

// The escapes of these names.
uint32_t MapMemory(Machine& machine, Client& client, Params& call);
uint32_t UnmapMemory(Client& client, Params& call);
uint32_t UpdateDeviceMappingInfo(Client& client, Params& call);
uint32_t MapMemoryDma(Client& client, Params& call);
uint32_t UnmapMemoryDma(Client& client, Params& call);

// For FERMI_VASPACE_A and NV01_MEMORY_VIRTUAL.
uint32_t ConstructSpace(Client& client, Params& params, Object& object);
uint32_t ConstructWindow(Client& client, Params& params, Object& object);

// For NV50_MEMORY_VIRTUAL, once its size is known.
uint32_t ReserveAddresses(Client& client, Params& params, uint64_t page, Object& object);

// RmCreateOsDescriptor. A `handle` of 0 is replaced by one of the driver's choice.
uint32_t Pin(Machine& machine, Client& client, uint32_t parent, uint32_t& handle, void* address,
             uint64_t limit, bool writable);

}  // namespace gpukit::rm::simulated

#endif  // GPUKIT_HAL_RM_SIM_MAPPINGS_H_
