// What one UVM file holds in the driver, and the quota that this keeps.

#ifndef GPUKIT_BROKER_ENGINE_UVM_SPACE_H_
#define GPUKIT_BROKER_ENGINE_UVM_SPACE_H_

#include <cstdint>
#include <map>
#include <memory>
#include <set>
#include <utility>
#include <vector>

#include "broker/engine/account.h"
#include "broker/engine/stand_in.h"
#include "hal/rm/abi/params.h"
#include "platform/mutex.h"

namespace gpukit::broker {

struct UvmRange {
  enum class Kind : uint8_t { kExternal, kPool, kManaged };

  // Part of an external range on one GPU. UVM keeps a duplicate of the memory for it.
  struct Piece {
    uint64_t end = 0;
    Charge memory;
    Charge slot;
  };

  // Forgets what `gpu` had between those addresses.
  void Cut(const Uuid& gpu, uint64_t from, uint64_t to);

  Kind kind = Kind::kExternal;
  uint64_t length = 0;
  Charge slot;
  Charge memory;                                      // Of a pool or a stand-in.
  std::unique_ptr<StandIn> stand_in;                  // Only for a VM.
  std::map<std::pair<Uuid, uint64_t>, Piece> pieces;  // By GPU and start.
};

struct UvmSpace {
  struct Channel {
    Uuid gpu;
    std::vector<Charge> charges;
  };

  // The range that holds all of those addresses, or null.
  UvmRange* Find(uint64_t base, uint64_t length);

  // Held across the calls that change any of this, so that it changes in the driver's order. UVM
  // takes a lock of the whole file for them too.
  Mutex mutex;

  bool handed_out = false;  // Closing it then does not end it.
  std::set<Uuid> gpus;
  std::set<Uuid> address_spaces;
  std::unique_ptr<rm::RmClient> stand_ins;  // Their client.
  std::map<uint64_t, UvmRange> ranges;      // By base. Managed ones only if they are stand-ins.
  std::multimap<std::pair<uint32_t, uint32_t>, Channel> channels;  // By the guest's two handles.
  std::map<uint64_t, Charge> range_groups;
};

}  // namespace gpukit::broker

#endif  // GPUKIT_BROKER_ENGINE_UVM_SPACE_H_
