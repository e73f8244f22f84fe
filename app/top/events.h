#ifndef GPUKIT_APP_TOP_EVENTS_H_
#define GPUKIT_APP_TOP_EVENTS_H_

#include <span>
#include <string>
#include <vector>

#include "absl/status/statusor.h"
#include "app/top/feed_state.h"
#include "exporters/recording/reader.h"
#include "policy/cost.h"

namespace gpukit::top {

// The events that `gpukit report` lists, by time. Reads the whole recording, and shows how far it
// is. Cancelled if the user seeks or quits meanwhile.
absl::StatusOr<std::vector<Event>> FindEvents(recording::Reader& reader,
                                              std::span<const std::string> gpus, FeedState& feeds);

}  // namespace gpukit::top

#endif  // GPUKIT_APP_TOP_EVENTS_H_
