// The flags that name other machines.

#ifndef GPUKIT_APP_HOSTS_FLAGS_H_
#define GPUKIT_APP_HOSTS_FLAGS_H_

#include <string>
#include <vector>

#include "absl/status/statusor.h"
#include "app/cli/command.h"
#include "app/hosts/host_list.h"
#include "app/reading/reading.h"

namespace gpukit {

struct HostOptions {
  std::vector<std::string> addresses;
  std::vector<std::string> files;
  std::string token_file;
  std::string ca_file;
};

// Appends the flags that fill in `options`.
void AddHostFlags(HostOptions& options, std::vector<Flag>& flags);

// Empty for this machine. Every error is an InvalidArgument.
absl::StatusOr<std::vector<Host>> ReadHosts(const HostOptions& options, const ReadOptions& read);

}  // namespace gpukit

#endif  // GPUKIT_APP_HOSTS_FLAGS_H_
