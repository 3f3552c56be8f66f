// A manual page and shell completion, made from the table of commands so that they cannot go stale.

#pragma once

#include <string>

#include "program/command.h"

namespace replicheck {

std::string ManPage(const Program& program);
std::string BashCompletion(const Program& program);
std::string ZshCompletion(const Program& program);

}  // namespace replicheck
