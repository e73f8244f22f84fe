#include "broker/worker/window.h"

#include <poll.h>
#include <sys/socket.h>

#include <algorithm>
#include <array>
#include <cerrno>
#include <chrono>
#include <iterator>
#include <utility>

#include "broker/wire/messages.h"
#include "broker/wire/stream.h"
#include "platform/unix_socket/unix_socket.h"

namespace gpukit::broker {
namespace {

constexpr std::chrono::seconds kAnswerTime{30};
constexpr std::chrono::seconds kAttachTime{3};

std::string KeyOf(const gpukit_token& token) {
  return {std::begin(token.bytes), std::end(token.bytes)};
}

}  // namespace

Window::Window(Descriptor vmm, Descriptor ram, const gpukit_attach& attach)
    : vmm_(std::move(vmm)), ram_(std::make_shared<VmRam>(std::move(ram), attach.low_bytes)) {
  if (attach.window_bytes > GPUKIT_PAGE_SIZE) {
    FreeLocked(GPUKIT_PAGE_SIZE, attach.window_bytes - GPUKIT_PAGE_SIZE);
  }
}

absl::StatusOr<uint64_t> Window::Place(const Descriptor& pages, uint64_t offset, uint64_t length) {
  MutexLock lock(mutex_);
  attended_changed_.wait(lock, [&]() REQUIRES(mutex_) { return attended_; });
  const auto gap = by_length_.lower_bound({length, 0});
  if (gap == by_length_.end()) return absl::ResourceExhaustedError("the VM's window is full");
  const auto [room, start] = *gap;
  if (const int error = Ask({start, length, offset}, std::array{pages.get()})) {
    const std::string why = "the VMM did not place the pages: " + ErrorText(-error);
    return error == -ENOMEM ? absl::ResourceExhaustedError(why) : absl::UnavailableError(why);
  }
  by_length_.erase(gap);
  free_.erase(start);
  if (room > length) FreeLocked(start + length, room - length);
  return start;
}

void Window::Revoke(uint64_t window_offset, uint64_t length) {
  const MutexLock lock(mutex_);
  // A VMM that loses its connection empties the whole window.
  if (Ask({window_offset, length}, {}) != 0) shutdown(vmm_.get(), SHUT_RDWR);
  FreeLocked(window_offset, length);
}

void Window::FreeLocked(uint64_t start, uint64_t length) {
  if (const auto next = free_.extract(start + length)) {
    by_length_.erase({next.mapped(), next.key()});
    length += next.mapped();
  }
  if (const auto after = free_.lower_bound(start); after != free_.begin()) {
    if (const auto [before, room] = *std::prev(after); before + room == start) {
      by_length_.erase({room, before});
      start = before;
      length += room;
    }
  }
  free_[start] = length;
  by_length_.emplace(length, start);
}

int Window::Ask(const gpukit_place& place, std::span<const int> pages) {
  if (SendAll(vmm_.get(), Encode(GPUKIT_PLACE, 0, place), pages) == 0) {
    absl::StatusOr<Frame> frame = ReceiveAnswer(vmm_.get(), DeadlineIn(kAnswerTime));
    if (const auto reply = frame.ok() ? DecodeReply(frame->payload) : std::nullopt) {
      return std::min(reply->result, 0);
    }
  }
  shutdown(vmm_.get(), SHUT_RDWR);
  return -ENODEV;
}

void Window::Attend(uint32_t id) {
  {
    const MutexLock lock(mutex_);
    SendAll(vmm_.get(), EncodeReply(id, {}));
    attended_ = true;
    attended_changed_.notify_all();
  }
  pollfd hangup = {vmm_.get(), POLLRDHUP};
  while (poll(&hangup, 1, -1) < 0) {
  }
  const MutexLock lock(mutex_);
  gone_ = true;
  for (const int guest : guests_) shutdown(guest, SHUT_RDWR);
}

void Window::Tie(int guest) {
  const MutexLock lock(mutex_);
  guests_.insert(guest);
  if (gone_) shutdown(guest, SHUT_RDWR);
}

void Window::Untie(int guest) {
  const MutexLock lock(mutex_);
  guests_.erase(guest);
}

void Windows::Serve(Descriptor vmm, uint32_t id, Descriptor ram, const gpukit_attach& attach) {
  const auto window = std::make_shared<Window>(std::move(vmm), std::move(ram), attach);
  const std::string key = KeyOf(attach.token);
  MutexLock lock(mutex_);
  by_token_[key] = window;
  attached_.notify_all();
  lock.unlock();
  window->Attend(id);
  lock.lock();
  if (const auto found = by_token_.find(key); found != by_token_.end() && found->second == window) {
    by_token_.erase(found);
  }
}

std::shared_ptr<Window> Windows::Find(const gpukit_token& token) {
  const std::string key = KeyOf(token);
  MutexLock lock(mutex_);
  if (!attached_.wait_for(lock, kAttachTime,
                          [&]() REQUIRES(mutex_) { return by_token_.contains(key); }))
    return nullptr;
  return by_token_[key];
}

}  // namespace gpukit::broker
