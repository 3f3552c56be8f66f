#include <algorithm>
#include <map>

#include "absl/strings/ascii.h"
#include "absl/strings/str_cat.h"
#include "absl/strings/str_format.h"
#include "absl/strings/str_join.h"
#include "absl/strings/str_replace.h"
#include "absl/strings/str_split.h"
#include "program/commands/shell_help.h"

namespace replicheck {
namespace {

// What can stand for a value, going by its name: "text|json", "FILE", "DIR".
struct Completable {
  explicit Completable(const std::string& name)
      : files(name.find("FILE") != std::string::npos || name.ends_with(".yaml") || name == "TRACE"),
        folders(name == "DIR") {
    if (name.find('|') != std::string::npos && name == absl::AsciiStrToLower(name)) {
      words = absl::StrReplaceAll(name, {{"|", " "}});
    }
  }

  bool files;
  bool folders;
  std::string words;
};

// For "" and for each group such as "trace": the words that can follow, with their summaries.
std::map<std::string, std::map<std::string, std::string>> NextWords(const Program& program) {
  std::map<std::string, std::map<std::string, std::string>> next;
  for (const Command& command : program.commands) {
    const std::pair<std::string, std::string> words = absl::StrSplit(command.name, ' ');
    std::string& summary = next[""][words.first];
    if (words.second.empty()) {
      summary = command.summary;
    } else {
      absl::StrAppend(&summary, summary.empty() ? "Commands: " : ", ", words.second);
      next[words.first][words.second] = command.summary;
    }
  }
  return next;
}

std::string ShellQuoted(const std::string& text) {
  return "'" + absl::StrReplaceAll(text, {{"'", "'\\''"}}) + "'";
}

std::string BashAction(const Completable& value) {
  if (value.files || value.folders) return value.files ? "paths=-f" : "paths=-d";
  return "words=" + ShellQuoted(value.words);
}

std::string BashCase(const Command& command) {
  std::string cases;
  std::string names = "--help";
  for (const OptionSpec& spec : command.options) {
    names += " --" + spec.name;
    if (spec.value_name.empty()) continue;
    absl::StrAppend(&cases, "    --", spec.name, ") ", BashAction(Completable(spec.value_name)),
                    " ;;\n");
  }
  const std::string options = "words=" + ShellQuoted(names);
  return absl::StrFormat(
      "  '%s '*)\n    case $previous in\n%s    *) if [[ $word == -* ]]; then %s; else %s; fi ;;\n"
      "    esac ;;\n",
      command.name, cases, options,
      command.most_operands == 0 ? options : BashAction(Completable(command.operand_name)));
}

std::string ZshValue(const std::string& name) {
  const Completable value(name);
  std::string action = value.words.empty() ? " " : "(" + value.words + ")";
  if (value.files || value.folders) action = value.files ? "_files" : "_files -/";
  return absl::StrCat(":", absl::StrReplaceAll(name, {{":", "\\:"}}), ":", action);
}

std::string ZshCase(const Command& command) {
  std::vector<std::string> specs = {"'--help[Show help]'"};
  for (const OptionSpec& spec : command.options) {
    const std::string help = absl::StrReplaceAll(spec.help, {{"[", "\\["}, {"]", "\\]"}});
    const bool flag = spec.value_name.empty();
    specs.push_back(
        ShellQuoted(absl::StrCat(spec.repeatable ? "*--" : "--", spec.name, flag ? "[" : "=[", help,
                                 "]", flag ? "" : ZshValue(spec.value_name))));
  }
  if (command.most_operands != 0) {
    specs.push_back(
        ShellQuoted((command.most_operands == 1 ? "1" : "*") + ZshValue(command.operand_name)));
  }
  return absl::StrFormat(
      "'%1$s '*)\n  shift %2$d words\n  ((CURRENT -= %2$d))\n  _arguments \\\n    %3$s ;;\n",
      command.name, std::ranges::count(command.name, ' ') + 1, absl::StrJoin(specs, " \\\n    "));
}

}  // namespace

std::string BashCompletion(const Program& program) {
  std::string cases;
  for (const Command& command : program.commands) cases += BashCase(command);
  for (const auto& [group, next] : NextWords(program)) {
    std::string words = group.empty() ? "--help --version" : "--help";
    for (const auto& entry : next) words += " " + entry.first;
    absl::StrAppend(&cases, "  '", group, " ') words=", ShellQuoted(words), " ;;\n");
  }
  // Bash makes three words of --name=value.
  return absl::StrFormat(R"(# shellcheck shell=bash
_%1$s() {
  local word=${COMP_WORDS[COMP_CWORD]} previous=${COMP_WORDS[COMP_CWORD - 1]} words='' paths=''
  [[ $word != = ]] || word=''
  [[ $previous != = ]] || previous=${COMP_WORDS[COMP_CWORD - 2]}
  case "${COMP_WORDS[*]:1:COMP_CWORD-1} " in
%2$s  esac
  if [[ -n $paths ]]; then
    compopt -o filenames 2>/dev/null
    mapfile -t COMPREPLY < <(compgen "$paths" -- "$word")
  else
    mapfile -t COMPREPLY < <(compgen -W "$words" -- "$word")
  fi
}
complete -F _%1$s %1$s
)",
                         program.name, cases);
}

std::string ZshCompletion(const Program& program) {
  std::string cases;
  for (const Command& command : program.commands) cases += ZshCase(command);
  for (const auto& [group, next] : NextWords(program)) {
    absl::StrAppend(&cases, "'", group, " ')\n  next=(");
    for (const auto& [word, summary] : next) {
      absl::StrAppend(&cases, "\n    ", ShellQuoted(absl::StrCat(word, ":", summary)));
    }
    cases += ")\n  _describe command next ;;\n";
  }
  return absl::StrFormat("#compdef %s\nlocal -a next\ncase \"${words[2,CURRENT-1]} \" in\n%sesac\n",
                         program.name, cases);
}

}  // namespace replicheck
