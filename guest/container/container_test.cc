#include <filesystem>
#include <fstream>
#include <string>
#include <vector>

#include "gtest/gtest.h"
#include "guest/container/command_line.h"
#include "guest/container/driver_files.h"
#include "guest/container/pod.h"
#include "guest/container/spec.h"

namespace gpukit::container {
namespace {

using Words = std::vector<std::string>;
using Paths = std::map<std::string, std::string>;

TEST(CommandLineTest, TheIdIsFoundAmongFlagsAndTheCommandIsLeftAlone) {
  const auto call =
      ParseRuntimeCall({"--root", "exec", "--broker=b", "--sim", "--debug", "exec", "-t", "--user",
                        "web", "-e", "A=-b", "db", "sh", "--root", "x"});
  ASSERT_TRUE(call.ok());
  EXPECT_EQ(call->id, "db");
  EXPECT_EQ(call->own.size(), 2);
  EXPECT_EQ(call->Words(), (Words{"--root=exec", "--debug", "exec", "-t", "--user=web", "-e",
                                  "A=-b", "db", "sh", "--root", "x"}));
}

TEST(CommandLineTest, WhatMightStartAnUnboundProcessIsRefused) {
  for (const Words& words : {Words{"restore", "a"},
                             {"--new", "value", "exec", "a"},
                             {"exec", ".."},
                             {"create", "a", "--bundle", "b"},
                             {"run"}}) {
    EXPECT_FALSE(ParseRuntimeCall(words).ok()) << words[0];
  }
}

TEST(SpecTest, VariablesAreAddedOnceAndTheRestIsKept) {
  const auto once =
      BindProcess(R"({"env": ["LD_PRELOAD=a.so", "PATH=/bin"], "hard": 18446744073709551615})");
  EXPECT_EQ(*once,
            R"({"env":["LD_PRELOAD=a.so:/usr/local/nvidia/lib64/gpukit-preload.so",)"
            R"("LD_LIBRARY_PATH=/usr/local/nvidia/lib64","PATH=/bin:/usr/local/nvidia/bin"],)"
            R"("hard":18446744073709551615})");
  EXPECT_EQ(*BindProcess(*once), *once);
}

TEST(PodTest, LongNamesStayApart) {
  EXPECT_EQ(PodTenant("team", "train-0"), "pod_team_train-0");
  const std::string stem(200, 'x');
  EXPECT_EQ(PodTenant("team", stem + "0").size(), 63);
  EXPECT_NE(PodTenant("team", stem + "0"), PodTenant("team", stem + "1"));
}

TEST(DriverFilesTest, ACdiFileIsFollowedUnlessItIsStale) {
  const std::string root = std::filesystem::canonical(testing::TempDir());
  for (const char* folder : {"/lib", "/lib32"}) std::filesystem::create_directories(root + folder);
  for (const char* name :
       {"libcuda.so.2.0", "libnvidia-ml.so.2.0", "libnvidia-egl.so.1", "nvidia-smi"}) {
    std::ofstream(root + "/lib/" + name) << "\177ELF\2";
  }
  std::ofstream(root + "/lib32/libcuda.so.2.0") << "\177ELF\1";
  std::filesystem::create_symlink("libcuda.so.2.0", root + "/lib/libcuda.so.1");
  std::ofstream(root + "/stale") << "- hostPath: " << root << "/lib/libcuda.so.1.0\n";
  std::ofstream(root + "/cdi") << "- hostPath: /dev/null\r\n- hostPath: '" << root
                               << "/lib32/libcuda.so.2.0'\r\n"
                               << "- hostPath: " << root << "/lib/libcuda.so.2.0 # CUDA\r\n"
                               << R"({"hostPath":")" << root << R"(/lib/libnvidia-egl.so.1"})";

  const DriverFiles listed =
      FindDriverFiles({{root + "/stale", root + "/cdi"}, {root + "/lib"}}, "2.0");
  EXPECT_EQ(listed.files, (Paths{{"lib64/libcuda.so.2.0", root + "/lib/libcuda.so.2.0"},
                                 {"lib64/libnvidia-egl.so.1", root + "/lib/libnvidia-egl.so.1"}}));
  EXPECT_EQ(listed.links, (Paths{{"lib64/libcuda.so.1", "libcuda.so.2.0"}}));
  EXPECT_EQ(FindDriverFiles({{root + "/stale"}, {root + "/lib32", root + "/lib"}}, "2.0").files,
            (Paths{{"bin/nvidia-smi", root + "/lib/nvidia-smi"},
                   {"lib64/libcuda.so.2.0", root + "/lib/libcuda.so.2.0"},
                   {"lib64/libnvidia-ml.so.2.0", root + "/lib/libnvidia-ml.so.2.0"}}));
}

}  // namespace
}  // namespace gpukit::container
