// Operates a running broker through its control socket.

#ifndef GPUKIT_APP_TENANT_CONTROL_H_
#define GPUKIT_APP_TENANT_CONTROL_H_

#include <cstdint>
#include <functional>
#include <string>
#include <utility>

#include "absl/status/status.h"
#include "absl/status/statusor.h"
#include "broker/status/status.h"

namespace gpukit {

class BrokerControl {
 public:
  // From the path and the text of the broker's configuration file, its new text.
  using Edit = std::function<absl::StatusOr<std::string>(const std::string&, const std::string&)>;

  explicit BrokerControl(std::string socket) : socket_(std::move(socket)) {}

  absl::StatusOr<broker::Report> Report() const;
  absl::Status Reload() const;

  // The broker and its file both change, or neither. If it removes the tenant, it returns once the
  // jobs have ended, and fails if one's memory does not come free.
  absl::Status Change(const std::string& tenant, const Edit& edit) const;

  // One job, or with 0 all. It waits likewise.
  absl::Status Evict(const std::string& tenant, uint32_t job) const;

  // Until its worker has held its channels, or released them.
  absl::Status AwaitPaused(const std::string& tenant, bool paused) const;

 private:
  absl::StatusOr<std::string> Send(uint16_t type, const std::string& tenant, uint32_t job = 0,
                                   const std::string& text = "") const;
  absl::Status Rewrite(const std::string& tenant, const Edit& edit) const;
  absl::Status AwaitEnd(const Tenant& before, uint32_t job) const;

  const std::string socket_;
};

}  // namespace gpukit

#endif  // GPUKIT_APP_TENANT_CONTROL_H_
