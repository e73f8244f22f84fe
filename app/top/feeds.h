// What fills the feed state. Each runs until the feed state stops, on a thread of its own.

#ifndef GPUKIT_APP_TOP_FEEDS_H_
#define GPUKIT_APP_TOP_FEEDS_H_

#include <cstddef>
#include <span>
#include <string>

#include "app/hosts/host_list.h"
#include "app/top/feed_state.h"
#include "sampler/source.h"

namespace gpukit::top {

// This machine, whose /proc is below `root`. An error stops the feed state.
void FeedFromSource(SnapshotSource& source, const std::string& root, FeedState& feeds);

// Another machine's `gpukit serve`, at `place` among `count`. An error marks it as down, until it
// answers again.
void FeedFromHost(const Host& host, std::span<const std::string> gpus, size_t place, size_t count,
                  FeedState& feeds);

// Not a feed: slows the others down when they take more than one core allows.
void Govern(FeedState& feeds);

}  // namespace gpukit::top

#endif  // GPUKIT_APP_TOP_FEEDS_H_
