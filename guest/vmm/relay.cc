#include "guest/vmm/relay.h"

#include <array>
#include <cerrno>
#include <chrono>
#include <optional>
#include <thread>

#include "absl/strings/str_cat.h"
#include "broker/wire/messages.h"
#include "broker/wire/stream.h"
#include "platform/console.h"
#include "platform/unix_socket/unix_socket.h"

namespace gpukit::vmm {
namespace {

constexpr std::chrono::milliseconds kRetryTime{200};
constexpr std::chrono::seconds kLaterRetryTime{1};  // A guest that is back first waits three.
constexpr int kQuietTries = 10;                     // The broker may be starting.

// A hole would end the VM when the guest touches it, so plain memory takes the pages' place.
void Revoke(const Placer& placer, uint64_t address, uint64_t length) {
  if (const int error = placer.Map(address, length); error != 0 && error != ESRCH) {
    Log("cannot take the GPU's pages from the guest: " + ErrorText(error));
    placer.Stop();
  }
}

int Place(const GuestMemory& memory, const Placer& placer, broker::Frame& frame) {
  const std::optional<gpukit_place> place = broker::Decode<gpukit_place>(frame.payload);
  const uint64_t size = memory.attach.window_bytes;
  if (frame.header.type != GPUKIT_PLACE || !place || place->window_offset < GPUKIT_PAGE_SIZE ||
      place->window_offset > size || place->length == 0 ||
      place->length > size - place->window_offset ||
      (place->window_offset | place->length) % GPUKIT_PAGE_SIZE != 0) {
    return EINVAL;
  }
  const uint64_t address = memory.window_address + place->window_offset;
  const bool revokes = frame.descriptors.empty();
  const int error =
      revokes ? 0 : placer.Map(address, place->length, frame.descriptors[0].get(), place->offset);
  if (revokes || error != 0) Revoke(placer, address, place->length);
  return error;
}

// Fails if the broker did not take the window. Otherwise it returns when the broker has gone.
absl::Status Serve(const std::string& path, const GuestMemory& memory, const Placer& placer) {
  const absl::StatusOr<Descriptor> socket = ConnectUnix(path, std::nullopt);
  if (!socket.ok()) return socket.status();
  SendAll(socket->get(), broker::Encode(GPUKIT_ATTACH, 0, memory.attach),
          std::array{memory.ram.get()});
  absl::StatusOr<broker::Frame> frame = broker::ReceiveAnswer(socket->get(), std::nullopt);
  if (!frame.ok()) return frame.status();
  while ((frame = broker::ReceiveAnswer(socket->get(), std::nullopt)).ok()) {
    const int error = Place(memory, placer, *frame);
    frame->descriptors.clear();
    SendAll(socket->get(), broker::EncodeReply(0, {-error}));
  }
  Revoke(placer, memory.window_address + GPUKIT_PAGE_SIZE,
         memory.attach.window_bytes - GPUKIT_PAGE_SIZE);
  return absl::OkStatus();
}

}  // namespace

void RelayPlacements(const std::string& broker, const GuestMemory& memory, const Placer& placer) {
  for (int failures = 0;; std::this_thread::sleep_for(kRetryTime)) {
    const absl::Status status = Serve(broker, memory, placer);
    if (status.ok()) {
      failures = 0;
    } else if (failures == kQuietTries) {
      std::this_thread::sleep_for(kLaterRetryTime);
    } else if (++failures == kQuietTries) {
      Log(absl::StrCat("the guest gets no GPU memory until the broker at ", broker,
                       " is reached: ", status.message()));
    }
  }
}

}  // namespace gpukit::vmm
