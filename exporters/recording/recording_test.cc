#include <cstdint>
#include <cstdio>
#include <string>
#include <vector>

#include "exporters/recording/codec.h"
#include "exporters/recording/frame.h"
#include "exporters/recording/reader.h"
#include "exporters/recording/writer.h"
#include "gtest/gtest.h"
#include "policy/full_snapshot.h"

namespace gpukit::recording {
namespace {

using Times = std::vector<int64_t>;

std::string Frame(int64_t time, const std::string& host = "host") {
  return '\0' + ToBody(Encode({.unix_ms = time, .host = host})) + '\0';
}

std::string Save(const std::string& bytes) {
  const std::string path = testing::TempDir() + "/recording";
  std::remove(path.c_str());
  std::FILE* file = std::fopen(path.c_str(), "wb");
  std::fwrite(bytes.data(), 1, bytes.size(), file);
  std::fclose(file);
  return path;
}

struct Found {
  Times times;
  int warnings = 0;
};

// Also checks that reading backwards finds the same.
Found ReadAll(const std::string& path) {
  Found found;
  auto reader = Reader::Open(path, [&](std::string_view) { ++found.warnings; });
  if (!reader.ok()) return {{-1}};
  for (auto entry = reader->Next(0); entry.ok(); entry = reader->Next(entry->end)) {
    found.times.push_back(entry->snapshot.unix_ms);
  }
  const Found forwards = found;
  Times backwards;
  for (auto entry = reader->Previous(*reader->Size()); entry.ok();
       entry = reader->Previous(entry->begin)) {
    backwards.insert(backwards.begin(), entry->snapshot.unix_ms);
  }
  EXPECT_EQ(backwards, forwards.times);
  EXPECT_EQ(found.warnings, 2 * forwards.warnings);
  return forwards;
}

TEST(CodecTest, KeepsEveryFieldAndRawBytes) {
  const Snapshot snapshot = FullSnapshot(std::string("\0\xff\xc3\x1b\n", 5));
  EXPECT_TRUE(Decode(Encode(snapshot)) == snapshot);
}

TEST(CodecTest, ChangedPayloadsGiveSoundSnapshotsOrNone) {
  const std::string payload = Encode(FullSnapshot(""));
  int refused = 0;
  for (size_t i = 0; i < payload.size(); ++i) {
    std::string changed = payload;
    changed[i] = '\x7f';
    const auto snapshot = Decode(changed);
    refused += !snapshot;
    if (snapshot) EXPECT_TRUE(Decode(Encode(*snapshot)) == snapshot) << i;
  }
  EXPECT_GT(refused, 100);
}

TEST(FrameTest, RunsOfEveryLengthSurviveWithoutAZero) {
  for (size_t size = 1; size < 800; ++size) {
    for (const std::string& payload :
         {std::string(size, 'x'), std::string(size, 'x') + '\0', std::string(size, '\0')}) {
      const std::string body = ToBody(payload);
      ASSERT_EQ(body.find('\0'), std::string::npos);
      ASSERT_EQ(FromBody(body), payload);
    }
  }
}

TEST(ReaderTest, AFileCutAtAnyByteReadsAndGoesOn) {
  const std::string whole = std::string(kHeader) + Frame(1) + Frame(2);
  for (size_t size = 0; size <= whole.size(); ++size) {
    SCOPED_TRACE(size);
    Times expected;
    // A body is whole without its closing zero.
    if (size + 1 >= kHeader.size() + Frame(1).size()) expected.push_back(1);
    if (size + 1 >= whole.size()) expected.push_back(2);
    const std::string path = Save(whole.substr(0, size));
    EXPECT_EQ(ReadAll(path).times, expected);

    ASSERT_TRUE(Writer::Open(path)->Append({.unix_ms = 3}).ok());
    expected.push_back(3);
    EXPECT_EQ(ReadAll(path).times, expected);
  }
}

TEST(ReaderTest, DamageToAnyByteCostsOnlyItsFrame) {
  for (size_t i = 0; i < Frame(2).size(); ++i) {
    SCOPED_TRACE(i);
    std::string damaged = Frame(2);
    damaged[i] ^= 0x10;
    const Found found = ReadAll(Save(std::string(kHeader) + Frame(1) + damaged + Frame(3)));
    EXPECT_EQ(found.times, (Times{1, 3}));
    EXPECT_EQ(found.warnings, 1);
  }
}

TEST(ReaderTest, FramesAndDamageMaySpanBlocks) {
  const std::string large(200'000, 'x');
  const Found found = ReadAll(Save(std::string(kHeader) + Frame(1, large) + large + Frame(2) +
                                   std::string(200'000, '\0') + Frame(3, large)));
  EXPECT_EQ(found.times, (Times{1, 2, 3}));
  EXPECT_EQ(found.warnings, 2);
}

TEST(ReaderTest, JoinedRecordingsAreNoDamage) {
  const Found found =
      ReadAll(Save(std::string(kHeader) + Frame(1) + std::string(kHeader) + Frame(2)));
  EXPECT_EQ(found.times, (Times{1, 2}));
  EXPECT_EQ(found.warnings, 0);
}

TEST(ReaderTest, AFrameInsideAStringIsNeverFound) {
  const std::string first = std::string(kHeader) + Frame(1, Frame(666) + Frame(666));
  auto reader = Reader::Open(Save(first + Frame(2)), [](std::string_view) { ADD_FAILURE(); });
  for (size_t offset = 0; offset <= first.size(); ++offset) {
    EXPECT_EQ(reader->Find(offset)->snapshot.unix_ms, offset <= kHeader.size() ? 1 : 2);
  }
}

TEST(WriterTest, AnOversizedSnapshotCostsOnlyItself) {
  const std::string path = Save("");
  auto writer = Writer::Open(path);
  EXPECT_TRUE(absl::IsResourceExhausted(writer->Append({.host = std::string(kMaxBodyBytes, 'x')})));
  EXPECT_TRUE(writer->Append({.unix_ms = 1}).ok());
  EXPECT_EQ(ReadAll(path).times, Times{1});
}

}  // namespace
}  // namespace gpukit::recording
