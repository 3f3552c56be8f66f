#include "program/parameters.h"

#include "absl/strings/str_cat.h"
#include "absl/strings/str_join.h"

namespace replicheck {

int Parameters::Number(const std::string& name, const std::string& help, int fallback,
                       Range range) {
  const auto read = options_.Integer(name, fallback, range.least, range.most);
  const int value = static_cast<int>(read.value_or(fallback));
  Record({name, "N",
          absl::StrCat(help, ", ", range.least, " to ", range.most, " (default: ", fallback, ")")},
         absl::StrCat(value), read.status());
  bounds_.push_back(absl::StrCat(name, " ", value));
  return value;
}

bool Parameters::Switch(const std::string& name, const std::string& help, bool fallback) {
  const auto read = options_.Boolean(name, fallback);
  const bool value = read.value_or(fallback);
  Record({name, "true|false", absl::StrCat(help, " (default: ", fallback ? "true" : "false", ")")},
         value ? "true" : "false", read.status());
  return value;
}

std::string Parameters::Choice(const std::string& name, const std::string& help,
                               const std::vector<std::string>& choices) {
  const auto read = options_.Choice(name, choices.at(0), choices);
  std::string value = read.value_or(choices[0]);
  Record({name, absl::StrJoin(choices, "|"), absl::StrCat(help, " (default: ", choices[0], ")")},
         value, read.status());
  return value;
}

void Parameters::Refuse(const std::string& name, const std::string& reason) {
  status_.Update(options_.Refuse(name, reason));
}

std::string Parameters::BoundsText() const { return absl::StrJoin(bounds_, ", "); }

void Parameters::Record(OptionSpec spec, const std::string& value, const absl::Status& status) {
  status_.Update(status);
  settings_.push_back({spec.name, value});
  spec.group = "The model";
  specs_.push_back(std::move(spec));
}

}  // namespace replicheck
