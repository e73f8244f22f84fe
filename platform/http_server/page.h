// Text that many replies share, so that it is held and compressed once.

#ifndef GPUKIT_PLATFORM_HTTP_SERVER_PAGE_H_
#define GPUKIT_PLATFORM_HTTP_SERVER_PAGE_H_

#include <cstddef>
#include <cstdint>
#include <deque>
#include <functional>
#include <memory>
#include <optional>
#include <string>
#include <string_view>

#include "platform/mutex.h"

namespace gpukit {

// Thread-safe.
class Page {
 public:
  // A reply's body: so many bytes from Read, and then bytes of its own.
  struct Layout {
    size_t shared_bytes = 0;
    std::string own;
  };

  explicit Page(std::string text);
  ~Page();

  // Of the page followed by `tail`; with `gzip`, as one gzip stream. Unset once it is dropped.
  std::optional<Layout> Lay(bool gzip, std::string_view tail);

  // A small piece of the shared bytes, from `offset` on. Empty once it is dropped.
  std::string Read(bool gzip, size_t offset) const;

  // Frees the text, which cuts off the replies that are still sending it.
  void Drop();

  size_t size() const { return size_; }

 private:
  class Gzip;

  const size_t size_;
  mutable Mutex mutex_;
  std::optional<std::string> text_ GUARDED_BY(mutex_);
  // The start of the stream, and the compressor as that has left it. Made on first use.
  std::string compressed_ GUARDED_BY(mutex_);
  std::unique_ptr<Gzip> gzip_ GUARDED_BY(mutex_);
};

// The editions of one page. Slow readers may finish old ones while those take up to 32 MiB, and
// always the one before the latest. Thread-safe.
class Editions {
 public:
  // The latest, which `render` writes first if `number` is higher than any before.
  std::shared_ptr<Page> Latest(uint64_t number, const std::function<std::string()>& render);

 private:
  Mutex mutex_;
  uint64_t number_ GUARDED_BY(mutex_) = 0;
  std::shared_ptr<Page> latest_ GUARDED_BY(mutex_);
  std::deque<std::weak_ptr<Page>> earlier_ GUARDED_BY(mutex_);  // The newest first.
};

}  // namespace gpukit

#endif  // GPUKIT_PLATFORM_HTTP_SERVER_PAGE_H_
