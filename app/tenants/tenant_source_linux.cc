#include <utility>

#include "app/tenants/tenant_source.h"
#include "broker/status/status.h"

namespace gpukit {
namespace {

class TenantSource : public SnapshotSource {
 public:
  TenantSource(std::unique_ptr<SnapshotSource> source, std::string socket,
               std::chrono::nanoseconds timeout, std::function<void(std::string_view)> log)
      : source_(std::move(source)),
        socket_(std::move(socket)),
        timeout_(timeout),
        log_(std::move(log)) {}

  absl::StatusOr<Snapshot> Next() override {
    absl::StatusOr<Snapshot> snapshot = source_->Next();
    if (!snapshot.ok()) return snapshot;
    auto report = broker::ReadReport(socket_, timeout_);
    BackendStatus status = {.name = "broker"};
    if (report.ok()) {
      snapshot->tenants = std::move(report->tenants);
      snapshot->broker = report->broker;
    } else {
      status.state = BackendStatus::State::kFailed;
      status.message = report.status().message();
      if (!failing_) log_(status.message);
    }
    failing_ = status.state == BackendStatus::State::kFailed;
    snapshot->backends.push_back(std::move(status));
    return snapshot;
  }

  bool live() const override { return source_->live(); }

 private:
  std::unique_ptr<SnapshotSource> source_;
  std::string socket_;
  std::chrono::nanoseconds timeout_;
  std::function<void(std::string_view)> log_;
  bool failing_ = false;
};

}  // namespace

absl::StatusOr<std::unique_ptr<SnapshotSource>> WithTenants(
    std::unique_ptr<SnapshotSource> source, const std::string& socket,
    std::chrono::nanoseconds timeout, const std::function<void(std::string_view)>& log) {
  return std::make_unique<TenantSource>(std::move(source), socket, timeout, log);
}

}  // namespace gpukit
