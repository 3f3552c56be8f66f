#include "report/trace/trace_file.h"

#include <algorithm>
#include <cmath>

#include "absl/strings/ascii.h"
#include "absl/strings/str_format.h"
#include "absl/strings/str_join.h"
#include "report/trace/trace_json.h"
#include "text/files.h"
#include "text/status.h"
#include "text/words.h"

namespace replicheck {
namespace report {
namespace {

constexpr const char* kFormatName = "replicheck-trace";
constexpr int kFormatVersion = 1;

// 64-bit FNV-1a, which catches accidents and is no signature. It runs over the JSON with sorted
// keys and no spaces, so that reformatting a file does not change it.
std::string ChecksumOf(const Json& json) {
  const std::string text =
      nlohmann::json(json).dump(-1, ' ', false, nlohmann::json::error_handler_t::replace);
  std::uint64_t hash = 0xcbf29ce484222325;
  for (const unsigned char byte : text) hash = (hash ^ byte) * 0x100000001b3;
  return absl::StrFormat("%016x", hash);
}

// Deep nesting would overflow the stack, and objects with very many keys parse in quadratic time.
// This stops a first pass at either. It leaves bad JSON for the second pass to report.
class ShapeLimits : public Json::json_sax_t {
 public:
  bool null() override { return true; }
  bool boolean(bool) override { return true; }
  bool number_integer(number_integer_t) override { return true; }
  bool number_unsigned(number_unsigned_t) override { return true; }
  bool number_float(number_float_t, const string_t&) override { return true; }
  bool string(string_t&) override { return true; }
  bool binary(binary_t&) override { return true; }
  bool parse_error(std::size_t, const std::string&, const Json::exception&) override {
    return false;
  }

  bool start_object(std::size_t) override { return Open(); }
  bool start_array(std::size_t) override { return Open(); }
  bool end_object() override { return Close(); }
  bool end_array() override { return Close(); }
  bool key(string_t&) override { return kept_ = ++keys_.back() <= kMostKeys; }

  bool kept() const { return kept_; }

 private:
  static constexpr std::size_t kDeepest = 32;
  static constexpr int kMostKeys = 256;

  bool Open() {
    keys_.push_back(0);
    return kept_ = keys_.size() < kDeepest;
  }
  bool Close() {
    keys_.pop_back();
    return true;
  }

  std::vector<int> keys_;  // Of each object or array that is open.
  bool kept_ = true;
};

bool HasModestShape(const std::string& text) {
  ShapeLimits limits;
  Json::sax_parse(text, &limits);
  return limits.kept();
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
