#include "broker/worker/request_buffer.h"

#include <algorithm>

#include "platform/unix_socket/unix_socket.h"

namespace gpukit::broker {

bool RequestBuffer::ReadHeader(Frame& frame) {
  frame.descriptors.clear();
  if (unread_.empty()) {
    auto* const descriptors = takes_descriptors_ ? &descriptors_ : nullptr;
    unread_ = std::span(buffer_).first(ReceiveAny(socket_, buffer_, descriptors));
  }
  if (unread_.empty() || !Read(&frame.header, sizeof(frame.header))) return false;
  // A read ends with the first message that has descriptors, but may hold earlier frames. These
  // types of request always take some, and the others never do.
  const uint16_t type = frame.header.type;
  if (type == GPUKIT_IOCTL_PINNED || type == GPUKIT_SHARE || type == GPUKIT_ADOPT ||
      type == GPUKIT_SLOTS) {
    frame.descriptors.swap(descriptors_);
  }
  if (unread_.size() <= frame.header.size) descriptors_.clear();
  return true;
}

bool RequestBuffer::Read(void* data, size_t size) {
  auto* const bytes = static_cast<uint8_t*>(data);
  const size_t ready = std::min(size, unread_.size());
  std::ranges::copy(unread_.first(ready), bytes);
  unread_ = unread_.subspan(ready);
  return ReceiveAll(socket_, bytes + ready, size - ready) == 0;
}

}  // namespace gpukit::broker
