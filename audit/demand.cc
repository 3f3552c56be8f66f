#include "audit/demand.h"

#include <algorithm>
#include <numeric>

#include "model/kafka/config_options.h"
#include "text/status.h"
#include "text/words.h"

namespace replicheck::audit {
namespace {

using kafka::Fault;

constexpr std::array<Fault, kafka::kFaultKinds> kHarshestFirst = {
    Fault::kDiskWipe,  Fault::kPowerLoss,    Fault::kKill,
    Fault::kIsolation, Fault::kCleanRestart, Fault::kLeaderMove};

void AddMixes(Mix mix, std::size_t rank, int left, std::vector<Mix>& mixes) {
  if (rank == kHarshestFirst.size()) {
    if (left == 0) mixes.push_back(mix);
    return;
  }
  for (int count = left; count >= 0; --count) {
    mix[static_cast<int>(kHarshestFirst[rank])] = count;
    AddMixes(mix, rank + 1, left - count, mixes);
  }
}

bool IsWithin(const Mix& mix, const Mix& limits) {
  return std::ranges::equal(mix, limits, std::less_equal());
}

}  // namespace

int SizeOf(const Mix& mix) { return std::accumulate(mix.begin(), mix.end(), 0); }

std::string MixText(const Mix& mix) {
  std::vector<std::string> parts;
  for (int count = SizeOf(mix); count > 0; --count) {
    for (int kind = 0; kind < kafka::kFaultKinds; ++kind) {
      if (mix[kind] == count) parts.push_back(Counted(count, kafka::FaultTable()[kind].noun));
    }
  }
  return parts.empty() ? "no fault" : Listed(parts);
}

std::vector<Mix> MixesOfSize(int size) {
  std::vector<Mix> mixes;
  AddMixes({}, 0, size, mixes);
  return mixes;
}

Demand Demand::AnyKind(int total) {
  Demand demand{.total = total};
  demand.limits.fill(total);
  return demand;
}

Demand Demand::UpTo(const Mix& mix) { return {SizeOf(mix), mix}; }

Demand Demand::AtMost(int faults) const {
  Demand fewer{std::min(total, faults), limits};
  for (int& limit : fewer.limits) limit = std::min(limit, fewer.total);
  return fewer;
}

Demand Demand::WithStopsAsWipes() const {
  Demand wiping = *this;
  for (const Fault stop : {Fault::kKill, Fault::kPowerLoss, Fault::kCleanRestart}) {
    wiping.limits[static_cast<int>(Fault::kDiskWipe)] +=
        std::exchange(wiping.limits[static_cast<int>(stop)], 0);
  }
  return wiping.AtMost(total);
}

bool Demand::Allows(const Mix& mix) const { return SizeOf(mix) <= total && IsWithin(mix, limits); }

bool Demand::Includes(const Demand& other) const {
  return other.total <= total && IsWithin(other.limits, limits);
}

std::string Demand::Text() const {
  if (total == 0) return "a run without faults";
  if (*this == AnyKind(total)) return "any " + Counted(total, "fault");
  if (SizeOf(limits) == total) return MixText(limits);
  return Counted(total, "fault") + " from among " + MixText(limits);
}

std::vector<Setting> Demand::Settings() const {
  const bool is_sum = total > 0 && SizeOf(limits) == total;
  std::vector<Setting> settings;
  if (!is_sum) settings.push_back({"faults", absl::StrCat(total)});
  for (int kind = 0; kind < kafka::kFaultKinds; ++kind) {
    if (limits[kind] == (is_sum ? 0 : total)) continue;
    settings.push_back({kafka::FaultTable()[kind].option, absl::StrCat(limits[kind])});
  }
  return settings;
}

std::vector<OptionSpec> DemandOptions() {
  const std::string group = "What each topic has to survive";
  std::vector<OptionSpec> specs = {
      {"faults", "N", "Faults of all kinds together (2 if no fault option is given)", group}};
  for (const kafka::FaultInfo& fault : kafka::FaultTable()) {
    specs.push_back({fault.option, "N", fault.help, group});
  }
  return specs;
}

absl::StatusOr<Demand> ReadDemand(const Options& options) {
  Options faults;
  for (const OptionSpec& spec : DemandOptions()) {
    for (const OptionValue& value : options.All(spec.name)) {
      faults.Add(spec.name, value.text, value.origin);
    }
  }
  ASSIGN_OR_RETURN(const kafka::Config config, kafka::ReadConfig(faults));
  return Demand{config.max_faults, config.fault_limits};
}

}  // namespace replicheck::audit
