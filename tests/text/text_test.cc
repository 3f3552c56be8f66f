#include <gmock/gmock.h>

#include <filesystem>

#include "tests/support/process.h"
#include "text/files.h"
#include "text/options.h"
#include "text/words.h"

namespace replicheck {
namespace {

using std::string_literals::operator""s;

TEST(DecodeText, ReadsWhatEditorsAndShellsSave) {
  for (const std::string& bytes : {"\xC3\xA9\nb"s, "\xEF\xBB\xBF\xC3\xA9\r\nb"s, "\xC3\xA9\rb"s,
                                   "\xFF\xFE\xE9\0\r\0\n\0b\0"s, "\xFE\xFF\0\xE9\0\n\0b"s}) {
    EXPECT_EQ(DecodeText(bytes)->text, "é\nb");
  }
  EXPECT_EQ(DecodeText("\xFF\xFE\x3D\xD8\x00\xDE"s)->text, "😀");
  EXPECT_EQ(DecodeText("a\xE9z"s)->text, "a\uFFFDz");
  EXPECT_EQ(DecodeText("")->text, "");
  EXPECT_THAT(DecodeText("a\0b\0"s).status().message(), ::testing::HasSubstr("byte order mark"));
  EXPECT_FALSE(DecodeText("PK\3\4\0\0"s).ok());
}

TEST(Words, ReadAsEnglish) {
  EXPECT_EQ(Counted(1, "power loss"), "1 power loss");
  EXPECT_EQ(Counted(1200, "power loss"), "1,200 power losses");
  EXPECT_EQ(Listed({"a", "b", "c"}, "or"), "a, b or c");
  EXPECT_EQ(DidYouMean("min_isr", {"acks", "min-isr"}), " (did you mean 'min-isr'?)");
  EXPECT_EQ(DidYouMean("colour", {"acks"}), "");
  EXPECT_EQ(Printable("é\x1b[0m\xff"), "é\\x1b[0m\\xff");
}

TEST(Options, ReadSizesAndTimesAndNameTheOriginOfNonsense) {
  Options options;
  options.Set("memory", "1.5GiB");
  options.Set("time-limit", "2m");
  options.Set("min-isr", "0", "a.yaml:3");
  EXPECT_EQ(*options.Bytes("memory", 0), 3ULL << 29);
  EXPECT_EQ(*options.Seconds("time-limit", 0), 120);
  EXPECT_EQ(options.Integer("min-isr", 1, 1, 5).status().message(),
            "a.yaml:3: min-isr: 0: must be a whole number from 1 to 5");
  for (const char* nonsense : {"", "nan", "-1", "inf", "G"}) {
    options.Set("x", nonsense);
    EXPECT_FALSE(options.Bytes("x", 1).ok()) << nonsense;
    EXPECT_FALSE(options.Seconds("x", 1).ok()) << nonsense;
  }
}

TEST(WriteWhole, KeepsLinksAndReportsAFullDisk) {
  const testing::Scratch scratch;
  std::filesystem::create_symlink(scratch.Write("real", "old"), scratch.Path("link"));
  EXPECT_TRUE(WriteWhole(scratch.Path("link"), "new").ok());
  EXPECT_EQ(scratch.Read("real"), "new");
  EXPECT_FALSE(WriteWhole("/dev/full", "x").ok());
  EXPECT_FALSE(CheckWritable(scratch.Path("missing/file")).ok());
}

}  // namespace
}  // namespace replicheck
