// A table file, and then a walk over each call that it describes.

#include <cstddef>
#include <cstdint>
#include <string_view>
#include <vector>

#include "hal/rm/abi/abi.h"
#include "hal/rm/abi/params.h"
#include "hal/rm/abi/unpack.h"
#include "hal/rm/abi/walk.h"
#include "hal/rm/constants/constants.h"

namespace rm = gpukit::rm;

extern "C" int LLVMFuzzerTestOneInput(const uint8_t* data, size_t size) {
  const auto tables = rm::Tables::Parse({reinterpret_cast<const char*>(data), size});
  if (!tables.ok()) return 0;
  for (const rm::Tables::Release& release : (*tables)->releases()) {
    const auto abi = (*tables)->Unpack(release);
    if (!abi.ok()) break;
    for (const rm::Call& call : (*abi)->calls()) {
      if (call.params == nullptr) continue;
      std::vector<uint8_t> bytes(call.params->size, 1);
      const rm::Params params(call.params, bytes.data());
      for (const rm::Field& field : call.params->data) params.Get64(field.name, field.count - 1);
      const bool uvm = call.kind == rm::CallKind::kUvm;
      rm::Walk walk = {.buffers = {{0, 0, bytes}}};
      walk.Run(**abi, uvm, uvm ? call.number : rm::EscapeRequest(call.number, call.params->size));
    }
  }
  return 0;
}
