#include <cstdint>
#include <cstdio>
#include <numeric>
#include <string>
#include <vector>

#include "exporters/recording/chain.h"
#include "exporters/recording/codec.h"
#include "exporters/recording/frame.h"
#include "exporters/recording/reader.h"
#include "exporters/recording/writer.h"
#include "gtest/gtest.h"
#include "platform/log_file/log_file.h"
#include "policy/full_snapshot.h"

namespace gpukit::recording {
namespace {

using Times = std::vector<int64_t>;

std::string Frame(int64_t time, const std::string& host = "host") {
  return '\0' + ToBody(Encode({.unix_ms = time, .host = host})) + '\0';
}

Times From(int64_t first, int64_t last) {
  Times times(last - first + 1);
  std::iota(times.begin(), times.end(), first);
  return times;
}

Times operator+(Times a, const Times& b) {
  a.insert(a.end(), b.begin(), b.end());
  return a;
}

// Frames of version 2.
std::vector<std::string> Chained(const Times& times) {
  ChainEncoder encoder;
  std::vector<std::string> frames;
  for (const int64_t time : times) {
    frames.push_back('\0' + ToBody(*encoder.Encode({.unix_ms = time, .host = "host"})) + '\0');
  }
  return frames;
}

std::string File(const std::vector<std::string>& frames) {
  return std::accumulate(frames.begin(), frames.end(), std::string(kHeader));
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
Found ReadAll(const std::string& path, Period period = {}) {
  Found found;
  auto reader = Reader::Open(path, [&](std::string_view) { ++found.warnings; });
  if (!reader.ok() || !reader->Select(period).ok()) return {{-1}};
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
  const std::vector<std::string> frames = Chained({1, 2});
  const std::string whole = File(frames);
  for (size_t size = 0; size <= whole.size(); ++size) {
    SCOPED_TRACE(size);
    Times expected;
    // A body is whole without its closing zero.
    if (size + 1 >= kHeader.size() + frames[0].size()) expected.push_back(1);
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

TEST(ReaderTest, DamageToAChainCostsTheRestOfIt) {
  constexpr int kLength = kChainLength;
  for (const int hit : {0, 7, kLength - 1}) {
    std::vector<std::string> frames = Chained(From(0, kLength + 2));
    const Times expected = From(0, hit - 1) + From(kLength, kLength + 2);
    frames[hit][3] ^= 0x10;
    Found found = ReadAll(Save(File(frames)));
    EXPECT_EQ(found.times, expected);
    EXPECT_EQ(found.warnings, 1);
    // Zeros in place of a whole frame leave nothing behind but the next one's link.
    frames[hit].assign(frames[hit].size(), '\0');
    found = ReadAll(Save(File(frames)));
    EXPECT_EQ(found.times, expected);
    EXPECT_EQ(found.warnings, 1);
  }
}

TEST(ReaderTest, FollowsAChainThatGrowsByteByByte) {
  const std::string whole = File(Chained(From(1, 4)));
  const std::string path = Save(std::string(kHeader));
  auto reader = Reader::Open(path, [](std::string_view) {});
  std::FILE* file = std::fopen(path.c_str(), "ab");
  Times times;
  uint64_t offset = 0;
  for (const char byte : whole.substr(kHeader.size())) {
    std::fputc(byte, file);
    std::fflush(file);
    if (const auto next = reader->Advance(offset); next.ok()) times.push_back((*next)->unix_ms);
  }
  std::fclose(file);
  EXPECT_EQ(times, From(1, 4));
}

TEST(ReaderTest, SelectsAPeriodWithoutReadingTheRest) {
  std::vector<std::string> frames = Chained(From(100, 249));
  frames[20][3] ^= 0x10;
  const std::string path = Save(File(frames));
  const Found found = ReadAll(path, {165, 225});
  EXPECT_EQ(found.times, From(165, 225));
  EXPECT_EQ(found.warnings, 0);
  EXPECT_EQ(ReadAll(path, {.from_ms = 249}).times, Times{249});
  EXPECT_EQ(ReadAll(path, {.to_ms = 100}).times, Times{100});
  EXPECT_EQ(ReadAll(path, {.from_ms = 250}).times, Times());
  EXPECT_EQ(ReadAll(path, {.to_ms = 99}).times, Times());
}

TEST(ReaderTest, SelectsFromAllOfAFileThatIsOutOfOrder) {
  const std::string path = Save(File(Chained(From(50, 70))) + File(Chained(From(10, 60))) +
                                std::string(kHeaderOfVersion1) + Frame(56));
  const Found found = ReadAll(path, {55, 62});
  EXPECT_EQ(found.times, From(55, 62) + From(55, 60) + Times{56});
  EXPECT_EQ(found.warnings, 0);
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

TEST(WriterTest, AFileOfVersion1StaysOne) {
  const std::string before = std::string(kHeaderOfVersion1) + Frame(1);
  const std::string path = Save(before);
  auto writer = Writer::Open(path);
  ASSERT_TRUE(writer->Append({.unix_ms = 2, .host = "host"}).ok());
  EXPECT_EQ(*(*LogFile::OpenToRead(path))->Read(0, 1000), before + Frame(2));
}

TEST(WriterTest, AFileThatIsEmptiedJustBeforeAWriteDoesNotLoseItsHeaderForGood) {
  const std::string path = Save("");
  auto writer = Writer::Open(path);
  std::fclose(std::fopen(path.c_str(), "wb"));
  ASSERT_TRUE(writer->Append({.unix_ms = 1}).ok());
  EXPECT_EQ(writer->Disturbance(), "was truncated");
  EXPECT_EQ((*LogFile::OpenToRead(path))->Size(), 0);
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
