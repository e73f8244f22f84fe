// What sessions hold: files, clients and their trees of objects.
//
// Tenancy::mutex guards everything here that is not const. Destroying a File or a Client calls the
// driver, so the last reference to one is never dropped under that lock. Calls in flight hold such
// references, and pin the objects that they name: no number that one of them is about to give to
// the driver can come to mean something else.

#ifndef GPUKIT_BROKER_ENGINE_OBJECTS_H_
#define GPUKIT_BROKER_ENGINE_OBJECTS_H_

#include <cstdint>
#include <map>
#include <memory>
#include <optional>
#include <utility>
#include <vector>

#include "absl/container/flat_hash_map.h"
#include "absl/container/flat_hash_set.h"
#include "broker/engine/account.h"
#include "broker/engine/engine.h"
#include "broker/engine/host.h"
#include "broker/engine/readings.h"
#include "broker/engine/uvm_space.h"
#include "hal/rm/node.h"
#include "platform/mutex.h"

namespace gpukit::broker {

// Takes the place of a handle that the guest does not own. It never names anything.
inline constexpr uint32_t kNoSuchHandle = 0x6bffffff;

// Not a handle: NV_MEMORY_VIRTUAL_SYSMEM_DYNAMIC_HVASPACE and the like.
inline constexpr uint32_t kSentinelHandle = 0xffffffff;

// The memory that is attached to fabric memory, by its offset there.
struct Attachments {
  Mutex mutex;  // Held across the calls that change them.
  std::map<uint64_t, std::pair<Charge, Charge>> pieces
      GUARDED_BY(mutex);  // The memory, and a slot.
};

struct PinnedPart {
  uint32_t handle = 0;  // The guest's.
  uint64_t length = 0;
};

// Who may duplicate an object, apart from the user who owns it.
struct Sharing {
  bool other_guests = false;
  bool all_users = false;
  absl::flat_hash_set<uint32_t> users;  // Of the owner's guest.
};

struct ChannelGroup;
struct RunState;

// What an object has in common with its duplicates and exports.
struct Substance {
  uint32_t object_class = 0;
  std::optional<uint32_t> gpu;  // GpuInfo::gpu_id.
  bool mappable = false;
  bool inert = false;           // The driver does not know of it.
  bool is_shared_data = false;  // See Readings.
  Charge memory;
  std::vector<Charge> holds;  // Memory that the driver keeps for it, or may.
  Charge context;             // The buffers of a channel group, which its channels hold too.
  std::shared_ptr<ChannelGroup> group;       // Of a group, and of its channels.
  std::shared_ptr<Attachments> attachments;  // Of fabric memory, whose charge keeps them too.
  std::vector<PinnedPart>
      parts;  // Of pages that the driver holds in several objects; this is the first.
};

struct File {
  // A file serves one of these only. For the first two it leaves the broker, and then closing it
  // would not end what it has exported.
  enum class Use : uint8_t { kNone, kMapping, kEvents, kExport };

  struct Exported {
    Substance substance;
    Charge slot;
  };

  // What an mmap of it will take.
  struct Armed {
    Charge memory;  // Null for registers.
    Caching caching = Caching::kWriteBack;
    std::shared_ptr<Readings> readings;  // In place of the driver's pages.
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

  std::shared_ptr<File> control;  // From REGISTER_FD. The driver keeps it open too.
  bool is_control = false;        // Some file has named this one in REGISTER_FD.
  Use use = Use::kNone;
  std::optional<Armed> armed;
  std::multimap<std::pair<uint32_t, int>, Charge> events;  // By the guest's client and file.

  // Held across the calls that read or change `exports`.
  Mutex exports_mutex;
  std::map<uint32_t, Exported> exports GUARDED_BY(exports_mutex);  // By their place in the file.
  bool shared = false;                                             // By Session::Share.

  // The charges of clients that the driver would not free. Closing the file does it.
  Mutex unfreed_mutex;
  std::vector<std::shared_ptr<const void>> unfreed GUARDED_BY(unfreed_mutex);
};

struct Client;

struct Object {
  enum class State : uint8_t { kPending, kLive, kFreed };

  // The driver knows a CPU mapping by an address, which is a bus address at first.
  struct CpuMapping {
    uint64_t host_address = 0;
    Charge slot;
    std::shared_ptr<Readings> readings;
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

  Substance is;
  Charge slot;
  std::shared_ptr<RunState> run;                     // If it has a group.
  std::unique_ptr<Sharing> sharing;                  // As its parent's, if null.
  std::multimap<uint64_t, CpuMapping> cpu_mappings;  // By the address that the guest knows.
  std::multimap<std::pair<uint32_t, uint64_t>, GpuMapping> gpu_mappings;  // By hDma and address.

  std::vector<Object*> above;  // Its parent, then what else it cannot outlive.
  absl::flat_hash_set<Object*> below;
};

// Null if there is none.
Object* DeviceAbove(const Object& object);
Object* SubdeviceOf(const Object& device);

struct Client : std::enable_shared_from_this<Client> {
  Client(uint64_t its_owner, std::shared_ptr<File> its_file, uint32_t its_pid, uint32_t its_user,
         uint32_t guest, uint32_t host, Charge slot);
  Client(const Client&) = delete;
  Client& operator=(const Client&) = delete;
  ~Client();

  rm::Target InDriver(const Object& object) const {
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

  const uint64_t owner;  // Guest::id.
  const std::shared_ptr<File> file;
  const uint32_t pid;
  const uint32_t user;
  Object* root = nullptr;  // The client itself. Its handles and class are constant.
  absl::flat_hash_map<uint32_t, Object*> by_guest;
  absl::flat_hash_map<uint32_t, std::unique_ptr<Object>> by_host;
  absl::flat_hash_set<Object*> scheduled;  // Its live groups and channels.

 private:
  void ForgetGuestHandle(const Object& object);

  uint32_t chosen_ = 0;
  uint32_t renamed_ = 0;
};

}  // namespace gpukit::broker

#endif  // GPUKIT_BROKER_ENGINE_OBJECTS_H_
