// Turns a file as an editor or a shell saved it into UTF-8 with LF line ends.

#pragma once

#include <cstddef>
#include <string>

#include "absl/status/statusor.h"

namespace replicheck {

struct DecodedText {
  std::string text;
  bool had_bom = false;
  bool was_utf16 = false;
};

// Reads UTF-8 and UTF-16, with or without a BOM. Other bytes are taken as Latin-1.
absl::StatusOr<DecodedText> DecodeText(const std::string& bytes);

// The length of the UTF-8 character at `at`, or 0 if none starts there.
std::size_t Utf8Length(const std::string& text, std::size_t at);

void AppendUtf8(char32_t code_point, std::string& text);

}  // namespace replicheck
