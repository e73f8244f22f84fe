// What a full-screen program needs from the terminal, and FTXUI does not give.

#ifndef GPUKIT_PLATFORM_TERMINAL_TERMINAL_H_
#define GPUKIT_PLATFORM_TERMINAL_TERMINAL_H_

namespace gpukit {

// Whether standard input and output are a terminal that can move its cursor. Turns false when
// the terminal hangs up.
bool HasTerminal();

// Whether the terminal can be expected to show box and block characters.
bool TerminalShowsUnicode();

// While one lives, a crash or a fatal signal first puts the terminal back as it was when this was
// made. Only one may live at a time.
class TerminalRescue {
 public:
  TerminalRescue();
  TerminalRescue(const TerminalRescue&) = delete;
  TerminalRescue& operator=(const TerminalRescue&) = delete;
  ~TerminalRescue();
};

}  // namespace gpukit

#endif  // GPUKIT_PLATFORM_TERMINAL_TERMINAL_H_
