#include "exporters/recording/compression.h"

#include <cstdlib>

#include "zstd.h"

namespace gpukit::recording {
namespace {

constexpr int kWindowLog = 17;
constexpr int kMostWindowLog = 23;

}  // namespace

Compressor::Compressor() : context_(ZSTD_createCCtx(), ZSTD_freeCCtx) {
  if (!context_) std::abort();  // Out of memory.
  ZSTD_CCtx_setParameter(context_.get(), ZSTD_c_windowLog, kWindowLog);
  ZSTD_CCtx_setParameter(context_.get(), ZSTD_c_hashLog, 14);
  ZSTD_CCtx_setParameter(context_.get(), ZSTD_c_chainLog, 14);
}

void Compressor::Restart() { ZSTD_CCtx_reset(context_.get(), ZSTD_reset_session_only); }

std::string Compressor::Compress(std::string_view message) {
  std::string bytes;
  ZSTD_inBuffer in = {message.data(), message.size(), 0};
  ZSTD_outBuffer out = {};
  for (size_t left = 1; left != 0;) {
    bytes.resize(out.pos + ZSTD_compressBound(message.size()));
    out = {bytes.data(), bytes.size(), out.pos};
    left = ZSTD_compressStream2(context_.get(), &out, &in, ZSTD_e_flush);
    if (ZSTD_isError(left)) std::abort();  // Out of memory: any input can be compressed.
  }
  bytes.resize(out.pos);
  return bytes;
}

Decompressor::Decompressor() : context_(ZSTD_createDCtx(), ZSTD_freeDCtx) {
  if (!context_) std::abort();  // Out of memory.
  ZSTD_DCtx_setParameter(context_.get(), ZSTD_d_windowLogMax, kMostWindowLog);
}

void Decompressor::Restart() { ZSTD_DCtx_reset(context_.get(), ZSTD_reset_session_only); }

bool Decompressor::Decompress(std::string_view bytes, size_t most, std::string& message) {
  ZSTD_inBuffer in = {bytes.data(), bytes.size(), 0};
  ZSTD_outBuffer out = {};
  // A full buffer may mean that more is to come.
  while (in.pos < in.size || out.pos == out.size) {
    message.resize(out.pos + out.pos / 2 + 2048);
    out = {message.data(), message.size(), out.pos};
    if (ZSTD_isError(ZSTD_decompressStream(context_.get(), &out, &in)) || out.pos > most) {
      return false;
    }
  }
  message.resize(out.pos);
  return true;
}

}  // namespace gpukit::recording
