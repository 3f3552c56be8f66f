// Tells a file's syntax from its content.

#pragma once

#include "audit/settings/read.h"

namespace replicheck::settings {

enum class Syntax { kProperties, kYaml, kTopicsDescribe, kConfigsDescribe };

// The name decides only for text that is both YAML and properties: flat "key: value" lines.
Syntax DetectSyntax(const InputFile& file);

}  // namespace replicheck::settings
