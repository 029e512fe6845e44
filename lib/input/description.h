// What a probe has found out about an input, as plain data, and the options that it goes by.
#pragma once

#include <string>

#include "ecosystem/ecosystem.h"
#include "io/compression.h"
#include "pbtool/options.h"

namespace pbtool {

// What a person gave, and what the command adds to that.
struct ReadOptions : InputOptions {
  // A method becomes a `type`, and `flat` a `dialect`.
  ReadOptions(const InputOptions& given, SchemaSources sources);

  // With what the first fitting rule of `files` says.
  ReadOptions for_file(const std::string& path) const;
  const FileRule* rule_for(const std::string& path) const;

  SchemaSources schemas;
  bool framing_may_yield = false;  // to one that identifies itself
  bool keeps_every_byte = false;   // nothing is taken off that could not be put back the same
  bool reads_stored_json = true;   // a store may hold JSON in the place of a binary message
  bool as_given = false;           // as in ParseOptions
  ShapeRequest shape_request;

  // For an output that can hold unknown fields, or else one that cannot.
  UnknownFields unknown_fields(bool are_held = true) const {
    return ignore_unknown ? UnknownFields::kIgnore : are_held ? UnknownFields::kKeep : UnknownFields::kReport;
  }
};

struct InputDescription {
  enum TypeSource : uint8_t { kNowhere, kFileName, kHeader, kOption };

  std::string path;
  std::string name;  // for messages
  const Compression* compression = nullptr;
  const Compression* inner_compression = nullptr;  // inside hex or base64
  const Format* format = nullptr;
  const Framing* framing =
      &kNoFraming;  // of binary input; for text, the one that is meant for its binary form
  TextHeader header = {};
  std::shared_ptr<const CsvHeader> table = nullptr;
  RecordType type = {};
  TypeSource type_source = kNowhere;
  const Ecosystem* forced_dialect = nullptr;
  const MessageType* peer_type =
      nullptr;  // of the input that it is compared with, if that forced the dialect
  Signature signature = Signature::kNone;  // it is looked for only in inputs that are compared

  std::shared_ptr<Classifier> classifier = nullptr;
  bool types_may_differ = false;  // among its records, or from those of the other inputs of the run

  // What stood before the first record, and the words for it.
  std::string prefix = {};
  std::string_view prefix_name = {};

  bool is_stream() const { return framing->holds_many; }
  bool has_keys() const { return framing->container != nullptr; }
  bool has_types() const { return type.is_known() || classifier != nullptr; }
  const Format& format_of(const RecordType& own) const {
    return own.format != nullptr ? *own.format : *format;
  }

  std::unique_ptr<Framer> make_framer(const Limits& limits) const;
  // For the records of one type, or nullptr if they are binary.
  std::unique_ptr<Parser> make_parser(const RecordType& own, const ReadOptions& options, size_t threads,
                                      Warnings& warnings) const;

  // The type that a text header names, whether or not the input is read as that.
  std::string declared_type() const { return format->has_comment_header ? header.message : ""; }
};

// An input with its compression and its hex or base64 taken off. Nothing has been read from it.
struct ProbedInput : InputDescription {
  ProbedInput(InputDescription description, Input unwrapped)
      : InputDescription(std::move(description)),
        bytes(std::move(unwrapped)),
        file_(bytes.is_stable() ? bytes.window() : "") {
    if (file_.empty() && is_stream()) piped_start_ = bytes.window();
  }

  // The input from its start, as far as it was at hand when it was probed, for explaining a failure.
  std::string_view sample() const { return file_.empty() ? piped_start_ : file_; }

  Input bytes;

 private:
  std::string_view file_;
  std::string piped_start_;
};

}  // namespace pbtool
