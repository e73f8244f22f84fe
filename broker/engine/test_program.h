// A guest's side of a session: calls built from the ABI table, and a program that makes them.

#ifndef GPUKIT_BROKER_ENGINE_TEST_PROGRAM_H_
#define GPUKIT_BROKER_ENGINE_TEST_PROGRAM_H_

#include <cstddef>
#include <cstdint>
#include <cstdlib>
#include <deque>
#include <functional>
#include <memory>
#include <optional>
#include <string_view>
#include <vector>

#include "broker/engine/engine.h"
#include "hal/rm/abi/abi.h"
#include "hal/rm/abi/params.h"

namespace gpukit::broker {

inline constexpr uint64_t kMiB = 1 << 20;
inline constexpr uint64_t kGiB = 1 << 30;

// What every pointer of a guest holds. To follow it is to crash.
inline constexpr uint64_t kGuestPointer = 0x6e577e576e577e50;

// A guest's pages, on the heap so that a sanitizer sees a use after their end.
class HeapPages : public GuestPages {
 public:
  explicit HeapPages(size_t size)
      : bytes_(static_cast<uint8_t*>(std::aligned_alloc(kPageBytes, size)), size) {}
  HeapPages(const HeapPages&) = delete;
  HeapPages& operator=(const HeapPages&) = delete;
  ~HeapPages() override { std::free(bytes_.data()); }

  std::span<uint8_t> bytes() const { return bytes_; }
  uint64_t size() const override { return bytes_.size(); }
  Part MapPart(size_t /*index*/) const override { return {bytes_}; }

 private:
  const std::span<uint8_t> bytes_;
};

class Message {
 public:
  // `elements` is for a call that repeats.
  explicit Message(const rm::Call& call, size_t elements = 1);
  Message(Message&&) = default;

  static Message Escape(const rm::Abi& abi, uint32_t number, size_t elements = 1);
  static Message Control(const rm::Abi& abi, uint32_t client, uint32_t object, uint32_t control);
  static Message Alloc(const rm::Abi& abi, uint32_t client, uint32_t parent, uint32_t handle,
                       uint32_t object_class, bool long_form = false);

  // Adds a zeroed buffer and makes `pointer` lead to it. Returns its index.
  uint32_t Attach(uint32_t parent, const rm::Field& pointer, const rm::Layout* layout, size_t size);

  // Sets the selector of RM_ALLOC or RM_CONTROL, and attaches the parameters.
  void Select(const rm::Call& selected, uint32_t flat_size = 0);

  rm::Params At(size_t buffer, size_t element = 0);
  rm::Params argument() { return At(0); }
  rm::Params params() { return At(1); }

  // Null if the call has none.
  const rm::Field* status_field() const;

  // Returns the status, or the negative errno.
  int64_t Send(Session& session, int file, uint32_t pid = 1, uint32_t user = 0);

  const rm::Call* call;
  uint32_t request;
  std::vector<Buffer> buffers;
  std::vector<const rm::Layout*> layouts;
  std::shared_ptr<const GuestPages> pages;  // Send gives them up.
  Outcome outcome;

 private:
  std::deque<std::vector<uint8_t>> storage_;
};

enum class Route : uint8_t { kAlloc, kLongAlloc, kHeap, kHeapRange, kAllocMemory };

// A process with one client, and a device and a subdevice on one GPU. Calls return as Send does.
class Program {
 public:
  static constexpr uint32_t kDevice = 0x5c000001;
  static constexpr uint32_t kSubdevice = 0x5c000002;

  // Aborts if a step fails.
  Program(Session& its_session, const rm::Abi& its_abi, const rm::GpuInfo& gpu, uint32_t pid = 1,
          uint32_t user = 0);

  int64_t Send(Message& message) const;
  Message Control(uint32_t object, uint32_t control) const;
  Message Alloc(uint32_t parent, uint32_t handle, uint32_t object_class) const;
  Message Memory(uint32_t handle, uint64_t bytes, bool video, Route route = Route::kAlloc) const;

  int64_t Allocate(uint32_t handle, uint64_t bytes, bool video = true,
                   Route route = Route::kAlloc) const;
  int64_t Make(uint32_t parent, uint32_t handle, uint32_t object_class) const;
  int64_t Duplicate(uint32_t handle, uint32_t source_client, uint32_t source) const;
  int64_t Free(uint32_t handle) const;

  // In bytes.
  std::optional<uint64_t> MemoryInfo(uint32_t index) const;

  Session& session;
  const rm::Abi& abi;
  const uint32_t pid;
  const uint32_t user;
  const int control_file;
  const int gpu_file;
  uint32_t client = 0;
};

// Makes one call that is nearly right, or frees or closes something. `next` returns a number below
// the one it is given.
void CallAtRandom(const Program& program, const std::function<uint32_t(uint32_t)>& next);

}  // namespace gpukit::broker

#endif  // GPUKIT_BROKER_ENGINE_TEST_PROGRAM_H_
