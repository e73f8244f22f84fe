#include "broker/supervisor/vsock_router.h"

#include <sys/socket.h>

#include <algorithm>
#include <cerrno>
#include <chrono>
#include <cstddef>
#include <string>
#include <string_view>

#include "absl/strings/str_cat.h"
#include "broker/wire/messages.h"
#include "platform/console.h"

namespace gpukit::broker {
namespace {

constexpr size_t kMaxStrangers = 256;
constexpr std::chrono::milliseconds kPause{50};

void Refuse(const VsockConnection& vm, gpukit_error_code code, std::string_view why) {
  const Bytes frame = EncodeError(0, code, why);
  send(vm.socket.get(), frame.data(), frame.size(), MSG_DONTWAIT | MSG_NOSIGNAL);
}

}  // namespace

pollfd VsockRouter::Interest() const {
  return {.fd = listener_ && !alarm_ ? listener_->fd() : -1, .events = POLLIN};
}

void VsockRouter::Step(int events, std::span<const std::shared_ptr<WorkerSupervisor>> supervisors) {
  if (alarm_ && std::chrono::steady_clock::now() >= *alarm_) alarm_.reset();
  if (events == 0) return;
  VsockConnection vm = listener_->Accept();
  if (vm.socket.get() < 0) {
    if (vm.socket.error() != EAGAIN) alarm_ = DeadlineIn(kPause);  // Out of descriptors.
    return;
  }
  const auto owner = std::ranges::find_if(
      supervisors, [&](const auto& supervisor) { return supervisor->HasCid(vm.cid); });
  if (owner == supervisors.end()) {
    const std::string why = absl::StrCat("no tenant has the CID ", vm.cid);
    if (strangers_.size() < kMaxStrangers && strangers_.insert(vm.cid).second) {
      Log("refused a VM: " + why);
    }
    Refuse(vm, GPUKIT_ERROR_NOT_GRANTED, why);
  } else if ((*owner)->CanQueue()) {
    (*owner)->Queue(std::move(vm));
  } else {
    Refuse(vm, GPUKIT_ERROR_BUSY, "too many connections wait for the tenant's worker");
  }
}

}  // namespace gpukit::broker
