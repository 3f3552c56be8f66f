// The words with which an expression reads a state.

#pragma once

#include <optional>
#include <vector>

#include "model/kafka/reduce/observed.h"
#include "properties/kafka/expression/value.h"

namespace replicheck::expression {

struct Reading {
  const kafka::Broker& broker() const { return state.broker(id()); }
  BrokerId id() const { return static_cast<BrokerId>(owner); }
  RecordId record() const { return static_cast<RecordId>(owner); }

  const kafka::Config& config;
  const kafka::State& state;
  Value owner;  // The broker or record before the dot.
  Value index;  // What is in the brackets.
};

// What a search must add or keep for a word to have its true value in every state.
struct Needs {
  void Add(const Needs& other);

  kafka::Observed observed;
  kafka::Clients clients;
  bool zones = false;
};

struct Word {
  std::optional<Type> owner;  // Set for a field.
  const char* name;           // "brokers", "controller.isr", or a field's "hw".
  Type type;
  Value (*read)(const Reading&);
  Needs needs = {};
  const char* none_when = nullptr;  // Set if it can lack a value.
  std::optional<Type> index = {};
};

const std::vector<Word>& Vocabulary();

}  // namespace replicheck::expression
