#include "report/trace_file.h"

#include <algorithm>
#include <cmath>
#include <map>

#include "absl/strings/ascii.h"
#include "absl/strings/str_format.h"
#include "absl/strings/str_join.h"
#include "report/trace_json.h"
#include "text/files.h"
#include "text/status.h"
#include "text/words.h"

namespace replicheck {
namespace report {
namespace {

constexpr const char* kFormatName = "replicheck-trace";
constexpr int kFormatVersion = 1;

// Without spaces and with keys in order, so that reformatting a file does not change it.
void AppendCanonical(const Json& json, std::string& text) {
  if (json.is_object()) {
    std::map<std::string, const Json*> members;
    for (auto it = json.begin(); it != json.end(); ++it) members[it.key()] = &it.value();
    text += "{";
    for (const auto& [key, value] : members) {
      absl::StrAppend(&text, value == members.begin()->second ? "" : ",", Dump(key), ":");
      AppendCanonical(*value, text);
    }
    text += "}";
  } else if (json.is_array()) {
    text += "[";
    for (std::size_t i = 0; i < json.size(); ++i) {
      if (i > 0) text += ",";
      AppendCanonical(json[i], text);
    }
    text += "]";
  } else {
    text += Dump(json);
  }
}

// 64-bit FNV-1a. It catches accidents; it is no signature.
std::string ChecksumOf(const Json& json) {
  std::string text;
  AppendCanonical(json, text);
  std::uint64_t hash = 0xcbf29ce484222325;
  for (const unsigned char byte : text) hash = (hash ^ byte) * 0x100000001b3;
  return absl::StrFormat("%016x", hash);
}

// Deep nesting would overflow the stack, and objects with very many keys parse in quadratic time.
bool HasModestShape(const std::string& text) {
  constexpr std::size_t kDeepest = 32;
  constexpr int kMostKeys = 256;
  std::vector<int> keys = {0};
  bool in_string = false;
  for (std::size_t at = 0; at < text.size(); ++at) {
    const char c = text[at];
    if (c == '"') in_string = !in_string;
    if (in_string) {
      if (c == '\\') ++at;
      continue;
    }
    if (c == '{' || c == '[') keys.push_back(0);
    if ((c == '}' || c == ']') && keys.size() > 1) keys.pop_back();
    if (keys.size() > kDeepest || (c == ':' && ++keys.back() > kMostKeys)) return false;
  }
  return true;
}

// Some tools write 12 as 12.0.
void RestoreWholeNumbers(Json& json) {
  constexpr double kLargestExact = 0x1p53;
  if (json.is_structured()) {
    for (Json& member : json) RestoreWholeNumbers(member);
  } else if (json.is_number_float()) {
    const double number = json.get<double>();
    if (number == std::trunc(number) && std::abs(number) <= kLargestExact) {
      json = static_cast<std::int64_t>(number);
    }
  }
}

absl::Status NotATrace(const std::string& name) {
  return BadInput(name, " is not a saved trace; 'check --save-trace FILE' writes one");
}

absl::StatusOr<Json> ParseDocument(const std::string& text, const std::string& name) {
  const auto content = absl::StripAsciiWhitespace(text);
  if (content.empty()) return BadInput(name, " is empty, not a saved trace");
  if (content.front() != '{' || !HasModestShape(text)) return NotATrace(name);
  try {
    Json json = Json::parse(text);
    RestoreWholeNumbers(json);
    return json;
  } catch (const Json::parse_error& error) {
    const std::size_t at = std::clamp<std::size_t>(error.byte, 1, text.size()) - 1;
    const auto line = 1 + std::count(text.begin(), text.begin() + at, '\n');
    return BadInput(name, ":", line,
                    error.byte > absl::StripTrailingAsciiWhitespace(text).size()
                        ? ": the trace is cut short; save it again"
                        : ": the trace is damaged: this is not valid JSON");
  } catch (const Json::out_of_range&) {
    return BadInput(name, ": the trace is damaged: a number is too large");
  }
}

absl::Status CheckFormat(const Json& json, const std::string& name) {
  if (json.value("format", Json()) != kFormatName) return NotATrace(name);
  const Json version = json.value("version", Json());
  if (!version.is_number_integer() || version < 1) {
    return BadInput(name, ": the trace is damaged: version must be a whole number from 1");
  }
  if (version == kFormatVersion) return absl::OkStatus();
  return BadInput(name, " is from a newer replicheck: its format is version ", Dump(version),
                  ", and this program reads version ", kFormatVersion);
}

// A line for each field, party and step keeps files small and their diffs readable.
std::string FieldLines(const std::string& key, const Json& value) {
  if (!value.is_array() || value.empty() || value.front().is_number()) {
    return absl::StrCat("  ", Dump(key), ": ", Dump(value));
  }
  std::vector<std::string> items;
  for (const Json& item : value) items.push_back(Dump(item));
  return absl::StrCat("  ", Dump(key), ": [\n    ", absl::StrJoin(items, ",\n    "), "\n  ]");
}

}  // namespace
}  // namespace report

std::string TraceFileText(const Trace& trace) {
  report::Json json = {{"format", report::kFormatName}, {"version", report::kFormatVersion}};
  json.update(report::TraceToJson(trace));
  const std::string checksum = report::ChecksumOf(json);
  json["checksum"] = checksum;
  std::vector<std::string> fields;
  for (auto it = json.begin(); it != json.end(); ++it) {
    fields.push_back(report::FieldLines(it.key(), it.value()));
  }
  return absl::StrCat("{\n", absl::StrJoin(fields, ",\n"), "\n}\n");
}

absl::StatusOr<TraceFile> ParseTraceFile(const std::string& text, const std::string& name) {
  ASSIGN_OR_RETURN(report::Json json, report::ParseDocument(text, name));
  RETURN_IF_ERROR(report::CheckFormat(json, name));
  absl::StatusOr<Trace> trace = report::TraceFromJson(json);
  if (!trace.ok()) return BadInput(name, ": the trace is damaged: ", trace.status().message());
  TraceFile file{.trace = *std::move(trace)};
  const report::Json checksum = json.value("checksum", report::Json());
  json.erase("checksum");
  if (checksum != report::ChecksumOf(json)) {
    file.intact = BadInput(name, " was edited after it was saved: its checksum does not match");
  }
  return file;
}

absl::StatusOr<TraceFile> ReadPossiblyEditedTraceFile(const std::string& path) {
  ASSIGN_OR_RETURN(const DecodedText decoded, ReadText(path));
  return ParseTraceFile(decoded.text, path == "-" ? "standard input" : Printable(path));
}

absl::StatusOr<Trace> ReadTraceFile(const std::string& path) {
  ASSIGN_OR_RETURN(TraceFile file, ReadPossiblyEditedTraceFile(path));
  RETURN_IF_ERROR(file.intact);
  return std::move(file.trace);
}

}  // namespace replicheck
