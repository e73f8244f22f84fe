// What fills the board. Each runs until the board stops, on a thread of its own.

#ifndef GPUKIT_APP_TOP_FEEDS_H_
#define GPUKIT_APP_TOP_FEEDS_H_

#include <cstddef>
#include <span>
#include <string>

#include "app/sampling/source.h"
#include "app/top/board.h"
#include "platform/http_client/http_client.h"

namespace gpukit::top {

// This machine. An error stops the board.
void FeedFromSource(SnapshotSource& source, Board& board);

struct Host {
  std::string address;  // For people.
  Url url;              // Of /snapshot.
};

// Another machine's `gpukit serve`. An error marks it as down, until it answers again.
void FeedFromHost(const Host& host, std::span<const std::string> gpus, size_t place, Board& board);

}  // namespace gpukit::top

#endif  // GPUKIT_APP_TOP_FEEDS_H_
