// The sandbox's connection to its broker, which is made anew after a restart, and the memory that
// the preloaded library shares with both.

#ifndef GPUKIT_GUEST_SANDBOX_BROKER_LINK_H_
#define GPUKIT_GUEST_SANDBOX_BROKER_LINK_H_

#include <cstdint>
#include <functional>
#include <memory>
#include <string>
#include <vector>

#include "broker/client/client.h"
#include "guest/sandbox/open_file.h"
#include "guest/sandbox/preload/interface.h"
#include "platform/file.h"
#include "platform/mutex.h"

namespace gpukit::sandbox {

// A path on which a call of the program's has failed.
struct Miss {
  std::string path;
  bool for_writing = false;
};

// Thread-safe.
class BrokerLink {
 public:
  struct Events {
    std::function<void(const broker::Device&)> connected;
    std::function<void()> lost;
    std::function<void(const std::string& why)> evicted;
  };

  // `closes` is readable while a file waits to be closed, and outlives this.
  BrokerLink(std::shared_ptr<broker::Device> device, const Descriptor& closes, Events events);
  BrokerLink(const BrokerLink&) = delete;
  BrokerLink& operator=(const BrokerLink&) = delete;
  ~BrokerLink();

  // For a new file. Null while there is no broker.
  std::shared_ptr<broker::Device> Connect();

  // Connects again if need be, so that the broker lists the job and can evict it. False if that is
  // to be tried again later.
  bool Rejoin();

  // Deals with the connection's end, if it has come.
  void Check();

  const Descriptor& shared_memory() const { return memory_; }

  // Whether the library may call on the file whose stand-in has that inode.
  void Publish(uint64_t inode, const OpenFile& file);
  void Withdraw(uint64_t inode);

  // The latest first.
  std::vector<Miss> Misses() const;

 private:
  void CheckLocked() REQUIRES(mutex_);
  absl::Status RejoinLocked() REQUIRES(mutex_);
  void ServeSlotsLocked() REQUIRES(mutex_);

  const Descriptor& closes_;
  const Events events_;
  const Descriptor memory_;
  Shared* shared_ = nullptr;  // Any process of the guest's can write it.

  Mutex mutex_;
  std::shared_ptr<broker::Device> device_ GUARDED_BY(mutex_);
  enum class State : uint8_t {
    kFresh,
    kServing,
    kLost,
    kEvicted
  } state_ GUARDED_BY(mutex_) = State::kFresh;
  std::string last_failure_ GUARDED_BY(mutex_);
};

}  // namespace gpukit::sandbox

#endif  // GPUKIT_GUEST_SANDBOX_BROKER_LINK_H_
