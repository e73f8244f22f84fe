// One call on its way to the driver and back: copied, checked against the ABI table, and translated
// field by field as their roles say. What the roles cannot say is in the rules.

#ifndef GPUKIT_BROKER_ENGINE_EXCHANGE_H_
#define GPUKIT_BROKER_ENGINE_EXCHANGE_H_

#include <cstddef>
#include <cstdint>
#include <memory>
#include <optional>
#include <span>
#include <string_view>
#include <vector>

#include "broker/engine/engine.h"
#include "broker/engine/guest.h"
#include "hal/rm/abi/abi.h"
#include "hal/rm/abi/params.h"
#include "hal/rm/abi/walk.h"

namespace gpukit::broker {

using rm::Denial;
using rm::Verdict;

class Exchange {
 public:
  // The ioctl's argument, and the parameters of the class or control that it selects.
  enum class Part : uint8_t { kArgument, kParams };

  // An object that a field of the call names. It is pinned until the call ends.
  struct Named {
    Object* object = nullptr;
    const rm::Field* field = nullptr;
    bool in_argument = false;
    uint32_t index = 0;
  };

  Exchange(Guest& guest, const Request& request);
  Exchange(const Exchange&) = delete;
  Exchange& operator=(const Exchange&) = delete;
  ~Exchange();

  // The steps, in order. A rule runs after Translate, and is what calls Forward.
  Verdict Load();
  Verdict Translate();  // If the walk has passed its Check.
  void Forward();
  Verdict Audit() const;  // For a field that the table lacks, or a foreign GPU in the reply.
  int Finish(const Verdict& verdict);

  Refusal Describe(const Denial& denial) const;

  Guest& guest() const { return guest_; }
  Mutex& mutex() const ABSL_LOCK_RETURNED(guest_.tenancy.mutex) { return guest_.tenancy.mutex; }
  const Request& request() const { return request_; }
  uint32_t pid() const { return request_.pid; }
  const std::shared_ptr<File>& file() const { return scratch_.files.front(); }
  const rm::Walk& walk() const { return scratch_.walk; }
  const rm::Call& call() const { return *walk().call; }
  const rm::Call* selected() const { return walk().selected; }
  bool succeeded() const { return succeeded_; }

  // What the guest sent.
  Params Sent(Part part) { return ViewOf(part, half_); }

  // What goes to the driver; after Forward or Answer, what goes to the guest.
  Params Working(Part part) { return ViewOf(part, 0); }

  // The same, as bytes. Empty if there is no such buffer.
  std::span<uint8_t> Bytes(Part part);
  std::span<uint8_t> BytesBehind(const rm::Field& pointer_in_params);

  // Of a struct that the rule made itself.
  Params ViewOf(const rm::Layout* layout, uint8_t* bytes) { return {layout, bytes, &broken_}; }

  // Gives the driver another value. The guest gets its own back.
  void Substitute(Part part, std::string_view name, uint64_t value, uint32_t index = 0);

  // Forward, for a new client. Returns the handle that the driver chose.
  uint32_t ForwardForClient();

  // Forward. Returns what the driver left in an address of the argument, which the guest never
  // sees.
  uint64_t ForwardForAddress(std::string_view name);

  // For a call with only an argument: makes it once more with `argument`, which began as a copy of
  // Bytes before Forward. Returns the driver's status.
  uint32_t Repeat(std::span<uint8_t> argument);

  // In place of Forward: the reply is what the guest sent, with success as its status.
  void Answer();

  // The client that the argument names first; null if it is 0 or there is none.
  Client* client() const { return client_; }

  std::span<const Named> named() const { return scratch_.named; }

  // Null if that field names no object.
  Object* ObjectIn(std::string_view name, Part part = Part::kArgument, uint32_t index = 0) const;

  // The file that the call's last descriptor field names.
  std::shared_ptr<File> NamedFile() const;

  // These keep what they return or are given until the call ends.
  enum class Whose : uint8_t { kGuests, kTenants };
  Client* HoldClient(uint64_t handle, Whose whose = Whose::kGuests) REQUIRES(guest_.tenancy.mutex);
  void HoldPinned(Object& object) { scratch_.pinned.push_back(&object); }

  // Whether the caller may use a client as its own: as in the driver, it must be of the caller's
  // user or process, or on the file that the call is made on.
  bool IsCallers(const Client& client) const REQUIRES(guest_.tenancy.mutex);

  // Asks the driver. Empty unless the GPU is the guest's.
  std::optional<uint32_t> GpuOfInstance(uint64_t instance);

 private:
  // A value that is not the same on both sides.
  struct Slot {
    size_t offset = 0;
    const rm::Field* field = nullptr;
    bool substituted = false;
    Client* client = nullptr;
    uint64_t given = 0;  // To the driver.
  };

  // Kept by each thread from call to call, so that a warm call allocates nothing.
  struct Scratch {
    std::vector<uint8_t> arena;
    std::vector<size_t> starts;  // Of each working copy. The guest's is `half_` further on.
    rm::Walk walk;
    std::vector<Slot> slots;
    std::vector<Named> named;
    std::vector<Object*> pinned;
    std::vector<std::shared_ptr<File>> files;
    std::vector<std::shared_ptr<Client>> clients;
  };
  static Scratch& Spare();

  uint8_t* working(size_t offset) { return scratch_.arena.data() + offset; }
  uint8_t* sent(size_t offset) { return working(half_ + offset); }
  std::optional<uint32_t> BufferOf(Part part) const;
  std::span<uint8_t> WorkingBytes(uint32_t buffer);
  Params ViewOf(Part part, size_t shift);

  void CallDriver();
  int Send(std::span<uint8_t> argument) const;
  void TranslateReply();
  Verdict Copy();
  Whose Reaches() const;
  Verdict TranslateIn(const rm::Walk::Slot& found, Slot& slot) REQUIRES(guest_.tenancy.mutex);
  Verdict TranslateClient(Slot& slot, uint64_t handle) REQUIRES(guest_.tenancy.mutex);
  void TranslateObject(const rm::Walk::Slot& found, Slot& slot, uint64_t handle)
      REQUIRES(guest_.tenancy.mutex);
  void TranslateOut(const Slot& slot) REQUIRES(guest_.tenancy.mutex);

  Guest& guest_;
  const Request& request_;
  Scratch scratch_;
  size_t half_ = 0;

  Client* client_ = nullptr;

  int result_ = 0;
  bool succeeded_ = false;
  bool broken_ = false;
  bool foreign_gpu_ = false;
};

}  // namespace gpukit::broker

#endif  // GPUKIT_BROKER_ENGINE_EXCHANGE_H_
