#include <algorithm>

#include "absl/strings/ascii.h"
#include "absl/strings/str_cat.h"
#include "absl/strings/str_split.h"
#include "audit/settings/spring.h"

namespace replicheck::settings {
namespace {

void FlattenInto(const YamlNode& node, const std::string& key, SpringDocument& document) {
  // No key that matters is this long, and copying one to each of its children would be quadratic.
  constexpr std::size_t kLongestKey = 256;
  if (key.size() > kLongestKey) return;
  if (node.IsMap()) {
    for (const YamlNode& child : node.children) {
      const bool dot = !key.empty() && !child.key.starts_with('[');
      FlattenInto(child, absl::StrCat(key, dot ? "." : "", child.key), document);
    }
    return;
  }
  Entry entry = EntryFromYaml(key, node, document.origin.file);
  // Spring takes a list and a text with commas alike.
  for (const YamlNode& item : node.children) {
    absl::StrAppend(&entry.value, entry.value.empty() ? "" : ",", item.text);
  }
  document.entries.push_back(std::move(entry));
}

}  // namespace

std::string CanonicalSpringKey(const std::string& key) {
  std::string canonical;
  bool in_map = false;
  for (const absl::string_view part :
       absl::StrSplit(key, absl::ByAnyChar(".[]"), absl::SkipEmpty())) {
    std::string word(part);
    if (!in_map) {
      absl::AsciiStrToLower(&word);
      std::erase_if(word, [](char c) { return c == '-' || c == '_'; });
      in_map = word == "properties";
    }
    absl::StrAppend(&canonical, canonical.empty() ? "" : ".", word);
  }
  return canonical;
}

std::string WithoutMavenTokens(const std::string& text) {
  std::string result;
  std::size_t copied = 0;
  for (std::size_t at = 0; (at = text.find(": @", at)) != std::string::npos; at += 3) {
    const std::size_t end = text.find_first_of("@ \n", at + 3);
    if (end == std::string::npos || text[end] != '@') continue;
    absl::StrAppend(&result, text.substr(copied, at - copied), ": ${",
                    text.substr(at + 3, end - at - 3), "}");
    copied = end + 1;
  }
  return result + text.substr(copied);
}

bool IsSpringKey(const std::string& key) {
  const std::string canonical = CanonicalSpringKey(key);
  return canonical == "spring" || canonical.starts_with("spring.");
}

bool IsSpringDocument(const YamlNode& document) {
  return std::ranges::any_of(document.children, IsSpringKey, &YamlNode::key);
}

SpringDocument FlattenForSpring(const YamlNode& document, const std::string& file) {
  SpringDocument flat{.origin = {.file = file, .line = document.line}};
  FlattenInto(document, "", flat);
  return flat;
}

}  // namespace replicheck::settings
