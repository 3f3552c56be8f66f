// Keeps text plain inside HTML and XML.

#pragma once

#include <string>

#include "absl/strings/str_replace.h"
#include "text/words.h"

namespace replicheck::report {

// Safe in elements and in quoted attributes. XML has no way to write U+FFFE or U+FFFF.
inline std::string EscapeMarkup(const std::string& text) {
  return absl::StrReplaceAll(Printable(text), {{"&", "&amp;"},
                                               {"<", "&lt;"},
                                               {">", "&gt;"},
                                               {"\"", "&quot;"},
                                               {"\xEF\xBF\xBE", "\\ufffe"},
                                               {"\xEF\xBF\xBF", "\\uffff"}});
}

}  // namespace replicheck::report
