#include "broker/wire/messages.h"

#include <utility>

#include "absl/strings/str_cat.h"
#include "policy/shares.h"

namespace gpukit::broker {
namespace {

constexpr int kLastErrno = 4095;

static_assert(static_cast<int>(rm::Node::Kind::kControl) == GPUKIT_NODE_CONTROL &&
              static_cast<int>(rm::Node::Kind::kGpu) == GPUKIT_NODE_GPU &&
              static_cast<int>(rm::Node::Kind::kUvm) == GPUKIT_NODE_UVM);

uint32_t Count(const auto& items) { return static_cast<uint32_t>(items.size()); }

std::optional<uint64_t> Limit(uint64_t bytes) {
  return bytes == GPUKIT_NO_LIMIT ? std::nullopt : std::optional(bytes);
}

Bytes FinishWithBuffers(FrameWriter& frame, std::span<const BufferView> buffers) {
  for (const BufferView& buffer : buffers) {
    frame.Put(gpukit_buffer{buffer.parent, buffer.pointer_offset, Count(buffer.bytes)});
    frame.Append(buffer.bytes.data(), buffer.bytes.size()).Pad();
  }
  return frame.Finish();
}

Bytes FinishWithIoctl(FrameWriter& frame, const IoctlMessage& ioctl) {
  frame.Put(gpukit_ioctl{static_cast<uint32_t>(ioctl.file), ioctl.request, ioctl.pid,
                         Count(ioctl.buffers)});
  return FinishWithBuffers(frame, ioctl.buffers);
}

bool GetBuffers(PayloadReader& reader, uint32_t count, BufferViews& buffers) {
  if (count > GPUKIT_MAX_BUFFERS) return false;
  buffers.reserve(count);
  for (uint32_t index = 0; index < count; ++index) {
    gpukit_buffer buffer;
    if (!reader.Get(buffer) || (index > 0 && buffer.parent >= index)) return false;
    const auto padded = reader.Take(PaddedSize(buffer.size));
    if (!padded) return false;
    buffers.push_back({buffer.parent, buffer.pointer_offset, padded->first(buffer.size)});
  }
  return reader.rest().empty();
}

}  // namespace

absl::Status CheckHeader(const gpukit_header& header, std::string_view sender,
                         std::string_view receiver) {
  if (header.magic != GPUKIT_MAGIC) {
    return absl::DataLossError(absl::StrCat(sender, " does not speak gpukit's protocol"));
  }
  if (header.version != GPUKIT_PROTOCOL_VERSION) {
    return absl::FailedPreconditionError(absl::StrCat(sender, " speaks protocol version ",
                                                      header.version, ", and ", receiver,
                                                      " version ", GPUKIT_PROTOCOL_VERSION));
  }
  if (header.size > GPUKIT_MAX_FRAME - sizeof(header)) {
    return absl::DataLossError(absl::StrCat(sender, " sent a frame of ",
                                            header.size + sizeof(header),
                                            " bytes; the protocol allows ", GPUKIT_MAX_FRAME));
  }
  return absl::OkStatus();
}

Bytes EncodeError(uint32_t id, gpukit_error_code code, std::string_view text) {
  return FrameWriter(GPUKIT_ERROR, id)
      .Put(gpukit_error{code})
      .Append(text.data(), text.size())
      .Finish();
}

absl::Status DecodeError(std::span<uint8_t> payload) {
  PayloadReader reader(payload);
  gpukit_error error;
  if (!reader.Get(error) || reader.rest().empty()) {
    return absl::DataLossError("the broker refused, and gave no reason");
  }
  const std::string text(reader.rest().begin(), reader.rest().end());
  if (error.code == GPUKIT_ERROR_EVICTED) return absl::AbortedError(text);
  return error.code == GPUKIT_ERROR_NOT_GRANTED ? absl::InvalidArgumentError(text)
                                                : absl::UnavailableError(text);
}

Bytes EncodeHello(uint32_t id, const HelloMessage& hello) {
  FrameWriter frame(GPUKIT_HELLO, id);
  frame.Put(gpukit_hello{.capabilities = hello.capabilities,
                         .memory_bytes = hello.memory_bytes.value_or(GPUKIT_NO_LIMIT),
                         .gpu_count = Count(hello.gpus)});
  for (const std::string& gpu : hello.gpus) {
    gpukit_gpu_name name = {};
    SetText(name.text, gpu);
    frame.Put(name);
  }
  if ((hello.capabilities & GPUKIT_CAN_WINDOW) != 0) frame.Put(hello.window);
  if ((hello.capabilities & GPUKIT_CAN_JOB) != 0) {
    gpukit_wish wish = {hello.pinned_bytes.value_or(GPUKIT_NO_LIMIT)};
    SetText(wish.program, hello.program);
    frame.Put(wish);
  }
  if ((hello.capabilities & GPUKIT_CAN_COMPUTE) != 0) frame.Put(ToWire(hello.compute));
  return frame.Finish();
}

std::optional<HelloMessage> DecodeHello(std::span<uint8_t> payload) {
  PayloadReader reader(payload);
  gpukit_hello fixed;
  std::vector<gpukit_gpu_name> names;
  if (!reader.Get(fixed) || fixed.gpu_count > GPUKIT_MAX_GPUS ||
      !reader.Get(fixed.gpu_count, names)) {
    return std::nullopt;
  }
  HelloMessage hello = {.memory_bytes = Limit(fixed.memory_bytes),
                        .capabilities = fixed.capabilities};
  if ((hello.capabilities & GPUKIT_CAN_WINDOW) != 0 && !reader.Get(hello.window)) {
    hello.capabilities &= ~GPUKIT_CAN_WINDOW;
  }
  if (gpukit_wish wish; (hello.capabilities & GPUKIT_CAN_JOB) != 0 && reader.Get(wish)) {
    hello.pinned_bytes = Limit(wish.pinned_bytes);
    hello.program = GetText(wish.program);
  } else {
    hello.capabilities &= ~GPUKIT_CAN_JOB;
  }
  if (gpukit_compute compute;
      (hello.capabilities & GPUKIT_CAN_COMPUTE) != 0 && reader.Get(compute)) {
    if (compute.share > kMostShare || compute.percent > 100) return std::nullopt;
    hello.compute = FromWire(compute);
  } else {
    hello.capabilities &= ~GPUKIT_CAN_COMPUTE;
  }
  for (const gpukit_gpu_name& name : names) hello.gpus.push_back(GetText(name.text));
  return hello;
}

gpukit_compute ToWire(const ComputeLimits& limits) {
  return {limits.share.value_or(0), limits.percent.value_or(0)};
}

ComputeLimits FromWire(const gpukit_compute& compute) {
  const auto set = [](uint32_t value) { return value == 0 ? std::nullopt : std::optional(value); };
  return {set(compute.share), set(compute.percent)};
}

gpukit_gpu ToWire(const rm::GpuInfo& info) {
  gpukit_gpu gpu = {.minor = info.minor, .gpu_id = info.gpu_id};
  SetText(gpu.pci_address, info.pci_address);
  SetText(gpu.uuid, info.uuid);
  SetText(gpu.name, info.name);
  return gpu;
}

rm::GpuInfo FromWire(const gpukit_gpu& gpu) {
  return {gpu.minor, gpu.gpu_id, GetText(gpu.pci_address), GetText(gpu.uuid), GetText(gpu.name)};
}

Bytes EncodeWelcome(uint32_t id, const WelcomeMessage& welcome) {
  gpukit_welcome fixed = {.capabilities = welcome.capabilities,
                          .memory_bytes = welcome.memory_bytes.value_or(GPUKIT_NO_LIMIT),
                          .frame_bytes = welcome.frame_bytes,
                          .calls_in_flight = welcome.calls_in_flight,
                          .gpu_count = Count(welcome.gpus),
                          .call_count = Count(welcome.rules.calls),
                          .field_count = Count(welcome.rules.fields)};
  SetText(fixed.tenant, welcome.tenant);
  SetText(fixed.driver_version, welcome.driver_version);
  FrameWriter frame(GPUKIT_WELCOME, id);
  frame.Put(fixed);
  for (const rm::GpuInfo& gpu : welcome.gpus) frame.Put(ToWire(gpu));
  for (const gpukit_call& call : welcome.rules.calls) frame.Put(call);
  for (const gpukit_field& field : welcome.rules.fields) frame.Put(field);
  return frame.Finish();
}

std::optional<WelcomeMessage> DecodeWelcome(std::span<uint8_t> payload) {
  PayloadReader reader(payload);
  gpukit_welcome fixed;
  std::vector<gpukit_gpu> gpus;
  WelcomeMessage welcome;
  if (!reader.Get(fixed) || fixed.gpu_count > GPUKIT_MAX_GPUS ||
      !reader.Get(fixed.gpu_count, gpus) || !reader.Get(fixed.call_count, welcome.rules.calls) ||
      !reader.Get(fixed.field_count, welcome.rules.fields) || !welcome.rules.Valid()) {
    return std::nullopt;
  }
  welcome.capabilities = fixed.capabilities;
  welcome.tenant = GetText(fixed.tenant);
  welcome.driver_version = GetText(fixed.driver_version);
  welcome.memory_bytes = Limit(fixed.memory_bytes);
  welcome.frame_bytes = fixed.frame_bytes;
  welcome.calls_in_flight = fixed.calls_in_flight;
  for (const gpukit_gpu& gpu : gpus) welcome.gpus.push_back(FromWire(gpu));
  return welcome;
}

Bytes EncodeOpen(uint32_t id, rm::Node node) {
  return FrameWriter(GPUKIT_OPEN, id)
      .Put(gpukit_open{static_cast<uint32_t>(node.kind), node.minor})
      .Finish();
}

std::optional<rm::Node> DecodeOpen(std::span<uint8_t> payload) {
  gpukit_open open;
  if (!PayloadReader(payload).Get(open) || open.node > GPUKIT_NODE_UVM) return std::nullopt;
  return rm::Node{static_cast<rm::Node::Kind>(open.node),
                  open.node == GPUKIT_NODE_GPU ? open.minor : 0};
}

Bytes EncodeAdopt(uint32_t id) { return FrameWriter(GPUKIT_ADOPT, id).Finish(); }

Bytes EncodeClose(uint32_t id, int file) {
  return FrameWriter(GPUKIT_CLOSE, id).Put(gpukit_close{static_cast<uint32_t>(file)}).Finish();
}

std::optional<int> DecodeClose(std::span<uint8_t> payload) {
  gpukit_close close;
  if (!PayloadReader(payload).Get(close)) return std::nullopt;
  return static_cast<int>(close.file);
}

Bytes EncodeIoctl(uint32_t id, const IoctlMessage& ioctl) {
  FrameWriter frame(GPUKIT_IOCTL, id);
  return FinishWithIoctl(frame, ioctl);
}

std::optional<IoctlMessage> DecodeIoctl(std::span<uint8_t> payload) {
  PayloadReader reader(payload);
  gpukit_ioctl fixed;
  if (!reader.Get(fixed)) return std::nullopt;
  IoctlMessage ioctl = {static_cast<int>(fixed.file), fixed.request, fixed.pid};
  if (gpukit_buffer first; PayloadReader(reader.rest()).Get(first)) ioctl.user = first.user;
  if (!GetBuffers(reader, fixed.buffer_count, ioctl.buffers)) return std::nullopt;
  return ioctl;
}

Bytes EncodePinned(uint32_t id, const PinnedMessage& pinned) {
  FrameWriter frame(GPUKIT_IOCTL_PINNED, id);
  frame.Put(gpukit_pinned{pinned.cookie, Count(pinned.runs)});
  for (const gpukit_run& run : pinned.runs) frame.Put(run);
  return FinishWithIoctl(frame, pinned.ioctl);
}

std::optional<PinnedMessage> DecodeRuns(std::span<uint8_t> payload) {
  PayloadReader reader(payload);
  gpukit_pinned fixed;
  std::vector<gpukit_run> runs;
  if (!reader.Get(fixed) || !reader.Get(fixed.run_count, runs) || !reader.rest().empty()) {
    return std::nullopt;
  }
  return PinnedMessage{fixed.cookie, std::move(runs)};
}

std::optional<PinnedMessage> DecodePinned(std::span<uint8_t> payload) {
  PayloadReader reader(payload);
  gpukit_pinned fixed;
  std::vector<gpukit_run> runs;
  if (!reader.Get(fixed) || !reader.Get(fixed.run_count, runs)) return std::nullopt;
  std::optional<IoctlMessage> ioctl = DecodeIoctl(reader.rest());
  if (!ioctl) return std::nullopt;
  return PinnedMessage{fixed.cookie, std::move(runs), *std::move(ioctl)};
}

Bytes EncodeReply(uint32_t id, const ReplyMessage& reply, Bytes spare) {
  FrameWriter frame(GPUKIT_REPLY, id, std::move(spare));
  frame.Put(gpukit_reply{static_cast<uint32_t>(reply.result), Count(reply.buffers), reply.flags});
  return FinishWithBuffers(frame, reply.buffers);
}

std::optional<ReplyMessage> DecodeReply(std::span<uint8_t> payload) {
  PayloadReader reader(payload);
  gpukit_reply fixed;
  if (!reader.Get(fixed)) return std::nullopt;
  ReplyMessage reply = {static_cast<int>(fixed.result), {}, fixed.flags};
  if (reply.result < -kLastErrno || !GetBuffers(reader, fixed.buffer_count, reply.buffers)) {
    return std::nullopt;
  }
  return reply;
}

}  // namespace gpukit::broker
