// Copies a call's buffers out of the caller and back, by the rules.

#ifndef GPUKIT_BROKER_WIRE_GATHER_H_
#define GPUKIT_BROKER_WIRE_GATHER_H_

#include <cstdint>
#include <span>
#include <vector>

#include "broker/wire/caller.h"
#include "broker/wire/rules.h"
#include "hal/rm/node.h"

namespace gpukit::broker {

struct Copy : Place {
  struct DescriptorField {
    uint32_t offset = 0;
    uint32_t size = 0;
    uint64_t value = 0;  // The caller's.
  };

  std::vector<uint8_t> bytes;  // With Caller::FileOf's answer, or -1, in each descriptor field.
  std::vector<DescriptorField> descriptors;
};

// Reads the argument of an ioctl on a file of kind `node`, and all that it leads to, each byte
// once. Returns 0 or -EFAULT. What the rules do not describe, or one frame cannot hold, is left
// out: the broker refuses such a call.
int Gather(const Rules& rules, rm::Node::Kind node, uint32_t request, uint64_t argument,
           Caller& caller, std::vector<Copy>& copies);

// Writes `after`, which is as long as the copy, over the caller's buffer, if that is writable and
// the call changed it. The caller's descriptors are put back into `after` first. False for a bad
// address.
bool Scatter(const Copy& copy, std::span<uint8_t> after, Caller& caller);

}  // namespace gpukit::broker

#endif  // GPUKIT_BROKER_WIRE_GATHER_H_
