#include "audit/settings/syntax.h"

#include <algorithm>

#include "absl/strings/ascii.h"
#include "absl/strings/match.h"
#include "absl/strings/str_split.h"
#include "audit/settings/describe.h"
#include "audit/settings/terminal.h"

namespace replicheck::settings {
namespace {

struct SyntaxSigns {
  bool topics = false;
  bool configs = false;
  bool assignment = false;  // "key=value" at the outer level.
  bool nesting = false;
  bool yaml_root = false;  // An outer key that only YAML forms have.
  bool flat_spring = false;
};

SyntaxSigns FindSigns(const std::string& text) {
  SyntaxSigns signs;
  std::size_t outer = std::string::npos;
  bool opens_block = false;
  bool continued = false;
  for (const absl::string_view whole : absl::StrSplit(text, '\n')) {
    const absl::string_view line = absl::StripAsciiWhitespace(whole);
    const bool skipped = continued || line.empty() || line[0] == '#' || IsPrompt(whole);
    continued = absl::EndsWith(line, "\\") && line[0] != '#';
    if (skipped) continue;
    const std::size_t indent = line.data() - whole.data();
    const bool first = outer == std::string::npos;
    outer = std::min(outer, indent);
    signs.topics = signs.topics || IsTopicsDescribeLine(line);
    signs.configs = signs.configs || IsConfigsDescribeHeader(line) ||
                    (indent == outer && absl::StrContains(line, " synonyms={"));
    signs.nesting = signs.nesting || (opens_block && (indent > outer || line[0] == '-')) ||
                    (first && (line[0] == '{' || line == "[" || absl::StartsWith(line, "[{")));
    opens_block = absl::EndsWith(line, ":") || absl::StrContains(line, ": &") ||
                  absl::StrContains(line, ": #");
    if (indent > outer) continue;
    const std::size_t separator = line.find_first_of("=:");
    if (separator == absl::string_view::npos || line[0] == '-') continue;
    const absl::string_view key = line.substr(0, separator);
    const bool colon = line[separator] == ':';
    signs.assignment = signs.assignment || !colon;
    signs.flat_spring = signs.flat_spring || absl::StartsWith(key, "spring.");
    signs.yaml_root =
        signs.yaml_root ||
        (colon && (key == "apiVersion" || key == "services" || key == "spring" || key == "kind"));
  }
  return signs;
}

}  // namespace

Syntax DetectSyntax(const InputFile& file) {
  const SyntaxSigns signs = FindSigns(AsPlainText(file.contents.text));
  if (signs.yaml_root) return Syntax::kYaml;
  if (signs.topics) return Syntax::kTopicsDescribe;
  if (signs.configs) return Syntax::kConfigsDescribe;
  if (signs.assignment || file.name.ends_with(".properties")) return Syntax::kProperties;
  const bool spaced = absl::StrContains(file.contents.text, ": ");
  return signs.nesting || (signs.flat_spring && spaced) ? Syntax::kYaml : Syntax::kProperties;
}

}  // namespace replicheck::settings
