// kafka-topics --describe, in every layout from 0.8 on.

#include <algorithm>
#include <map>

#include "absl/strings/ascii.h"
#include "absl/strings/match.h"
#include "absl/strings/str_split.h"
#include "audit/settings/broker.h"
#include "audit/settings/describe.h"
#include "audit/settings/terminal.h"
#include "text/status.h"

namespace replicheck::settings {
namespace {

using Columns = std::map<std::string, absl::string_view>;

// Splits on any blanks, since tabs seldom survive a paste. Labels are in lower case, and "Adding
// Replicas:" is "adding". What follows "Configs:" stays whole.
Columns SplitColumns(absl::string_view line) {
  Columns columns;
  std::string label;
  for (const absl::string_view word :
       absl::StrSplit(line, absl::ByAnyChar(" \t"), absl::SkipEmpty())) {
    const std::size_t colon = word.find(':');
    if (label != "topic" && (word == "Adding" || word == "Removing")) {
      label = absl::AsciiStrToLower(word);
    } else if (colon == absl::string_view::npos) {
      if (!label.empty()) columns[label] = word;
      label.clear();
    } else {
      if (columns.contains(label) || (label != "adding" && label != "removing")) {
        label = absl::AsciiStrToLower(word.substr(0, colon));
      }
      if (label == "configs") {
        columns[label] = line.substr(word.data() - line.data() + colon + 1);
        break;
      }
      columns[label] = word.substr(colon + 1);
      if (colon + 1 < word.size()) label.clear();
    }
  }
  return columns;
}

int CountBrokers(const Columns& columns, const std::string& label) {
  const auto found = columns.find(label);
  if (found == columns.end() || found->second.empty() || !absl::ascii_isdigit(found->second[0])) {
    return 0;
  }
  return 1 + std::ranges::count(found->second.substr(0, found->second.size() - 1), ',');
}

class TopicsDescribeReader {
 public:
  explicit TopicsDescribeReader(Findings& findings) : findings_(findings) {}

  absl::Status ReadHeader(Columns& columns, Origin origin) {
    const std::string name(columns["topic"]);
    ASSIGN_OR_RETURN(Source* const topic, findings_.AddTopic(name, origin));
    topics_[name] = topic;
    RETURN_IF_ERROR(
        ReadTopicConfig(SplitConfigList(columns["configs"], origin), *topic, findings_));
    origin.key = "ReplicationFactor";
    const Entry factor = Implied(std::string(columns["replicationfactor"]), origin);
    return findings_.State(*topic, TopicSetting::kReplicas, factor, Level::kTopic);
  }

  // The header gives only the first partition's factor, and some filters print no header.
  absl::Status ReadPartition(Columns& columns, Origin origin) {
    const std::string name(columns["topic"]);
    Source*& topic = topics_[name];
    if (topic == nullptr) {
      ASSIGN_OR_RETURN(topic, findings_.AddTopic(name, origin));
    }
    if (!has_elr_ && CountBrokers(columns, "elr") + CountBrokers(columns, "lastknownelr") > 0) {
      has_elr_ = true;
      origin.key = "Elr";
      Source& cluster = findings_.Add(Source::Kind::kCluster, "", origin);
      RETURN_IF_ERROR(findings_.State(cluster, TopicSetting::kElr, Implied("true", origin)));
    }
    // If the next column is missing, the line may have been cut off within the list of replicas.
    if (!columns.contains("isr")) return absl::OkStatus();
    const int listed = CountBrokers(columns, "replicas") - CountBrokers(columns, "observers");
    const int replicas = listed - CountBrokers(columns, "adding");
    if (listed - CountBrokers(columns, "removing") < replicas) {
      findings_.Warn(topic->origin, "a reassignment is lowering the replication factor of " + name);
    }
    const bool known = std::ranges::any_of(topic->claims, [&](const Claim& claim) {
      return claim.setting == TopicSetting::kReplicas && claim.value.number <= replicas;
    });
    if (known || replicas < 1) return absl::OkStatus();
    origin.key = "Replicas";
    return findings_.State(*topic, TopicSetting::kReplicas, Implied(absl::StrCat(replicas), origin),
                           Level::kTopic);
  }

 private:
  Findings& findings_;
  std::map<std::string, Source*> topics_;
  bool has_elr_ = false;
};

}  // namespace

std::vector<Entry> SplitConfigList(absl::string_view list, const Origin& origin) {
  std::vector<Entry> entries;
  for (const absl::string_view piece : absl::StrSplit(list, absl::ByAnyChar(", \t"))) {
    const std::size_t equals = piece.find('=');
    if (equals == absl::string_view::npos) continue;
    entries.push_back({.key = std::string(piece.substr(0, equals)),
                       .value = std::string(piece.substr(equals + 1)),
                       .origin = origin});
    entries.back().origin.key = entries.back().key;
  }
  return entries;
}

bool IsTopicsDescribeLine(absl::string_view line) {
  line = absl::StripLeadingAsciiWhitespace(line);
  if (absl::StartsWith(line, "topic: ")) return absl::StrContains(line, "partition: ");
  return absl::StartsWith(line, "Topic:") &&
         (absl::StrContains(line, "Partition") || absl::StrContains(line, "TopicId:") ||
          absl::StrContains(line, "ReplicationFactor:"));
}

absl::Status ReadTopicsDescribe(const InputFile& file, Findings& findings) {
  TopicsDescribeReader reader(findings);
  Origin origin{.file = file.name};
  bool after_header = false;
  const std::string text = AsPlainText(file.contents.text);
  for (const absl::string_view untrimmed : absl::StrSplit(text, '\n')) {
    ++origin.line;
    const absl::string_view line = absl::StripAsciiWhitespace(untrimmed);
    if (line.empty()) continue;
    if (!IsTopicsDescribeLine(line)) {
      // A terminal may have wrapped the header onto this line. Skipping it would lose settings.
      const bool remainder = line.find_first_of(" \t") == absl::string_view::npos ||
                             absl::StrContains(line, "Configs:");
      if (after_header && remainder && !IsPrompt(line) && !absl::StrContains("#`-=", line[0]) &&
          line != "...") {
        return BadInput(origin.Where(),
                        ": the line above seems to have been wrapped; join the two");
      }
      after_header = false;
      continue;
    }
    Columns columns = SplitColumns(line);
    after_header = !columns.contains("partition");
    if (after_header && !columns.contains("configs")) {
      return BadInput(origin.Where(), ": the line ends before Configs:; is it cut or wrapped?");
    }
    RETURN_IF_ERROR(after_header ? reader.ReadHeader(columns, origin)
                                 : reader.ReadPartition(columns, origin));
  }
  return absl::OkStatus();
}

}  // namespace replicheck::settings
