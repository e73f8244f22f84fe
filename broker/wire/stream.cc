#include "broker/wire/stream.h"

#include <cerrno>

#include "broker/wire/messages.h"

namespace gpukit::broker {
namespace {

absl::Status Lost(int error) {
  return error == ETIMEDOUT ? absl::DeadlineExceededError("the broker does not answer")
                            : absl::UnavailableError("the broker closed the connection");
}

}  // namespace

absl::StatusOr<Frame> ReceiveAnswer(int socket, Deadline deadline) {
  Frame frame;
  do {
    if (const int error =
            ReceiveAll(socket, &frame.header, sizeof(frame.header), deadline, &frame.descriptors)) {
      return Lost(error);
    }
    if (absl::Status status = CheckHeader(frame.header, "the broker", "this gpukit");
        !status.ok()) {
      return status;
    }
    frame.payload.resize(frame.header.size);
    if (const int error = ReceiveAll(socket, frame.payload.data(), frame.header.size, deadline)) {
      return Lost(error);
    }
  } while (frame.header.type >= GPUKIT_FIRST_PUSHED);
  if (frame.header.type == GPUKIT_ERROR) return DecodeError(frame.payload);
  return frame;
}

}  // namespace gpukit::broker
