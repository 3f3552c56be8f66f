// The commands of replicheck. Each is defined in the file of its name.

#pragma once

#include "program/command.h"

namespace replicheck {

Command SettingsCommand();
Command TraceExportCommand();
Command TraceShowCommand();

Program Replicheck();

}  // namespace replicheck
