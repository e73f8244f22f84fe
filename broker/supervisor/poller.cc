#include "broker/supervisor/poller.h"

#include <sys/epoll.h>

#include <array>

namespace gpukit::broker {

Poller::Poller(size_t listeners) : epoll_(epoll_create1(EPOLL_CLOEXEC)), armed_(listeners) {}

// For one event, since the caller may have lost interest by the next call.
bool Poller::Arm(size_t place, const pollfd& interest) {
  if (place >= armed_.size() || interest.events != POLLIN) return false;
  if (!armed_[place]) {
    epoll_event event = {.events = EPOLLIN | EPOLLONESHOT, .data = {.u64 = place}};
    armed_[place] = epoll_ctl(epoll_.get(), EPOLL_CTL_MOD, interest.fd, &event) == 0 ||
                    epoll_ctl(epoll_.get(), EPOLL_CTL_ADD, interest.fd, &event) == 0;
  }
  return armed_[place];
}

bool Poller::Wait(std::span<pollfd> interests, Deadline deadline) {
  std::vector<pollfd> others;
  std::vector<size_t> places;
  for (size_t place = 0; place < interests.size(); ++place) {
    if (interests[place].fd < 0 || Arm(place, interests[place])) continue;
    others.push_back(interests[place]);
    places.push_back(place);
  }
  others.push_back({.fd = epoll_.get(), .events = POLLIN});
  if (poll(others.data(), others.size(), MillisUntil(deadline)) < 0) return false;
  for (size_t i = 0; i < places.size(); ++i) interests[places[i]] = others[i];
  if (others.back().revents == 0) return true;

  std::array<epoll_event, 64> events;
  const int count = epoll_wait(epoll_.get(), events.data(), events.size(), 0);
  for (int i = 0; i < count; ++i) {
    const size_t place = events[i].data.u64;
    armed_[place] = false;
    pollfd& interest = interests[place];
    if (interest.fd >= 0 && interest.events == POLLIN) interest.revents = POLLIN;
  }
  return true;
}

}  // namespace gpukit::broker
