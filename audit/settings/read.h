// Reads Kafka settings from files of any known form, and merges them as Kafka would.

#pragma once

#include <cstddef>
#include <functional>
#include <optional>
#include <string>
#include <vector>

#include "absl/status/statusor.h"
#include "audit/settings/settings.h"
#include "text/encoding.h"
#include "text/options.h"

namespace replicheck::settings {

// Brokers and clusters in all files together. Topics have no limit but the size of a file.
inline constexpr std::size_t kMaxBrokers = 2'000;

// The options that supply or override what the files state.
std::vector<OptionSpec> SettingsOptions();

// The path "-" is standard input. Options other than SettingsOptions are left alone.
absl::StatusOr<Reading> ReadSettings(const std::vector<std::string>& paths, const Options& options);

struct InputFile {
  std::string name;
  DecodedText contents;
};

// What files can refer to outside themselves. By default, nothing is there.
struct Surroundings {
  using Lookup = std::function<std::optional<std::string>(const std::string&)>;
  static std::optional<std::string> Nothing(const std::string& /*name*/) { return std::nullopt; }

  Lookup variable = Nothing;
  Lookup file = Nothing;
};

// ReadSettings for text that is already in memory.
absl::StatusOr<Reading> ParseSettings(const std::vector<InputFile>& files, const Options& options,
                                      const Surroundings& surroundings = {});

}  // namespace replicheck::settings
