// What the installed classes share.
#pragma once

#include "base/format.h"
#include "base/warnings.h"
#include "io/output.h"
#include "output/record_writer.h"
#include "pbtool/messages.h"

namespace pbtool {

// Their private parts.
struct Internals {
  static const std::shared_ptr<const Schema>& schema(const SchemaSet& set) { return set.schema_; }
  static const SchemaSources& sources(const SchemaSet& set) { return set.sources_; }
  static const std::shared_ptr<const RecordType>& type(const Message& message) { return message.type_; }
  static const Limits& limits(const Message& message) { return message.limits_; }

  static Message message(std::shared_ptr<const RecordType> type, std::string_view bytes,
                         const Limits& limits) {
    Message message;
    message.type_ = std::move(type);
    message.bytes_ = std::make_shared<const std::string>(bytes);
    message.limits_ = limits;
    return message;
  }
};

// Calls `action()`, and throws any trouble as a Failure.
template <typename Action>
auto guarded(Action action) {
  try {
    return action();
  } catch (const Error& error) {
    throw Failure(error.diagnostic());
  } catch (const ClosedPipe&) {
    throw Failure(Diagnostic{"nothing reads the output any more"});
  }
}

// The caller's reporter or, if there is none, one that throws every warning and error.
Reporter& given_or_strict(Reporter* reporter);

// Prints messages of one type into `out`.
struct MessagePrinter {
  MessagePrinter(const RecordType& type, const RecordForm& form, const Limits& limits)
      : reader(*type.schema, limits,
               form.format->holds_unknown_fields ? UnknownFields::kKeep : UnknownFields::kReport, warnings),
        encoder(form, reader, out) {}

  // What has been printed since the last call, without the separator at its start.
  std::string take_text();

  Warnings warnings;
  Reader reader;
  Buffer out;
  RecordEncoder encoder;
};

}  // namespace pbtool
