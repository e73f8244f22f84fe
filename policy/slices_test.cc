#include "policy/slices.h"

#include <random>

#include "gtest/gtest.h"

namespace gpukit {
namespace {

TEST(SlicesTest, ARequestGoesToTheFullestGpuWithRoomAndIsNotSplitToFit) {
  const Slices sizes = {{"a", 24}, {"b", 24}, {"c", 24}};
  const Slices free = {{"a", 24}, {"b", 9}, {"c", 4}};
  EXPECT_EQ(PlaceSlices(sizes, free, {}, 8), (Slices{{"b", 8}}));
  EXPECT_EQ(PlaceSlices(sizes, free, {{"a", 2}}, 8), (Slices{{"a", 8}}));
  EXPECT_EQ(PlaceSlices(sizes, free, {{"c", 2}}, 8), Slices());
  EXPECT_EQ(PlaceSlices(sizes, {{"b", 9}, {"c", 4}}, {}, 10), Slices());
  EXPECT_FALSE(IsPlacement(sizes, {{"b", 5}, {"c", 5}}));
  EXPECT_EQ(PlaceSlices(sizes, sizes, {}, 48), (Slices{{"a", 24}, {"b", 24}}));
  EXPECT_EQ(PlaceSlices(sizes, sizes, {}, 25), Slices());
}

TEST(SlicesTest, EveryPlacementFitsAndIsAccepted) {
  std::mt19937 random(17);
  int placed = 0;
  for (int round = 0; round < 5000; ++round) {
    Slices sizes, free;
    for (const char* gpu : {"a", "b", "c", "d"}) {
      sizes[gpu] = 1 + (random() % 16);
      free[gpu] = random() % (sizes[gpu] + 1);
    }
    const uint32_t count = 1 + (random() % 24);
    const Slices chosen = PlaceSlices(sizes, free, {}, count);
    if (chosen.empty()) continue;
    ++placed;
    EXPECT_TRUE(IsPlacement(sizes, chosen));
    for (const auto& [gpu, part] : chosen) {
      EXPECT_LE(part, free[gpu]);
      EXPECT_EQ(part * chosen.size(), count);
    }
  }
  EXPECT_GT(placed, 1000);
}

TEST(SlicesTest, APodWithoutAShareGetsOneOnlyBesideAPodThatHasOne) {
  using Grants = std::map<std::string, PodGrant>;
  const Slices sizes = {{"a", 20}};
  std::map<std::string, PodHolding> pods = {{"plain", {{{"a", 5}}}}, {"no memory", {{}, 90}}};
  EXPECT_EQ(GrantPods(sizes, pods), (Grants{{"plain", {{"a"}, 5}}}));
  pods["eager"] = {{{"a", 1}}, 700};
  EXPECT_EQ(GrantPods(sizes, pods),
            (Grants{{"plain", {{"a"}, 5, 25}}, {"eager", {{"a"}, 1, 100}}}));
}

}  // namespace
}  // namespace gpukit
