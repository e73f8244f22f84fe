// Every decoder of the wire protocol, and a guest that copies by whatever rules it was sent.

#include <algorithm>
#include <cstddef>
#include <cstdint>
#include <cstdlib>
#include <cstring>
#include <optional>
#include <span>
#include <vector>

#include "broker/status/status.h"
#include "broker/wire/gather.h"
#include "broker/wire/messages.h"

namespace gpukit::broker {
namespace {

constexpr uint32_t kNone = GPUKIT_NO_OFFSET;

void Require(bool condition) {
  if (!condition) std::abort();
}

std::span<uint8_t> PayloadOf(Bytes& frame) {
  return std::span(frame).subspan(sizeof(gpukit_header));
}

// Every address shows the input, over and over.
class Memory : public Caller {
 public:
  explicit Memory(std::span<const uint8_t> input) : input_(input) {}

  uint32_t pid() const override { return 1; }
  bool Read(uint64_t address, std::span<uint8_t> bytes) override {
    read += bytes.size();
    if (read > 1 << 16) return false;
    for (uint8_t& byte : bytes) byte = input_[address++ % input_.size()];
    return true;
  }
  bool Write(uint64_t /*address*/, std::span<const uint8_t> /*bytes*/) override {
    ++writes;
    return true;
  }
  std::optional<int> FileOf(int fd) override { return fd / 2; }

  size_t read = 0;
  int writes = 0;

