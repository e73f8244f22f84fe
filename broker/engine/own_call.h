// A call that the engine makes to the driver of its own accord.

#ifndef GPUKIT_BROKER_ENGINE_OWN_CALL_H_
#define GPUKIT_BROKER_ENGINE_OWN_CALL_H_

#include <cstdint>
#include <vector>

#include "broker/engine/view.h"
#include "hal/rm/abi.h"
#include "hal/rm/constants/constants.h"
#include "hal/rm/driver.h"

namespace gpukit::broker {

// Its parameters start as zeros.
struct OwnCall {
  OwnCall(const rm::Abi& abi, rm::CallKind kind, uint32_t call_number)
      : number(call_number),
        call(abi.Find(kind, number)),
        layout(call == nullptr ? nullptr : call->params),
        bytes(layout == nullptr ? 0 : layout->size),
        view(layout, bytes.data(), broken) {}

  uint32_t size() const { return static_cast<uint32_t>(bytes.size()); }
  uint64_t address() const { return reinterpret_cast<uintptr_t>(bytes.data()); }

  // Returns RM's status.
  uint32_t Send(rm::Driver& driver, int file) {
    const bool uvm = view.Has("rmStatus");
    const char* const status = uvm ? "rmStatus" : view.Has("status") ? "status" : "params.status";
    view.Set(status, rm::NV_OK);
    const uint32_t request = uvm ? number : rm::EscapeRequest(number, size());
    if (broken || driver.Ioctl(file, request, bytes.data()) != 0)
      return rm::NV_ERR_OPERATING_SYSTEM;
    return view.Get32(status);
  }

  const uint32_t number;
  const rm::Call* const call;
  const rm::Layout* const layout;
  std::vector<uint8_t> bytes;
  bool broken = false;
  const View view;
};

}  // namespace gpukit::broker

#endif  // GPUKIT_BROKER_ENGINE_OWN_CALL_H_
