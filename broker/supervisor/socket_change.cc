#include "broker/supervisor/socket_change.h"

#include <sys/socket.h>
#include <sys/stat.h>

#include <algorithm>

#include "absl/strings/str_cat.h"

namespace gpukit::broker {

SocketChange::SocketChange(const std::set<Listener>& existing) {
  for (const Listener& one : existing) {
    if (one) existing_.emplace(one->inode(), one);
  }
}

SocketChange::~SocketChange() {
  for (const auto& [listener, access] : undo_) listener->SetAccess(access).IgnoreError();
}

absl::StatusOr<Listener> SocketChange::Get(const std::optional<SocketPlan>& plan) {
  if (!plan) return Listener();
  absl::StatusOr<Listener> listener = FindOrCreate(*plan);
  if (listener.ok()) return listener;
  return absl::Status(listener.status().code(),
                      absl::StrCat(plan->origin, listener.status().message()));
}

absl::StatusOr<Listener> SocketChange::FindOrCreate(const SocketPlan& plan) {
  struct stat file = {};
  const auto [first, last] =
      existing_.equal_range(lstat(plan.path.c_str(), &file) == 0 ? file.st_ino : 0);
  const auto found =
      std::find_if(first, last, [&](const auto& one) { return one.second->IsAt(plan.path); });
  if (found == last) return UnixListener::Create(plan.path, plan.access);
  const Listener listener = existing_.extract(found).mapped();
  undo_.emplace_back(listener, listener->access());
  if (absl::Status status = listener->SetAccess(plan.access); !status.ok()) return status;
  return listener;
}

void TurnAwayWaiting(const UnixListener& listener) {
  for (int i = 0; i <= SOMAXCONN && listener.Accept().get() >= 0; ++i) {
  }
}

}  // namespace gpukit::broker
