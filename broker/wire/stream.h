// Frames on a stream socket, from the side that asks.

#ifndef GPUKIT_BROKER_WIRE_STREAM_H_
#define GPUKIT_BROKER_WIRE_STREAM_H_

#include <vector>

#include "absl/status/statusor.h"
#include "broker/wire/frame.h"
#include "platform/unix_socket/unix_socket.h"

namespace gpukit::broker {

struct Frame {
  gpukit_header header = {};
  Bytes payload;
  std::vector<Descriptor> descriptors;
};

// The broker's next frame that is not a pushed one. An ERROR frame becomes the error.
absl::StatusOr<Frame> ReceiveAnswer(int socket, Deadline deadline);

}  // namespace gpukit::broker

#endif  // GPUKIT_BROKER_WIRE_STREAM_H_
