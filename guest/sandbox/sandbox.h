// Runs a program confined, with NVIDIA's device files served by a broker.
// See docs/design/broker.md.

#ifndef GPUKIT_GUEST_SANDBOX_SANDBOX_H_
#define GPUKIT_GUEST_SANDBOX_SANDBOX_H_

#include <memory>

#include "absl/status/statusor.h"
#include "broker/client/client.h"
#include "guest/sandbox/options.h"  // IWYU pragma: export

namespace gpukit::sandbox {

// Returns the program's status as waitpid gives it, once all its processes have ended; one that
// cannot be started exits with 126 or 127, and one that is evicted with 137. If the sandbox cannot
// be built, the error says what is lacking and nothing has run.
//
// Call it once, while the process has one thread. It forwards signals to the program meanwhile.
// Its threads keep `device` afterwards, and make no new call.
absl::StatusOr<int> Run(const Options& options, std::shared_ptr<broker::Device> device);

// Why Run would refuse `options`, or not find the program. It changes nothing.
absl::Status Check(const Options& options);

}  // namespace gpukit::sandbox

#endif  // GPUKIT_GUEST_SANDBOX_SANDBOX_H_
