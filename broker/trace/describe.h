// Calls in words. All of it is safe to print.

#ifndef GPUKIT_BROKER_TRACE_DESCRIBE_H_
#define GPUKIT_BROKER_TRACE_DESCRIBE_H_

#include <string>
#include <vector>

#include "broker/trace/decode.h"
#include "broker/trace/event.h"
#include "hal/rm/abi/abi.h"

namespace gpukit::trace {

// "NV_ESC_RM_ALLOC NV01_DEVICE_0", or "open /dev/nvidia0". Only an ioctl needs `decoded`.
std::string NameOf(const Decoded& decoded, const Event& event);

// "ok", "NV_ERR_NO_MEMORY" or "error 22 (Invalid argument)".
std::string OutcomeOf(const Decoded& decoded, const Event& event);

// One line, and with `fields` one more for each field that is not zero throughout.
std::string Show(const rm::Abi& abi, const Event& event, bool fields);

struct FieldDifference {
  std::string field;
  std::string one;
  std::string other;
};

// The first few fields in which two replies to the call of `decoded` differ.
std::vector<FieldDifference> CompareReplies(const Decoded& decoded, const Event& one,
                                            const Event& other);

}  // namespace gpukit::trace

#endif  // GPUKIT_BROKER_TRACE_DESCRIBE_H_
