#include "broker/server/status_door.h"

#include <sys/socket.h>

#include <cerrno>
#include <chrono>

#include "broker/status/status.h"
#include "policy/tenant.h"

namespace gpukit::broker {
namespace {

constexpr size_t kMostSlowReaders = 16;
constexpr std::chrono::milliseconds kPause{50};

}  // namespace

bool StatusDoor::Reader::Send() {
  const ssize_t count =
      send(socket.get(), answer.data() + sent, answer.size() - sent, MSG_DONTWAIT | MSG_NOSIGNAL);
  if (count < 0) return errno == EAGAIN;
  sent += static_cast<size_t>(count);
  return sent < answer.size();
}

std::vector<pollfd> StatusDoor::Interests() const {
  std::vector<pollfd> interests;
  interests.reserve(readers_.size() + 1);
  for (const Reader& reader : readers_) interests.push_back({reader.socket.get(), POLLOUT});
  interests.push_back({listener_ && !alarm_ ? listener_->fd() : -1, POLLIN});
  return interests;
}

void StatusDoor::Step(std::span<const pollfd> interests,
                      std::span<const std::shared_ptr<Keeper>> keepers) {
  if (alarm_ && std::chrono::steady_clock::now() >= *alarm_) alarm_.reset();
  for (size_t i = readers_.size(); i-- > 0;) {
    if (interests[i].revents != 0 && !readers_[i].Send()) {
      readers_.erase(readers_.begin() + static_cast<ptrdiff_t>(i));
    }
  }
  if (interests.back().revents == 0) return;
  Reader reader = {listener_->Accept()};
  if (reader.socket.get() < 0) {
    if (reader.socket.error() != EAGAIN) alarm_ = DeadlineIn(kPause);  // Out of descriptors.
    return;
  }
  std::vector<Tenant> tenants;
  tenants.reserve(keepers.size());
  for (const auto& keeper : keepers) tenants.push_back(keeper->Status());
  reader.answer = EncodeTenants(tenants);
  if (!reader.Send()) return;
  if (readers_.size() == kMostSlowReaders) readers_.erase(readers_.begin());
  readers_.push_back(std::move(reader));
}

}  // namespace gpukit::broker
