#ifndef GPUKIT_APP_SERVE_ROUTES_H_
#define GPUKIT_APP_SERVE_ROUTES_H_

#include <cstdint>
#include <string_view>

#include "platform/clock.h"
#include "platform/http_server/http_server.h"
#include "platform/http_server/page.h"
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
  HttpReply Metrics(const SnapshotCache::Sample& sample);
  HttpReply Json(const SnapshotCache::Sample& sample);

  SnapshotCache& cache_;
  const HttpServer& server_;
  const Options options_;
  const int64_t start_unix_ms_ = UnixMillis();
  // A sample is written out once in each format, however many ask for it.
  Editions metrics_;
  Editions json_;
};

}  // namespace gpukit

#endif  // GPUKIT_APP_SERVE_ROUTES_H_
