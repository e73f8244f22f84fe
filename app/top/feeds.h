// What fills the feed state. Each runs until the feed state stops, on a thread of its own.

#ifndef GPUKIT_APP_TOP_FEEDS_H_
#define GPUKIT_APP_TOP_FEEDS_H_

#include <cstddef>
#include <span>
#include <string>

#include "app/top/feed_state.h"
#include "platform/http_client/http_client.h"
#include "sampler/source.h"

namespace gpukit::top {

// This machine. An error stops the feed state.
void FeedFromSource(SnapshotSource& source, FeedState& feeds);

struct Host {
  std::string address;  // For people.
  Url url;              // Of /snapshot.
  HttpCredentials credentials;
};

// Another machine's `gpukit serve`. An error marks it as down, until it answers again.
void FeedFromHost(const Host& host, std::span<const std::string> gpus, size_t place,
                  FeedState& feeds);

}  // namespace gpukit::top

#endif  // GPUKIT_APP_TOP_FEEDS_H_
