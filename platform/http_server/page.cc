#include "platform/http_server/page.h"

#include <cstdlib>
#include <utility>

#include "zlib.h"

namespace gpukit {

// With these arguments, zlib fails only for lack of memory.
class Page::Gzip {
 public:
  Gzip() {
    constexpr int kGzipWindow = 16 + MAX_WBITS;
    constexpr int kUsualMemory = 8;
    if (deflateInit2(&stream_, Z_BEST_SPEED, Z_DEFLATED, kGzipWindow, kUsualMemory,
                     Z_DEFAULT_STRATEGY) != Z_OK) {
      std::abort();
    }
  }

  // Goes on from where `other` is.
  explicit Gzip(Gzip* other) {
    if (deflateCopy(&stream_, &other->stream_) != Z_OK) std::abort();
  }

  Gzip(const Gzip&) = delete;
  Gzip& operator=(const Gzip&) = delete;
  ~Gzip() { deflateEnd(&stream_); }

  std::string Compress(std::string_view text, int flush) {
    stream_.next_in = reinterpret_cast<Bytef*>(const_cast<char*>(text.data()));
    stream_.avail_in = static_cast<uInt>(text.size());
    std::string out;
    do {
      char piece[16 << 10];
      stream_.next_out = reinterpret_cast<Bytef*>(piece);
      stream_.avail_out = sizeof(piece);
      deflate(&stream_, flush);
      out.append(piece, sizeof(piece) - stream_.avail_out);
    } while (stream_.avail_out == 0);
    stream_.next_in = stream_.next_out = nullptr;
    return out;
  }

 private:
  z_stream stream_ = {};
};

Page::Page(std::string text) : size_(text.size()), text_(std::move(text)) {}

Page::~Page() = default;

std::optional<Page::Layout> Page::Lay(bool gzip, std::string_view tail) {
  const MutexLock lock(mutex_);
  if (!text_) return std::nullopt;
  if (!gzip) return Layout{size_, std::string(tail)};
  if (!gzip_) {
    gzip_ = std::make_unique<Gzip>();
    compressed_ = gzip_->Compress(*text_, Z_SYNC_FLUSH);
  }
  return Layout{compressed_.size(), Gzip(gzip_.get()).Compress(tail, Z_FINISH)};
}

std::string Page::Read(bool gzip, size_t offset) const {
  constexpr size_t kPiece = 64 << 10;
  const MutexLock lock(mutex_);
  if (!text_) return "";
  return (gzip ? compressed_ : *text_).substr(offset, kPiece);
}

void Page::Drop() {
  const MutexLock lock(mutex_);
  text_.reset();
  std::string().swap(compressed_);
  gzip_.reset();
}

std::shared_ptr<Page> Editions::Latest(uint64_t number,
                                       const std::function<std::string()>& render) {
  constexpr size_t kMostEarlierBytes = size_t{32} << 20;
  const MutexLock lock(mutex_);
  if (latest_ && number <= number_) return latest_;
  earlier_.push_front(std::exchange(latest_, nullptr));
  size_t bytes = 0;
  std::erase_if(earlier_, [&](const std::weak_ptr<Page>& edition) {
    const std::shared_ptr<Page> page = edition.lock();
    if (!page) return true;
    const bool too_much = bytes > 0 && bytes + page->size() > kMostEarlierBytes;
    bytes += page->size();
    if (too_much) page->Drop();
    return too_much;
  });
  number_ = number;
  return latest_ = std::make_shared<Page>(render());
}

}  // namespace gpukit
