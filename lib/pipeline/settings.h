// What a person asked of decode, encode or convert. An empty string is an option that was not given.
#pragma once

#include <cstdint>
#include <string>
#include <vector>

#include "base/limits.h"
#include "base/threads.h"
#include "format/codec.h"
#include "message/reader.h"
#include "schema/load.h"

namespace pbtool {

// How to read an input.
struct InputSettings {
  SchemaSources schemas = {};
  std::string type = {};
  std::string from = {};
  std::string framing = {};
  std::string dialect = {};  // a name from the table, or "proto" for no shape but ProtoJSON
  bool assume_binary =
      false;  // if neither `from` nor the file's name says otherwise; if not, go by the content
  bool framing_may_yield = false;  // to one that identifies itself
  bool raw = false;
  bool keeps_every_byte = false;  // with `raw`: nothing is taken off that could not be put back the same
  bool as_given = false;          // as in ParseOptions
  bool reads_stored_json = true;  // in place of binary, as etcd holds custom resources
  bool follow = false;
  bool ignore_unknown = false;
  Limits limits = {};
  uint64_t threads = usable_cores();

  // For an output that can hold unknown fields, or else one that cannot.
  UnknownFields unknown_fields(bool are_held = true) const {
    return ignore_unknown ? UnknownFields::kIgnore : are_held ? UnknownFields::kKeep : UnknownFields::kReport;
  }
};

struct ConvertSettings {
  static constexpr uint64_t kNoLimit = UINT64_MAX;

  InputSettings input;
  std::vector<std::string> files;

  std::string output;
  std::string to;
  std::string out_framing;
  uint64_t schema_id = kNoLimit;  // for Confluent output
  std::string color = "auto";
  PrintOptions print;

  bool expand = false;
  std::vector<std::string> as;
  std::vector<std::string> select;
  std::vector<std::string> where;
  uint64_t skip = 0;
  uint64_t limit = kNoLimit;
  bool count = false;

  bool keep_going = false;
  bool shows_damage = false;  // as --raw does: a damaged record is printed whole
};

}  // namespace pbtool
