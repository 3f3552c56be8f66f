#include "report/page.h"

#include <algorithm>
#include <array>

#include "absl/strings/ascii.h"
#include "absl/strings/str_cat.h"
#include "absl/strings/str_split.h"
#include "text/encoding.h"
#include "text/words.h"

namespace replicheck::report {
namespace {

constexpr int kNarrowestPage = 40;

std::size_t CharacterLength(const std::string& text, std::size_t at) {
  return std::max<std::size_t>(1, Utf8Length(text, at));
}

// wcwidth() depends on the locale, and output must not. Combining marks take no column; East Asian
// scripts and emoji take two.
int CharacterColumns(const std::string& text, std::size_t at) {
  const std::size_t length = CharacterLength(text, at);
  if (length == 1) return 1;
  char32_t point = static_cast<unsigned char>(text[at]) & (0x7FU >> length);
  for (std::size_t i = 1; i < length; ++i) point = point << 6 | (text[at + i] & 0x3F);
  const auto within = [&](char32_t first, char32_t last) {
    return point >= first && point <= last;
  };
  if (within(0x300, 0x36F)) return 0;
  const bool wide = within(0x2E80, 0xA4CF) || within(0xAC00, 0xD7A3) || within(0xFF00, 0xFF60) ||
                    within(0x1F300, 0x3FFFF);
  return wide ? 2 : 1;
}

// Breaks at spaces, and inside a word only when it is wider than a line.
Line PiecesThatFit(const Phrase& phrase, int width) {
  const std::string text = Printable(phrase.text);
  if (Columns(text) <= width) return {{text, phrase.tone}};
  Line pieces;
  for (const Phrase& word : Words(text)) {
    int used = width;
    for (std::size_t at = 0; at < word.text.size(); at += CharacterLength(word.text, at)) {
      const int columns = CharacterColumns(word.text, at);
      if (at == 0 || used + columns > width) {
        pieces.push_back({"", phrase.tone});
        used = 0;
      }
      pieces.back().text.append(word.text, at, CharacterLength(word.text, at));
      used += columns;
    }
  }
  return pieces;
}

// Neighbours of one tone become one phrase.
Line Merged(const Line& line) {
  Line merged;
  for (const Phrase& phrase : line) {
    if (merged.empty() || merged.back().tone != phrase.tone) {
      merged.push_back(phrase);
    } else {
      absl::StrAppend(&merged.back().text, " ", phrase.text);
    }
  }
  return merged;
}

}  // namespace

int Columns(const std::string& text) {
  int columns = 0;
  for (std::size_t at = 0; at < text.size(); at += CharacterLength(text, at)) {
    columns += CharacterColumns(text, at);
  }
  return columns;
}

int Columns(const Line& line) {
  int columns = line.empty() ? 0 : -1;
  for (const Phrase& phrase : line) columns += 1 + Columns(phrase.text);
  return columns;
}

Line Words(const std::string& text, Tone tone) {
  Line words;
  for (const auto word : absl::StrSplit(text, ' ', absl::SkipEmpty())) {
    words.push_back({std::string(word), tone});
  }
  return words;
}

Line operator+(Line first, const Line& second) {
  first.insert(first.end(), second.begin(), second.end());
  return first;
}

std::string Padded(const std::string& text, int width) {
  return text + std::string(std::max(0, width - Columns(text)), ' ');
}

std::vector<Line> Wrap(const Line& line, int width) {
  std::vector<Line> lines;
  int used = 0;
  for (const Phrase& phrase : line) {
    for (const Phrase& piece : PiecesThatFit(phrase, width)) {
      const int columns = Columns(piece.text);
      used += 1 + columns;
      if (lines.empty() || used > width) {
        lines.emplace_back();
        used = columns;
      }
      lines.back().push_back(piece);
    }
  }
  return lines;
}

std::vector<std::string> WrapText(const std::string& text, int width) {
  std::vector<std::string> lines;
  for (const Line& line : Wrap(Words(text), width)) lines.push_back(Merged(line).front().text);
  return lines;
}

Page::Page(const TextStyle& style) : style_(style) {
  style_.width = std::max(style.width, kNarrowestPage);
}

void Page::Hang(const Phrase& lead, const Line& body) {
  Phrase margin{Printable(lead.text), lead.tone};
  const int indent = Columns(margin.text);
  if (indent > width() / 2) {
    Paragraph({lead});
    Paragraph(body, 4);
    return;
  }
  if (body.empty()) Put({margin});
  for (const Line& line : Wrap(body, width() - indent - 1)) {
    Put(Line{margin} + line);
    margin = {Padded("", indent)};
  }
}

void Page::Paragraph(const Line& body, int indent) {
  for (const Line& line : Wrap(body, width() - indent)) {
    Put(indent == 0 ? line : Line{{Padded("", indent - 1)}} + line);
  }
}

void Page::Put(const Line& line) {
  constexpr std::array kColours = {"", "2", "1", "1;32", "1;31", "1;33", "1;36"};
  std::string row;
  for (const Phrase& phrase : Merged(line)) {
    if (style_.colour && phrase.tone != Tone::kPlain) {
      absl::StrAppend(&row, "\x1b[", kColours.at(static_cast<std::size_t>(phrase.tone)), "m",
                      phrase.text, "\x1b[0m ");
    } else {
      absl::StrAppend(&row, phrase.text, " ");
    }
  }
  absl::StrAppend(&text_, absl::StripTrailingAsciiWhitespace(row), "\n");
}

void Page::Rule(const std::string& title, Tone tone) {
  const std::vector<Line> lines = Wrap(Words(title, tone), width() - 4);
  for (const Line& line : lines) {
    std::string rest;
    for (int at = Columns(line) + 4; at < width(); ++at) rest += "─";
    Put(Line{{"──", tone}} + line + Line{{rest, tone}});
  }
}

void Page::Gap() {
  if (!text_.empty() && !text_.ends_with("\n\n")) text_ += "\n";
}

}  // namespace replicheck::report
