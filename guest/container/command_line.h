// The command line that runc and crun have in common, with the wrapper's own flags among its
// globals.

#ifndef GPUKIT_GUEST_CONTAINER_COMMAND_LINE_H_
#define GPUKIT_GUEST_CONTAINER_COMMAND_LINE_H_

#include <optional>
#include <string>
#include <string_view>
#include <vector>

#include "absl/status/statusor.h"

namespace gpukit::container {

struct RuntimeCall {
  struct Flag {
    std::string name;
    std::optional<std::string> value;
  };
  using Flags = std::vector<Flag>;

  // The last value of a flag, by either name.
  static std::optional<std::string> Find(const Flags& flags, std::string_view name,
                                         std::string_view short_name = "");
  static void Replace(Flags& flags, std::string_view name, std::string_view short_name,
                      std::string value);

  // For the real runtime.
  std::vector<std::string> Words() const;

  Flags own;
  Flags globals;
  std::string verb;  // Empty for --version and the like.

  // These two are filled in for create, run and exec only.
  Flags flags;
  std::string id;

  std::vector<std::string> rest;
};

absl::StatusOr<RuntimeCall> ParseRuntimeCall(const std::vector<std::string>& words);

}  // namespace gpukit::container

#endif  // GPUKIT_GUEST_CONTAINER_COMMAND_LINE_H_