 private:
  std::span<const uint8_t> input_;
};

void CopyBy(const Rules& rules, std::span<const uint8_t> input) {
  for (const gpukit_call& call :
       std::span(rules.calls).first(std::min<size_t>(rules.calls.size(), 4))) {
    const bool uvm = call.kind == GPUKIT_CALL_UVM;
    const uint32_t request = uvm ? call.number : call.number | call.size << 16;
    Memory memory(input);
    std::vector<Copy> copies;
    if (Gather(rules, uvm ? rm::Node::Kind::kUvm : rm::Node::Kind::kControl, request, 0, memory,
               copies) != 0) {
      continue;
    }
    IoctlMessage ioctl;
    for (Copy& copy : copies) {
      ioctl.buffers.push_back({copy.parent, copy.pointer_offset, copy.bytes});
      Bytes after = copy.bytes;
      after[0] ^= 1;
      memory.writes = 0;
      Require(Scatter(copy, after, memory) && memory.writes == (copy.writable ? 1 : 0));
    }
    Bytes frame = EncodeIoctl(1, ioctl);
    Require(DecodeIoctl(PayloadOf(frame)).has_value());
  }
}

// What decodes must encode to a frame that decodes to the same.
auto RoundTrip(Bytes& payload, auto decode, auto encode) {
  const auto message = decode(payload);
  if (message) {
    Bytes frame = encode(1, *message);
    const auto again = decode(PayloadOf(frame));
    Require(again && encode(1, *again) == frame);
  }
  return message;
}

void DecodeAll(Bytes payload, std::span<const uint8_t> input) {
  payload.shrink_to_fit();  // So that reading past the end is seen.
  gpukit_header header;
  if (PayloadReader(payload).Get(header) && CheckHeader(header, "a", "b").ok()) {
    Require(header.size < GPUKIT_MAX_FRAME);
  }
  Require(!DecodeError(payload).ok());
  RoundTrip(payload, DecodeHello, EncodeHello);
  RoundTrip(payload, DecodeOpen, EncodeOpen);
  RoundTrip(payload, DecodeClose, EncodeClose);
  RoundTrip(payload, DecodePinned, EncodePinned);
  RoundTrip(payload, DecodeReply,
            [](uint32_t id, const ReplyMessage& reply) { return EncodeReply(id, reply); });
  const auto decode_report = [](std::span<uint8_t> both) {
    const size_t second =
        std::ranges::search(both, std::string_view("GPUK")).begin() - both.begin();
    return DecodeReport(both.first(second),
                        both.subspan(std::min(both.size(), second + sizeof(gpukit_header))));
  };
  RoundTrip(payload, decode_report, [](int, const Report& report) { return EncodeReport(report); });
  if (const auto ioctl = RoundTrip(payload, DecodeIoctl, EncodeIoctl)) {
    for (const BufferView& buffer : ioctl->buffers) {
      Require(reinterpret_cast<uintptr_t>(buffer.bytes.data()) % 8 == 0);
    }
  }
  if (const auto welcome = RoundTrip(payload, DecodeWelcome, EncodeWelcome)) {
    CopyBy(welcome->rules, input);
  }
}

std::vector<Bytes> ValidFrames() {
  const Rules rules = {
      .calls = {{GPUKIT_CALL_ESCAPE, GPUKIT_CALL_REPEATS, 1, kNone, 32, 0, 2},
                {GPUKIT_CALL_CLASS, 0, 0, 0, 24, 2, 2},
                {GPUKIT_CALL_CONTROL, GPUKIT_CALL_SIZED, 0, 0, 0, 0, 0},
                {GPUKIT_CALL_UVM, 0, 2, kNone, 24, 2, 2}},
      .fields = {{GPUKIT_FIELD_CLASS_PARAMS, 1, 8, 8, 1, 0, kNone, 0, 0, kNone, 0, 0, 0},
                 {GPUKIT_FIELD_CONTROL_PARAMS, 0, 8, 16, 1, 0, kNone, 0, 0, 24, 0, 0, 4},
                 {GPUKIT_FIELD_POINTER, 1, 8, 0, 1, 0, kNone, 0, 24, kNone, 2, 2, kNone},
                 {GPUKIT_FIELD_DESCRIPTOR, 0, 4, 8, 3, 4, 20, 0, 0, kNone, 0, 0, kNone}}};
  Require(rules.Valid());
  const Tenant busy = {.name = "t",
                       .gpus = {"pci"},
                       .problem = "p",
                       .memory_by_gpu = {{"pci", 5}},
                       .jobs = {{1, "python", 2, 3, "user", true, {{3, 4, "python", "pci", 5}}}}};
  Bytes bytes(13);
  const BufferViews buffers = {{0, 0, bytes}, {0, 8, bytes}, {1, 0, {}}};
  return {EncodeWelcome(1, {.rules = rules}),
          EncodeWelcome(1, {.tenant = "t", .gpus = {{1, 2, "pci", "uuid", "name"}}}),
          EncodeHello(1, {{"0", "1"}, 1 << 20}),
          EncodeIoctl(1, {1, 2, 3, buffers}),
          EncodePinned(1, {5, {{0, 4096}, {8192, 4096, 1}}, {1, 2, 3, buffers}}),
          EncodeReply(1, {-22, buffers}),
          EncodeReport({std::vector<Tenant>(2, {"t", {"pci"}})}),
          EncodeReport({{busy}, BrokerState{1, true}})};
}

void Fuzz(std::span<const uint8_t> input) {
  if (input.empty()) return;
  DecodeAll({input.begin(), input.end()}, input);

  // Noise is rarely a frame, so the input is also a few edits of a valid one: place and byte.
  static const auto& valid = *new std::vector<Bytes>(ValidFrames());
  Bytes frame = valid[input[0] % valid.size()];
  const std::span<uint8_t> payload = PayloadOf(frame);
  const size_t end = std::min(input.size(), 1 + size_t{3} * (input[0] / 32));
  for (size_t i = 1; i + 2 < end; i += 3) {
    payload[(input[i] + size_t{input[i + 1]} * 256) % payload.size()] = input[i + 2];
  }
  DecodeAll({payload.begin(), payload.end()}, input.subspan(std::min(end, input.size() - 1)));
}

}  // namespace
}  // namespace gpukit::broker

extern "C" int LLVMFuzzerTestOneInput(const uint8_t* data, size_t size) {
  gpukit::broker::Fuzz({data, size});
  return 0;
}
