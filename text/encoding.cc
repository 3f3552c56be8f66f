#include "text/encoding.h"

#include "text/status.h"

namespace replicheck {
namespace {

absl::StatusOr<std::string> FromUtf16(const std::string& bytes, bool big_endian) {
  if (bytes.size() % 2 != 0) return BadInput("the UTF-16 text is cut short");
  const auto unit = [&](std::size_t at) -> char32_t {
    const auto first = static_cast<unsigned char>(bytes[at]);
    const auto second = static_cast<unsigned char>(bytes[at + 1]);
    return big_endian ? first << 8 | second : second << 8 | first;
  };
  std::string text;
  for (std::size_t at = 0; at < bytes.size(); at += 2) {
    char32_t point = unit(at);
    if (point >> 10 == 0x36 && at + 2 < bytes.size() && unit(at + 2) >> 10 == 0x37) {
      at += 2;
      point = 0x10000 + ((point & 0x3FF) << 10 | (unit(at) & 0x3FF));
    }
    AppendUtf8(point >> 11 == 0x1B ? 0xFFFD : point, text);
  }
  return text;
}

}  // namespace

std::size_t Utf8Length(const std::string& text, std::size_t at) {
  const auto lead = static_cast<unsigned char>(text[at]);
  if (lead < 0x80) return 1;
  if (lead < 0xC2 || lead > 0xF4) return 0;
  const std::size_t length = lead < 0xE0 ? 2 : lead < 0xF0 ? 3 : 4;
  if (at + length > text.size()) return 0;
  char32_t point = lead & (0x7F >> length);
  for (std::size_t i = 1; i < length; ++i) {
    if ((text[at + i] & 0xC0) != 0x80) return 0;
    point = point << 6 | (text[at + i] & 0x3F);
  }
  const bool overlong = (length == 3 && point < 0x800) || (length == 4 && point < 0x10000);
  return overlong || point >> 11 == 0x1B || point > 0x10FFFF ? 0 : length;
}

void AppendUtf8(char32_t code_point, std::string& text) {
  if (code_point < 0x80) {
    text += static_cast<char>(code_point);
    return;
  }
  int rest = code_point < 0x800 ? 1 : code_point < 0x10000 ? 2 : 3;
  text += static_cast<char>(0xFF80 >> rest | code_point >> (6 * rest));
  while (rest-- > 0) text += static_cast<char>(0x80 | (code_point >> (6 * rest) & 0x3F));
}

absl::StatusOr<DecodedText> DecodeText(const std::string& bytes) {
  DecodedText decoded;
  const bool zero_in_first_unit = bytes.size() >= 2 && (bytes[0] == 0) != (bytes[1] == 0);
  const bool big_endian = bytes.starts_with("\xFE\xFF") || (zero_in_first_unit && bytes[0] == 0);
  decoded.was_utf16 = big_endian || zero_in_first_unit || bytes.starts_with("\xFF\xFE");
  std::string converted;
  if (decoded.was_utf16) {
    ASSIGN_OR_RETURN(converted, FromUtf16(bytes, big_endian));
  }
  const std::string& raw = decoded.was_utf16 ? converted : bytes;
  decoded.had_bom = raw.starts_with("\xEF\xBB\xBF");
  decoded.text.reserve(raw.size());
  for (std::size_t at = decoded.had_bom ? 3 : 0; at < raw.size(); ++at) {
    if (raw[at] == 0) return BadInput("it holds NUL bytes, so it is not UTF-8 or UTF-16 text");
    if (raw[at] == '\r') {
      if (at + 1 == raw.size() || raw[at + 1] != '\n') decoded.text += '\n';
    } else if (const std::size_t length = Utf8Length(raw, at); length > 0) {
      decoded.text.append(raw, at, length);
      at += length - 1;
    } else {
      AppendUtf8(static_cast<unsigned char>(raw[at]), decoded.text);
    }
  }
  return decoded;
}

}  // namespace replicheck
