// The first process of the sandbox, which builds it, starts the program and outlives it.

#ifndef GPUKIT_GUEST_SANDBOX_INIT_H_
#define GPUKIT_GUEST_SANDBOX_INIT_H_

#include <signal.h>

#include <cstdint>
#include <string>
#include <vector>

#include "broker/client/client.h"
#include "guest/sandbox/mounts.h"
#include "guest/sandbox/options.h"
#include "guest/sandbox/relay.h"
#include "guest/sandbox/view.h"

namespace gpukit::sandbox {

// One packet on the socket between the launcher and init.
struct Message {
  enum class Kind : uint8_t {
    kFailure,      // To the launcher: the sandbox cannot be built, for the reason in `text`.
    kPrivateDisk,  // To the launcher: `value` is the st_dev of the scratch folders.
    kDiagnostics,  // To the launcher, with a socket that lists those of the sandbox's network.
    kListener,     // To the launcher, with the seccomp descriptor.
    kEnded,        // To the launcher: `value` is the program's wait status.
    kSignal,       // To init: send the signal `value` to the program,
    kSignalGroup,  // or to every process that is still in the launcher's process group.
  };

  Kind kind = Kind::kFailure;
  uint64_t value = 0;
  char text[512] = {};
};

// Async-signal-safe. `fd` goes along unless it is -1.
void Send(int socket, const Message& message, int fd = -1);

struct InitPlan {
  Options options;
  View view;
  SystemMounts system;
  std::vector<std::string> environment;
  std::vector<PublishedPort> ports;
  broker::Welcome welcome;
  uint32_t uid = 0;
  uint32_t gid = 0;
  sigset_t signal_mask = {};  // For the program; init starts with all signals blocked.
  int socket = -1;
};

// Runs as PID 1 of the new namespaces. It exits, and so kills all the guest's processes, when the
// program ends or the launcher closes the socket.
[[noreturn]] void RunInit(InitPlan& plan);

}  // namespace gpukit::sandbox

#endif  // GPUKIT_GUEST_SANDBOX_INIT_H_
