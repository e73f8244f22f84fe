#ifndef GPUKIT_APP_SERVE_ROUTES_H_
#define GPUKIT_APP_SERVE_ROUTES_H_

#include <cstdint>
#include <functional>
#include <string>
#include <string_view>

#include "platform/clock.h"
#include "platform/http_server/http_server.h"
#include "platform/mutex.h"
#include "sampler/snapshot_cache.h"

namespace gpukit {

// What `gpukit serve` answers. Thread-safe.
class Routes {
 public:
  struct Options {
    bool processes = false;      // Adds series for each process to /metrics.
    bool dcgm = false;           // Adds dcgm-exporter's series to /metrics.
    bool command_lines = false;  // Adds command lines to /snapshot.
  };

  Routes(SnapshotCache& cache, const HttpServer& server, Options options)
      : cache_(cache), server_(server), options_(options) {}

  HttpReply Answer(std::string_view path);

 private:
  // A sample is written out once in each format, however many ask for it.
  class Rendered {
   public:
    std::string Of(uint64_t sample_number, const std::function<std::string()>& render,
                   std::string_view tail = "");

   private:
    Mutex mutex_;
    uint64_t sample_number_ GUARDED_BY(mutex_) = 0;
    std::string text_ GUARDED_BY(mutex_);
  };

  std::string Metrics(const SnapshotCache::Sample& sample);
  std::string Json(const SnapshotCache::Sample& sample);

  SnapshotCache& cache_;
  const HttpServer& server_;
  const Options options_;
  const int64_t start_unix_ms_ = UnixMillis();
  Rendered metrics_;
  Rendered json_;
};

}  // namespace gpukit

#endif  // GPUKIT_APP_SERVE_ROUTES_H_
