#include "audit/settings/merge.h"

#include <algorithm>
#include <map>
#include <set>
#include <utility>

#include "audit/settings/cluster.h"
#include "audit/settings/read.h"
#include "text/status.h"
#include "text/words.h"

namespace replicheck::settings {
namespace {

// A Strimzi cluster's name and namespace. An empty part matches any.
using ClusterKey = std::pair<std::string, std::string>;
using Sources = std::vector<const Source*>;

ClusterKey KeyOf(const Source& source) { return {source.cluster, source.name_space}; }

bool Overlap(const ClusterKey& a, const ClusterKey& b) {
  return a.first.empty() || b.first.empty() ||
         (a.first == b.first && (a.second.empty() || b.second.empty() || a.second == b.second));
}

// Nothing says which producer writes to which topic, so the weakest counts for all.
std::optional<Claim> AcrossProducers(const Sources& producers, TopicSetting setting,
                                     Findings& findings) {
  if (findings.overrides[setting]) return std::nullopt;
  std::vector<Claim> claims;
  const Source* silent = nullptr;
  for (const Source* producer : producers) {
    const std::size_t before = claims.size();
    CollectClaims(*producer, setting, claims);
    if (claims.size() == before) silent = producer;
  }
  std::optional<Claim> weakest = findings.Weakest(claims);
  // A producer that states nothing may have a weaker default, so the safest value cannot be
  // assumed.
  const std::int64_t strongest = setting == TopicSetting::kAcks ? kAcksAll : 1;
  if (!weakest || silent == nullptr || weakest->value.number != strongest) return weakest;
  if (setting == TopicSetting::kAcks) {
    findings.Warn(silent->origin,
                  "this producer leaves acks to its client's default, so acks is left open");
  }
  return std::nullopt;
}

class TopicMerger {
 public:
  explicit TopicMerger(Findings& findings) : findings_(findings) {}

  absl::StatusOr<std::vector<Topic>> Merge() {
    RETURN_IF_ERROR(SortSources());
    std::vector<Topic> topics;
    for (const Sources& descriptions : GroupTopics()) topics.push_back(MergeTopic(descriptions));
    for (const Source* source : cluster_sources_) {
      const ClusterKey key = KeyOf(*source);
      if (key.first.empty() || !kafkas_.contains(key)) continue;
      if (std::ranges::none_of(clusters_, [&](auto& used) { return Overlap(used.first, key); })) {
        topics.push_back(MergeDefaults(*source));
      }
    }
    if (topics.empty()) topics.push_back(MergeDefaults(findings_.sources.front()));
    return topics;
  }

 private:
  absl::Status SortSources() {
    Sources producers;
    for (const Source& source : findings_.sources) {
      if (source.kind == Source::Kind::kTopic) continue;
      (source.kind == Source::Kind::kProducer ? producers : cluster_sources_).push_back(&source);
      if (cluster_sources_.size() > kMaxBrokers) {
        return BadInput(source.origin.Where(), ": more than ", WithCommas(kMaxBrokers),
                        " brokers and clusters");
      }
      if (source.kind == Source::Kind::kNode && !source.cluster.empty()) {
        kafkas_.insert(KeyOf(source));
      }
      cluster_names_.insert(source.cluster);
    }
    for (const TopicSetting setting : {TopicSetting::kAcks, TopicSetting::kIdempotence}) {
      if (const std::optional<Claim> claim = AcrossProducers(producers, setting, findings_)) {
        of_producers_[setting] = claim->value;
      }
    }
    return absl::OkStatus();
  }

  // The descriptions of each topic. One that names no cluster joins the only one that does.
  std::vector<Sources> GroupTopics() const {
    std::map<std::string, std::set<ClusterKey>> labels;
    for (const Source& source : findings_.sources) {
      if (source.kind == Source::Kind::kTopic && !source.cluster.empty()) {
        labels[source.name].insert(KeyOf(source));
      }
    }
    std::vector<Sources> groups;
    std::map<std::pair<std::string, ClusterKey>, std::size_t> index;
    for (const Source& source : findings_.sources) {
      if (source.kind != Source::Kind::kTopic) continue;
      const std::set<ClusterKey>& known = labels[source.name];
      const ClusterKey key = known.size() == 1 ? *known.begin() : KeyOf(source);
      const auto [place, is_new] = index.try_emplace({source.name, key}, groups.size());
      if (is_new) groups.emplace_back();
      groups[place->second].push_back(&source);
    }
    return groups;
  }

  const std::map<TopicSetting, Claim>& ClusterOf(const Source& member) {
    ClusterKey key = KeyOf(member);
    // An operator may watch another namespace than its own.
    if (!kafkas_.contains(key)) key.second.clear();
    if (!key.first.empty() && !cluster_names_.contains(key.first)) {
      if (!kafkas_.empty()) {
        findings_.Warn(member.origin, "the strimzi.io/cluster label of " + member.name +
                                          " names no Kafka resource in these files");
      }
      key.first = "(unknown)";
    }
    const auto [place, is_new] = clusters_.try_emplace(key);
    if (is_new) {
      Sources sources = cluster_sources_;
      std::erase_if(sources, [&](const Source* source) { return !Overlap(KeyOf(*source), key); });
      place->second = MergeCluster(sources, findings_);
    }
    return place->second;
  }

  Topic Start(const Source& source) const {
    Topic topic{.cluster = source.cluster, .origin = source.origin, .values = of_producers_};
    if (!source.name_space.empty()) topic.cluster = source.name_space + "/" + source.cluster;
    for (const SettingNames& names : kSettings) {
      if (findings_.overrides[names.setting]) {
        topic.values[names.setting] = findings_.overrides[names.setting];
      }
    }
    return topic;
  }

  Topic MergeDefaults(const Source& source) {
    Topic topic = Start(source);
    for (const auto& [setting, claim] : ClusterOf(source)) topic.values[setting] = claim.value;
    return topic;
  }

  Topic MergeTopic(const Sources& descriptions) {
    const Source& lead = **std::ranges::max_element(descriptions, {}, &Source::complete);
    const std::map<TopicSetting, Claim>& cluster = ClusterOf(lead);
    Topic topic = Start(lead);
    topic.name = lead.name;
    for (const SettingNames& names : kSettings) {
      if (topic.values[names.setting]) continue;
      std::vector<Claim> claims;
      for (const Source* source : descriptions) CollectClaims(*source, names.setting, claims);
      // A topic that exists already may have been created with any factor.
      const bool inherits = names.setting != TopicSetting::kReplicas || lead.complete;
      if (inherits && cluster.contains(names.setting)) claims.push_back(cluster.at(names.setting));
      if (std::optional<Claim> claim = findings_.InForce(std::move(claims))) {
        topic.values[names.setting] = std::move(claim->value);
      }
    }
    return topic;
  }

  Findings& findings_;
  Sources cluster_sources_;
  std::set<ClusterKey> kafkas_;
  std::set<std::string> cluster_names_;
  std::map<ClusterKey, std::map<TopicSetting, Claim>> clusters_;
  Values of_producers_;
};

}  // namespace

absl::StatusOr<std::vector<Topic>> MergeFindings(Findings& findings) {
  return TopicMerger(findings).Merge();
}

}  // namespace replicheck::settings
