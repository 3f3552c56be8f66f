#include "text/words.h"

#include <unicode/uchar.h>

#include <algorithm>
#include <numeric>

#include "absl/strings/ascii.h"
#include "absl/strings/match.h"
#include "absl/strings/str_cat.h"
#include "absl/strings/str_format.h"
#include "text/encoding.h"

namespace replicheck {
namespace {

std::size_t EditDistance(const std::string& a, const std::string& b) {
  std::vector<std::size_t> row(b.size() + 1);
  std::iota(row.begin(), row.end(), 0);
  for (const char letter : a) {
    std::size_t diagonal = row[0]++;
    for (std::size_t j = 1; j < row.size(); ++j) {
      const std::size_t replaced = diagonal + (letter == b[j - 1] ? 0 : 1);
      diagonal = row[j];
      row[j] = std::min({replaced, row[j] + 1, row[j - 1] + 1});
    }
  }
  return row.back();
}

}  // namespace

std::string WithCommas(std::uint64_t number) {
  std::string digits = absl::StrCat(number);
  for (int at = static_cast<int>(digits.size()) - 3; at > 0; at -= 3) digits.insert(at, ",");
  return digits;
}

std::string Plural(const std::string& noun) {
  if (absl::EndsWith(noun, "ry")) return noun.substr(0, noun.size() - 1) + "ies";
  return noun + (absl::EndsWith(noun, "s") || absl::EndsWith(noun, "tch") ? "es" : "s");
}

std::string Counted(std::uint64_t number, const std::string& noun) {
  return absl::StrCat(WithCommas(number), " ", number == 1 ? noun : Plural(noun));
}

std::string Listed(const std::vector<std::string>& items, const std::string& conjunction) {
  std::string text;
  for (std::size_t i = 0; i < items.size(); ++i) {
    if (i > 0) text += i + 1 == items.size() ? " " + conjunction + " " : ", ";
    text += items[i];
  }
  return text;
}

std::string ByteSize(std::uint64_t bytes) {
  if (bytes >= 1U << 30) return absl::StrFormat("%.1f GiB", static_cast<double>(bytes) / (1 << 30));
  if (bytes >= 1U << 20) return absl::StrCat(bytes >> 20, " MiB");
  return bytes >= 1U << 10 ? absl::StrCat(bytes >> 10, " KiB") : Counted(bytes, "byte");
}

std::string DidYouMean(const std::string& word, const std::vector<std::string>& candidates) {
  constexpr std::size_t kLongestWord = 100;
  if (word.size() > kLongestWord) return "";
  const std::string lower = absl::AsciiStrToLower(word);
  std::size_t least = std::max<std::size_t>(2, word.size() / 3) + 1;
  std::string hint;
  for (const std::string& candidate : candidates) {
    if (const std::size_t distance = EditDistance(lower, candidate); distance < least) {
      least = distance;
      hint = absl::StrCat(" (did you mean '", candidate, "'?)");
    }
  }
  return hint;
}

std::string Printable(const std::string& text) {
  std::string shown;
  for (std::size_t at = 0; at < text.size();) {
    const std::size_t start = at;
    const int point = NextCodePoint(text, at);
    if (point >= 0 && u_charType(point) != U_CONTROL_CHAR) {
      shown.append(text, start, at - start);
      continue;
    }
    for (const unsigned char byte : text.substr(start, at - start)) {
      absl::StrAppendFormat(&shown, "\\x%02x", byte);
    }
  }
  return shown;
}

}  // namespace replicheck
