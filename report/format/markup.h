// Keeps text plain inside HTML and XML.

#pragma once

#include <string>

#include "absl/strings/str_replace.h"
#include "text/words.h"

namespace replicheck::report {

// Spells out what XML has no way to hold: control characters, U+FFFE and U+FFFF.
inline std::string FitForXml(const std::string& text) {
  return absl::StrReplaceAll(Printable(text),
                             {{"\xEF\xBF\xBE", "\\ufffe"}, {"\xEF\xBF\xBF", "\\uffff"}});
}

// Safe in elements and in quoted attributes.
inline std::string EscapeMarkup(const std::string& text) {
  return absl::StrReplaceAll(FitForXml(text),
                             {{"&", "&amp;"}, {"<", "&lt;"}, {">", "&gt;"}, {"\"", "&quot;"}});
}

}  // namespace replicheck::report
