// What a container asks of the broker. An image can set variables and annotations, so these only
// narrow, and never choose the tenant.

#ifndef GPUKIT_GUEST_CONTAINER_REQUEST_H_
#define GPUKIT_GUEST_CONTAINER_REQUEST_H_

#include <optional>
#include <string>
#include <vector>

#include "absl/status/status.h"
#include "guest/container/command_line.h"
#include "guest/container/spec.h"

namespace gpukit::container {

struct Request {
  std::vector<std::string> flags;  // As `gpukit run` takes them.
  bool is_pod = false;
};

// Nothing for a container of Kubernetes that has been given no slice.
std::optional<Request> RequestOf(const RuntimeCall::Flags& own, SpecFacts spec);

// A failure to connect, with the variables named in place of those flags.
absl::Status InUsersWords(const absl::Status& status);

}  // namespace gpukit::container

#endif  // GPUKIT_GUEST_CONTAINER_REQUEST_H_
