#ifndef GPUKIT_APP_TOP_SCREEN_H_
#define GPUKIT_APP_TOP_SCREEN_H_

#include <string>

#include "app/top/feed_state.h"
#include "exporters/top/canvas.h"

namespace gpukit::top {

// Takes over the terminal and shows the feed state. Gives the terminal back, and stops the feed
// state, when the user, a feed or a signal asks for that, or the terminal hangs up. The
// processes that the user may signal are those of ROOT/proc.
void RunScreen(FeedState& feeds, Theme theme, const std::string& root);

}  // namespace gpukit::top

#endif  // GPUKIT_APP_TOP_SCREEN_H_
