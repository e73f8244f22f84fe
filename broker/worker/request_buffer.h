#ifndef GPUKIT_BROKER_WORKER_REQUEST_BUFFER_H_
#define GPUKIT_BROKER_WORKER_REQUEST_BUFFER_H_

#include <array>
#include <cstddef>
#include <cstdint>
#include <span>
#include <vector>

#include "broker/wire/stream.h"
#include "platform/file.h"

namespace gpukit::broker {

// A guest's requests, read ahead so that a small one takes one system call. The calls return false
// at the end of the connection. Not thread-safe.
class RequestBuffer {
 public:
  RequestBuffer(int socket, bool takes_descriptors)
      : socket_(socket), takes_descriptors_(takes_descriptors) {}
  RequestBuffer(const RequestBuffer&) = delete;
  RequestBuffer& operator=(const RequestBuffer&) = delete;

  // Fills in the next frame's header and descriptors.
  bool ReadHeader(Frame& frame);

  bool Read(void* data, size_t size);

 private:
  const int socket_;
  const bool takes_descriptors_;
  std::array<uint8_t, 4096> buffer_;
  std::span<const uint8_t> unread_;
  std::vector<Descriptor> descriptors_;  // That came with `unread_`.
};

}  // namespace gpukit::broker

#endif  // GPUKIT_BROKER_WORKER_REQUEST_BUFFER_H_
