#include "platform/linux/seccomp.h"

#include <sys/syscall.h>
#include <unistd.h>

#include <algorithm>
#include <array>
#include <cerrno>
#include <csignal>
#include <random>
#include <thread>

#include "gtest/gtest.h"

namespace gpukit::seccomp {
namespace {

using Arguments = std::array<uint64_t, 6>;

// These take no arguments, and nothing else in a thread makes them.
constexpr uint32_t kCalls[] = {SYS_getppid, SYS_getpgrp, SYS_getegid};
constexpr uint64_t kWords[] = {0, 1, 3, UINT32_MAX, 1ULL << 32, (1ULL << 32) + 1, UINT64_MAX};

uint32_t Decide(const Policy& policy, uint32_t call, const Arguments& arguments) {
  const auto holds = [&](const Condition& it) {
    return ((arguments[it.argument] & it.mask) == it.value) != it.negated;
  };
  for (const Rule& rule : policy.rules) {
    if (rule.call == call && std::ranges::all_of(rule.when, holds)) return rule.action;
  }
  return policy.otherwise;
}

// The larger policies have jumps of over 255 instructions.
TEST(Seccomp, TheKernelDecidesAsTheRulesSay) {
  std::mt19937 random(1);
  const auto word = [&] { return kWords[random() % std::size(kWords)]; };
  for (int size = 0; size < 200; size += 7) {
    Policy policy;
    for (int i = 0; i < size; ++i) {
      Rule& rule = policy.rules.emplace_back(Rule{kCalls[random() % 2], Fail(i + 1)});
      for (int conditions = i % 50 == 49 ? 0 : 3; conditions > 0; --conditions) {
        const uint64_t mask = word() | 1;
        rule.when.push_back(
            {static_cast<uint32_t>(random() % 6), mask, word() & mask, random() % 4 == 0});
      }
    }
    std::thread([&] {
      ASSERT_EQ(Install(policy), 0);
      for (int i = 0; i < 500; ++i) {
        const uint32_t call = kCalls[random() % 3];
        const Arguments a = {word(), word(), word(), word(), word(), word()};
        const bool done = syscall(call, a[0], a[1], a[2], a[3], a[4], a[5]) >= 0;
        ASSERT_EQ(done ? kAllow : Fail(errno), Decide(policy, call, a)) << size << " rules";
      }
    }).join();
  }
}

TEST(Seccomp, APolicyThatIsTooLongIsRefused) {
  Policy policy;
  policy.rules.assign(20'000, {SYS_getppid, kAllow, {Is(0, 1)}});
  std::thread([&] { EXPECT_EQ(Install(policy), EINVAL); }).join();
}

TEST(SeccompDeathTest, AnX32CallKills) {
  EXPECT_EXIT((Install({}), syscall(0x40000000 + SYS_getppid)), testing::KilledBySignal(SIGSYS),
              "");
}

}  // namespace
}  // namespace gpukit::seccomp
