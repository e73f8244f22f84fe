// A Zstandard stream that is flushed after each message. Not thread-safe.

#ifndef GPUKIT_EXPORTERS_RECORDING_COMPRESSION_H_
#define GPUKIT_EXPORTERS_RECORDING_COMPRESSION_H_

#include <cstddef>
#include <memory>
#include <string>
#include <string_view>

struct ZSTD_CCtx_s;
struct ZSTD_DCtx_s;

namespace gpukit::recording {

class Compressor {
 public:
  Compressor();

  // Forgets the messages so far.
  void Restart();

  // Bytes from which all of `message` can be had, given those of the messages before.
  std::string Compress(std::string_view message);

 private:
  std::unique_ptr<ZSTD_CCtx_s, size_t (*)(ZSTD_CCtx_s*)> context_;
};

class Decompressor {
 public:
  Decompressor();

  void Restart();

  // Takes any bytes. False if they are unsound or hold more than `most` bytes; Restart after that.
  bool Decompress(std::string_view bytes, size_t most, std::string& message);

 private:
  std::unique_ptr<ZSTD_DCtx_s, size_t (*)(ZSTD_DCtx_s*)> context_;
};

}  // namespace gpukit::recording

#endif  // GPUKIT_EXPORTERS_RECORDING_COMPRESSION_H_
