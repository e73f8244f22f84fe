// Changes one tenant in the text of a configuration file, and leaves the rest as it was written.

#ifndef GPUKIT_BROKER_CONFIG_CONFIG_EDIT_H_
#define GPUKIT_BROKER_CONFIG_CONFIG_EDIT_H_

#include <span>
#include <string>
#include <vector>

#include "absl/status/statusor.h"

namespace gpukit::broker {

struct Setting {
  std::string field;                // Of a tenant, such as "memory" or "socket.owner".
  std::vector<std::string> values;  // None unsets it.
};

// They check only that the result parses. `path` is for errors.
absl::StatusOr<std::string> AddTenant(const std::string& path, const std::string& text,
                                      const std::string& name, std::span<const Setting> settings);
absl::StatusOr<std::string> SetTenant(const std::string& path, const std::string& text,
                                      const std::string& name, std::span<const Setting> settings);
absl::StatusOr<std::string> RemoveTenant(const std::string& path, const std::string& text,
                                         const std::string& name);

}  // namespace gpukit::broker

#endif  // GPUKIT_BROKER_CONFIG_CONFIG_EDIT_H_
