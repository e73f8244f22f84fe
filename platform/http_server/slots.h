#ifndef GPUKIT_PLATFORM_HTTP_SERVER_SLOTS_H_
#define GPUKIT_PLATFORM_HTTP_SERVER_SLOTS_H_

#include <chrono>
#include <condition_variable>
#include <cstddef>
#include <cstdint>
#include <functional>
#include <list>
#include <mutex>
#include <thread>

#include "platform/http_server/socket.h"

namespace gpukit::net {

// A fixed number of connections, each with a thread. When all are taken, the one that has kept us
// waiting longest makes room, so that no number of slow clients locks a quick one out.
class Slots {
 public:
  using Clock = std::chrono::steady_clock;

  // A connection, for its own thread to use.
  class Slot {
   public:
    Slot(Slots& slots, Socket socket) : slots_(slots), socket_(socket) {}

    Socket socket() const { return socket_; }

    // Waits for the client. False if `deadline` has passed or the connection was put out.
    bool Await(Direction direction, Clock::time_point deadline);

    // Runs `work`, during which the connection is not put out.
    void Answer(const std::function<void()>& work);

   private:
    friend class Slots;
    enum class State : uint8_t { kRunning, kReading, kWriting, kAnswering, kDone };

    bool Enter(State state);

    Slots& slots_;
    const Socket socket_;
    std::thread thread_;
    // Guarded by the mutex of `slots_`.
    State state_ = State::kRunning;
    Clock::time_point since_ = Clock::now();  // Of the connection, or of its last answer.
    bool put_out_ = false;
  };

  // `serve` runs on a connection's thread. `put_out` is told of a connection just before it must
  // make room, and must not wait.
  Slots(size_t capacity, std::function<void(Slot&)> serve,
        std::function<void(Socket, bool awaits_request)> put_out);
  // Ends all connections, and waits for their threads.
  ~Slots();

  // Takes over `socket`, or returns false if every slot is busy with an answer. For one thread.
  bool Admit(Socket socket);

  // Releases the threads of connections that have ended. For the same thread.
  void Reap();

 private:
  void ReapLocked();

  const size_t capacity_;
  const std::function<void(Slot&)> serve_;
  const std::function<void(Socket, bool)> put_out_;
  std::mutex mutex_;
  std::condition_variable changed_;
  std::list<Slot> slots_;
};

}  // namespace gpukit::net

#endif  // GPUKIT_PLATFORM_HTTP_SERVER_SLOTS_H_
