// ${...} in values. Only values that matter are ever expanded.

#pragma once

#include <functional>
#include <optional>
#include <string>

#include "audit/settings/values.h"

namespace replicheck::settings {

enum class PlaceholderSyntax {
  kCompose,  // $NAME, ${NAME}, ${NAME:-default}, ${NAME:+other}, ${NAME:?error}, $$
  kSpring,   // ${name}, ${name:default}
};

struct Variable {
  std::string value;
  std::string from;      // "the environment", or a file and line.
  bool literal = false;  // Its value holds no placeholders.
};

using Variables = std::function<std::optional<Variable>(const std::string& name)>;

// Notes in the origin what was put in. An unset variable gives "" and makes the entry unknown.
Entry Expand(Entry entry, PlaceholderSyntax syntax, const Variables& variables);

}  // namespace replicheck::settings
