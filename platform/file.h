// Reading small files and folders, on POSIX systems.

#ifndef GPUKIT_PLATFORM_FILE_H_
#define GPUKIT_PLATFORM_FILE_H_

#include <cstddef>
#include <cstdint>
#include <functional>
#include <string>
#include <string_view>
#include <utility>
#include <vector>

namespace gpukit {

// Owns a file descriptor, or the errno of the call that failed to give one.
class Descriptor {
 public:
  // Takes the result of a call like open, straight after it.
  explicit Descriptor(int result);
  Descriptor(Descriptor&& other) noexcept
      : fd_(std::exchange(other.fd_, -1)), error_(other.error_) {}
  Descriptor& operator=(Descriptor&& other) noexcept;
  ~Descriptor();

  int get() const { return fd_; }
  int error() const { return error_; }

  // Gives up the descriptor, which the caller must then close.
  int Release() { return std::exchange(fd_, -1); }

 private:
  int fd_;
  int error_;
};

// How often this thread has got no descriptor because none was left.
uint64_t DescriptorShortages();

struct FileText {
  std::string text;
  int error = 0;  // An errno. With EFBIG, `text` is the start of the file.
};

// An open folder. If it could not be opened, it behaves like an empty one. No call blocks on a
// pipe. Names may hold slashes. Thread-safe, apart from List.
class Directory {
 public:
  static constexpr size_t kDefaultLimit = size_t{64} << 10;

  // Hears of each path that is asked for, from the folder that was opened with it.
  using Observer = std::function<void(const std::string& path)>;

  struct Entry {
    std::string name;
    uint64_t inode = 0;

    auto operator<=>(const Entry&) const = default;
  };

  // `observer` may be null, and otherwise outlives this and all that is opened from it.
  explicit Directory(const std::string& path, const Observer* observer = nullptr);

  int error() const { return fd_.error(); }

  Directory Open(const std::string& name) const;
  Descriptor OpenFile(const std::string& name) const;
  FileText Read(const std::string& name, size_t limit = kDefaultLimit) const;
  bool Has(const std::string& name) const;

  // The text of a link, or nothing.
  std::string ReadLink(const std::string& name) const;

  // Shorter names first, so that "card2" precedes "card10".
  std::vector<Entry> List() const;

  int fd() const { return fd_.get(); }

 private:
  Directory(Descriptor fd, const Observer* observer, std::string path)
      : fd_(std::move(fd)), observer_(observer), path_(std::move(path)) {}

  void Notify(const std::string& name) const;

  Descriptor fd_;
  const Observer* observer_;
  std::string path_;  // Ends in a slash unless empty. Only kept for an observer.
};

// A large file that is searched rather than read. Empty if it cannot be had.
class MappedFile {
 public:
  explicit MappedFile(const std::string& path);
  MappedFile(const MappedFile&) = delete;
  MappedFile& operator=(const MappedFile&) = delete;
  ~MappedFile();

  std::string_view text() const { return {static_cast<const char*>(data_), size_}; }

 private:
  void* data_ = nullptr;
  size_t size_ = 0;
};

// "Permission denied".
std::string ErrorText(int error);

}  // namespace gpukit

#endif  // GPUKIT_PLATFORM_FILE_H_
