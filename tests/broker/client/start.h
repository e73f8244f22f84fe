// How every program begins: the calls of `nvidia-smi -L`.

#ifndef GPUKIT_TESTS_BROKER_CLIENT_START_H_
#define GPUKIT_TESTS_BROKER_CLIENT_START_H_

#include <array>
#include <cstddef>
#include <cstdint>
#include <string>

#include "tests/broker/client/rm.h"

namespace client {

template <size_t kBytes>
using Words = std::array<uint32_t, kBytes / 4>;

inline constexpr uint32_t kDevice = 0xa0000000;  // Plus the GPU's index.
inline constexpr uint32_t kSubdevice = 0xb0000000;

// nodes.cc has these, unless the program brings its own driver.
int OpenNode(const std::string& path, unsigned minor_number);
int OpenUvm();

// A client with a device and a subdevice for each GPU, which are added to `listing`.
Rm Start(std::string& listing);

// On the first GPU. Returns the driver's status.
uint32_t AllocMemory(const Rm& rm, uint32_t object, uint64_t bytes, bool video = true);

}  // namespace client

#endif  // GPUKIT_TESTS_BROKER_CLIENT_START_H_
