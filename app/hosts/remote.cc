#include "app/hosts/remote.h"

#include <chrono>
#include <cstddef>
#include <optional>
#include <thread>
#include <utility>
#include <vector>

#include "exporters/json/reader.h"
#include "platform/http_client/connections.h"
#include "platform/thread.h"

namespace gpukit {
namespace {

// docs/reference/limits.md states these.
constexpr HttpLimits kLimits = {.time = std::chrono::seconds(3), .bytes = 4 << 20};

}  // namespace

Remote::Remote(const Host& host)
    : address_(host.address), client_(host.url, kLimits, host.credentials) {}

absl::StatusOr<Snapshot> Remote::Fetch() {
  SurviveClosedConnections();
  const absl::StatusOr<std::string> body = client_.Get();
  return body.ok() ? FromJson(*body) : body.status();
}

void FetchAll(std::span<const std::unique_ptr<Remote>> remotes,
              const std::function<void(const Remote&, absl::StatusOr<Snapshot>)>& take) {
  std::vector<absl::StatusOr<Snapshot>> answers(remotes.size());
  std::vector<std::optional<std::thread>> threads(remotes.size());
  const auto fetch = [&](size_t i) { answers[i] = remotes[i]->Fetch(); };
  for (size_t i = 0; i < remotes.size(); ++i) threads[i] = TryThread([&, i] { fetch(i); });
  for (size_t i = 0; i < remotes.size(); ++i) {
    std::optional<std::thread>& thread = threads[i];
    thread ? thread->join() : fetch(i);
    take(*remotes[i], std::move(answers[i]));
  }
}

}  // namespace gpukit
