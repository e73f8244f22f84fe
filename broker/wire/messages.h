// The frames of protocol.h as values. Encoders return a whole frame. Decoders take a payload of any
// bytes, and return nullopt if it is malformed.

#ifndef GPUKIT_BROKER_WIRE_MESSAGES_H_
#define GPUKIT_BROKER_WIRE_MESSAGES_H_

#include <cstdint>
#include <optional>
#include <span>
#include <string>
#include <string_view>
#include <vector>

#include "absl/container/inlined_vector.h"
#include "absl/status/status.h"
#include "broker/wire/frame.h"
#include "broker/wire/rules.h"
#include "hal/rm/node.h"
#include "policy/tenant.h"

namespace gpukit::broker {

// Why no frame can begin with `header`. `sender` and `receiver` are such as "the guest".
absl::Status CheckHeader(const gpukit_header& header, std::string_view sender,
                         std::string_view receiver);

Bytes EncodeError(uint32_t id, gpukit_error_code code, std::string_view text);

// Never OK. What was not granted is an InvalidArgument, and an eviction is Aborted.
absl::Status DecodeError(std::span<uint8_t> payload);

struct HelloMessage {
  std::vector<std::string> gpus;
  std::optional<uint64_t> memory_bytes;
  uint64_t capabilities = 0;
  gpukit_token window = {};              // With GPUKIT_CAN_WINDOW.
  std::optional<uint64_t> pinned_bytes;  // These two with GPUKIT_CAN_JOB.
  std::string program;
  ComputeLimits compute;  // With GPUKIT_CAN_COMPUTE.
};

gpukit_compute ToWire(const ComputeLimits& limits);
ComputeLimits FromWire(const gpukit_compute& compute);

Bytes EncodeHello(uint32_t id, const HelloMessage& hello);
std::optional<HelloMessage> DecodeHello(std::span<uint8_t> payload);

gpukit_gpu ToWire(const rm::GpuInfo& info);
rm::GpuInfo FromWire(const gpukit_gpu& gpu);

struct WelcomeMessage {
  std::string tenant;
  std::string driver_version;
  std::vector<rm::GpuInfo> gpus;
  std::optional<uint64_t> memory_bytes;
  uint32_t frame_bytes = 0;
  uint32_t calls_in_flight = 0;
  Rules rules;
  uint64_t capabilities = 0;
};

Bytes EncodeWelcome(uint32_t id, const WelcomeMessage& welcome);
std::optional<WelcomeMessage> DecodeWelcome(std::span<uint8_t> payload);

Bytes EncodeOpen(uint32_t id, rm::Node node);
std::optional<rm::Node> DecodeOpen(std::span<uint8_t> payload);

Bytes EncodeClose(uint32_t id, int file);
std::optional<int> DecodeClose(std::span<uint8_t> payload);

Bytes EncodeAdopt(uint32_t id);

// Once decoded, `bytes` lies in the payload, a multiple of 8 bytes from its start.
struct BufferView {
  uint32_t parent = 0;
  uint32_t pointer_offset = 0;
  std::span<uint8_t> bytes;
};

using BufferViews = absl::InlinedVector<BufferView, 4>;

struct IoctlMessage {
  int file = 0;
  uint32_t request = 0;
  uint32_t pid = 0;
  BufferViews buffers;
  uint32_t user = 0;
};

Bytes EncodeIoctl(uint32_t id, const IoctlMessage& ioctl);
std::optional<IoctlMessage> DecodeIoctl(std::span<uint8_t> payload);

struct PinnedMessage {
  uint64_t cookie = 0;
  std::vector<gpukit_run> runs;
  IoctlMessage ioctl;
};

Bytes EncodePinned(uint32_t id, const PinnedMessage& pinned);
std::optional<PinnedMessage> DecodePinned(std::span<uint8_t> payload);
std::optional<PinnedMessage> DecodeRuns(std::span<uint8_t> payload);  // With no `ioctl`.

struct ReplyMessage {
  int result = 0;
  BufferViews buffers;
  uint64_t flags = 0;

  // For a reply whose one buffer is a struct of the protocol's.
  template <WireStruct T>
  std::optional<T> Only() const {
    T value;
    if (buffers.size() != 1 || !PayloadReader(buffers[0].bytes).Get(value)) return std::nullopt;
    return value;
  }
};

Bytes EncodeReply(uint32_t id, const ReplyMessage& reply, Bytes spare = {});
std::optional<ReplyMessage> DecodeReply(std::span<uint8_t> payload);

template <WireStruct T>
Bytes EncodeReplyOf(uint32_t id, T value, uint64_t flags = 0) {
  return EncodeReply(id, {0, {{.bytes = {reinterpret_cast<uint8_t*>(&value), sizeof(T)}}}, flags});
}

// The frames whose payload is one struct.
template <WireStruct T>
Bytes Encode(gpukit_type type, uint32_t id, const T& value) {
  return FrameWriter(type, id).Put(value).Finish();
}

template <WireStruct T>
std::optional<T> Decode(std::span<uint8_t> payload) {
  T value;
  return PayloadReader(payload).Get(value) ? std::optional(value) : std::nullopt;
}

}  // namespace gpukit::broker

#endif  // GPUKIT_BROKER_WIRE_MESSAGES_H_
