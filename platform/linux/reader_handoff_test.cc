#include "platform/linux/reader_handoff.h"

#include <atomic>
#include <functional>
#include <latch>
#include <list>
#include <mutex>
#include <thread>

#include "gtest/gtest.h"

namespace gpukit {
namespace {

// Answers `requests`, on at most `most` threads. Returns how many it started beside the first.
int Serve(int requests, int most, const std::function<void()>& answer) {
  std::mutex mutex;
  std::list<std::thread> threads;
  std::atomic<int> readers = 0;
  std::atomic<int> borrowed = 0;
  std::function<void()> work;
  ReaderHandoff turns({[&] {
                         const std::lock_guard lock(mutex);
                         if (std::ssize(threads) + 1 == most) return false;
                         threads.emplace_back(work);
                         return true;
                       },
                       [&] { return ++borrowed > 0; }, [&] { --borrowed; }});
  work = [&] {
    while (turns.Take()) {
      do {
        EXPECT_EQ(++readers, 1);
        const bool ended = requests-- == 0;
        --readers;
        if (ended) {
          turns.End();
          break;
        }
        turns.Leave();
        answer();
      } while (turns.Resume());
    }
  };
  work();
  for (std::thread& thread : threads) thread.join();
  EXPECT_EQ(borrowed, 0);
  return static_cast<int>(threads.size());
}

TEST(ReaderHandoff, AnswersThatWaitForEachOtherAllEnd) {
  std::latch all(20);
  EXPECT_GE(Serve(20, 100, [&] { all.arrive_and_wait(); }), 19);
}

TEST(ReaderHandoff, OneThreadAnswersAllIfThereIsNoOther) {
  int answered = 0;
  EXPECT_EQ(Serve(1000, 1, [&] { ++answered; }), 0);
  EXPECT_EQ(answered, 1000);
}

}  // namespace
}  // namespace gpukit
