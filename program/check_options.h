// A check's options, gathered from a saved trace, a check file and the command line.

#pragma once

#include <string>
#include <vector>

#include "absl/status/statusor.h"
#include "checker/plan.h"
#include "program/command.h"
#include "text/yaml.h"

namespace replicheck {

// The first is the default.
using Models = std::vector<ModelFamily>;

// Those of every model, each once, and --model.
std::vector<OptionSpec> ModelOptions(const Models& models);

// A map whose keys are the names of `specs`. Keys in `others` are left to the caller.
absl::StatusOr<Options> OptionsOfYaml(const YamlNode& map, const std::string& file,
                                      const std::vector<OptionSpec>& specs,
                                      const std::vector<std::string>& others = {});

// Refuses a file whose optional `schema` key is not 1.
absl::Status CheckSchema(const YamlNode& map, const std::string& file);

// Lays `overrides` over `base` as the model that they name does it.
absl::Status Overlay(const Models& models, Options& base, const Options& overrides);

// The invocation's options over its check file's, over those of --from-trace. `specs` are the
// keys that the file may have.
absl::StatusOr<Options> GatherOptions(const Models& models, const std::vector<OptionSpec>& specs,
                                      const Invocation& invocation);

// Options that belong to no model are ignored; one that belongs to another model is refused.
absl::StatusOr<Plan> PlanOf(const Models& models, const Options& options, Purpose purpose);

// The options that made a saved trace.
Options OptionsOfTrace(const Trace& trace, const std::string& file);

}  // namespace replicheck
