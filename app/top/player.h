#ifndef GPUKIT_APP_TOP_PLAYER_H_
#define GPUKIT_APP_TOP_PLAYER_H_

#include <cstdint>
#include <memory>
#include <optional>
#include <string>
#include <vector>

#include "absl/status/status.h"
#include "absl/status/statusor.h"
#include "app/reading/reading.h"
#include "app/top/feed_state.h"
#include "exporters/recording/reader.h"
#include "exporters/top/history.h"
#include "exporters/top/scene.h"
#include "policy/cost.h"

namespace gpukit::top {

// Plays a recording onto the feed state, one snapshot an interval, and seeks in it. Keeps only
// offsets, events and the graphs' history, so that memory does not depend on the file.
class Player {
 public:
  // Fails unless `read` names a regular file with a snapshot that has its GPUs. `feeds` outlives
  // it.
  static absl::StatusOr<std::unique_ptr<Player>> Open(ReadOptions read, FeedState& feeds);

  // Returns when the feed state stops. An error stops it.
  void Run();

 private:
  Player(recording::Reader reader, recording::Entry first, std::vector<std::string> gpus,
         FeedState& feeds);

  // These return whether they moved.
  bool Forward();
  bool MoveTo(absl::StatusOr<recording::Entry> entry);
  bool Found(const absl::Status& status);

  void Seek(const Request& request);
  void GoTo(const std::string& typed);
  void GoToEvent(bool forward);
  void Jump(bool forward);
  // Reads the history that leads up to the current snapshot, at least `window` of it.
  void Recall(Window window);
  void Publish();
  uint64_t Size() const { return reader_.Size().value_or(0); }

  recording::Reader reader_;
  recording::Entry current_;
  uint64_t first_end_;
  std::vector<std::string> gpus_;
  FeedState& feeds_;
  std::optional<History> history_;  // Unset after a move that it cannot follow.
  bool recalled_all_ = false;
  std::vector<Event> events_;
  uint64_t events_size_ = 0;  // Of the file when they were found.
  // Set at the end: the size of the file when nothing more was found in it.
  std::optional<uint64_t> exhausted_size_;
};

}  // namespace gpukit::top

#endif  // GPUKIT_APP_TOP_PLAYER_H_
