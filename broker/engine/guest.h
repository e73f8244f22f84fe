// All that one session holds: its files, its clients and their trees of objects.
//
// Guest::mutex guards everything here that is not const. Destroying a File or a Client calls the
// driver, so the last reference to one is never dropped under that lock. Calls in flight hold such
// references, and pin the objects that they name: no number that one of them is about to give to
// the driver can come to mean something else.

#ifndef GPUKIT_BROKER_ENGINE_GUEST_H_
#define GPUKIT_BROKER_ENGINE_GUEST_H_

#include <cstdint>
#include <functional>
#include <map>
#include <memory>
#include <mutex>
#include <optional>
#include <utility>
#include <vector>

#include "absl/container/flat_hash_map.h"
#include "absl/container/flat_hash_set.h"
#include "broker/engine/account.h"
#include "broker/engine/engine.h"
#include "broker/engine/host.h"
#include "broker/engine/uvm_space.h"
#include "hal/rm/node.h"

namespace gpukit::broker {

// Takes the place of a handle that the guest does not own. It never names anything.
inline constexpr uint32_t kNoSuchHandle = 0x6bffffff;

// Not a handle: NV_MEMORY_VIRTUAL_SYSMEM_DYNAMIC_HVASPACE and the like.
inline constexpr uint32_t kSentinelHandle = 0xffffffff;

struct File {
  // A file that leaves the broker does so for one purpose.
  enum class Use : uint8_t { kNone, kMapping, kEvents };

  // What an mmap of it will take.
  struct Armed {
    Charge memory;  // Null for registers.
    Caching caching = Caching::kWriteBack;
    bool blank = false;  // Zeros, in place of the driver's pages.
  };

  File(const Host& its_host, rm::Node its_node, int its_number, Charge its_charge);
  File(const File&) = delete;
  File& operator=(const File&) = delete;
  ~File();

  const Host& host;
  const rm::Node node;
  const int number;  // The driver's.
  const Charge charge;
  const std::unique_ptr<UvmSpace> uvm;  // Null for the other nodes. Has a lock of its own.

  bool closed = false;
  std::shared_ptr<File> control;  // From REGISTER_FD. The driver keeps it open too.
  bool is_control = false;        // Some file has named this one in REGISTER_FD.
  Use use = Use::kNone;
  std::optional<Armed> armed;
  std::multimap<std::pair<uint32_t, int>, Charge> events;  // By the guest's client and file.

  // The charges of clients that the driver would not free. Closing the file does it.
  std::mutex unfreed_mutex;
  std::vector<std::shared_ptr<const void>> unfreed;
};

struct Client;

struct Object {
  enum class State : uint8_t { kPending, kLive, kFreed };

  // The driver knows a CPU mapping by an address, which is a bus address at first.
  struct CpuMapping {
    uint64_t host_address = 0;
    Charge slot;
  };

  struct GpuMapping {
    uint64_t length = 0;
    Charge slot;
  };

  Client* client = nullptr;
  uint32_t guest = 0;
  uint32_t host = 0;
  State state = State::kPending;
  uint32_t pins = 0;

  uint32_t object_class = 0;
  std::optional<uint32_t> gpu;  // GpuInfo::gpu_id.
  Charge slot;
  Charge memory;              // Shared with its duplicates.
  std::vector<Charge> holds;  // Memory that its parameters named, which the driver may keep for it.
  std::multimap<uint64_t, CpuMapping> cpu_mappings;  // By the address that the guest knows.
  std::multimap<std::pair<uint32_t, uint64_t>, GpuMapping> gpu_mappings;  // By hDma and address.

  std::vector<Object*> above;  // Its parent, then what else it cannot outlive.
  absl::flat_hash_set<Object*> below;
};

struct Client {
  Client(std::shared_ptr<File> its_file, uint32_t its_pid, uint32_t guest, uint32_t host,
         Charge slot);
  Client(const Client&) = delete;
  Client& operator=(const Client&) = delete;
  ~Client();

  HostObject InDriver(const Object& object) const {
    return {file->number, root->host, object.host};
  }

  // These return live objects only.
  Object* Find(uint32_t guest) const;
  Object* FindByHost(uint32_t host) const;

  // Names an object that is about to be made, and pins it. With `guest` 0, it chooses the handle as
  // the driver would. Null if the handle is taken.
  Object* Reserve(uint32_t guest);

  // Enters a pending object in the tree. False if one of its `above` was freed in the meantime.
  bool Adopt(Object& object);

  // Takes a pinned object out of the tree, with all below it. Returns, pinned, those of them that
  // were dependants and not children.
  std::vector<Object*> Remove(Object& object);

  // An object that is not live ends with its last pin, and gives back its charges.
  void Unpin(Object& object);

  const std::shared_ptr<File> file;
  const uint32_t pid;
  Object* root = nullptr;  // The client itself. Its handles and class are constant.
  absl::flat_hash_map<uint32_t, Object*> by_guest;
  absl::flat_hash_map<uint32_t, std::unique_ptr<Object>> by_host;

 private:
  void ForgetGuestHandle(const Object& object);

  uint32_t chosen_ = 0;
  uint32_t renamed_ = 0;
};

struct Guest {
  Guest(const Host& its_host, TenantAccount& tenant, std::vector<rm::GpuInfo> its_gpus,
        std::optional<uint64_t> memory_bytes, Reach its_reach)
      : host(its_host),
        gpus(std::move(its_gpus)),
        reach(its_reach),
        account(tenant, memory_bytes) {}

  // As Account::Take, but sweeps before it fails. These three take a lock of their own.
  Charge Take(Resource resource, uint64_t amount = 1, uint32_t pid = 0);

  // Keeps `charges` for as long as `in_use` says so: a mapping cannot be taken back.
  void Watch(std::function<bool()> in_use, std::vector<Charge> charges);
  bool Sweep();

  bool HasGpu(uint64_t gpu_id) const;
  bool HasGpuUuid(const uint8_t* uuid) const;

  // An unused number.
  int NextFile();
  uint32_t NextClient();

  const Host& host;
  const std::vector<rm::GpuInfo> gpus;
  const Reach reach;
  Account account;  // Has a lock of its own.

  std::mutex mutex;
  absl::flat_hash_map<int, std::shared_ptr<File>> files;
  absl::flat_hash_map<uint32_t, std::shared_ptr<Client>> clients;
  absl::flat_hash_map<uint32_t, uint64_t> heap_bytes;  // By GPU, once it was asked for.
  uint64_t cpu_mappings_made = 0;

 private:
  struct Watched {
    std::function<bool()> in_use;
    std::vector<Charge> charges;
  };

  std::mutex watched_mutex_;
  std::vector<Watched> watched_;
  size_t left_by_sweep_ = 0;
  int last_file_ = 0;
  uint32_t last_client_ = 0;
};

}  // namespace gpukit::broker

#endif  // GPUKIT_BROKER_ENGINE_GUEST_H_
