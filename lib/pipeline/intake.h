// The way into a record, for every command: it is parsed to wire bytes, and whatever goes wrong with it gets
// its place in the input and its likely reason. Each thread has its own.
#pragma once

#include <memory>

#include "framing/record_reader.h"
#include "message/reader.h"
#include "pipeline/opened_input.h"

namespace pbtool {

class Intake {
 public:
  // With `rewrites`, the reader is also used on bytes made from the record's, which have no offsets in the
  // input.
  Intake(const OpenedInput& input, const InputSettings& settings, UnknownFields unknown_fields,
         bool rewrites = false);

  Reader& reader() { return reader_; }
  Warnings& warnings() { return warnings_; }

  // Calls `use(wire)`, which is to read the bytes with reader(). They are valid until the next call.
  template <typename Use>
  void take(const Record& record, Use use) {
    const size_t earlier_warnings = warnings_.pending().size();
    try {
      use(wire_of(record));
      if (reader_.tally().is_mostly_unknown()) check_type(record);
    } catch (Error& error) {
      if (error.fault() == Fault::kSystem) throw;
      place_warnings(earlier_warnings, record);
      explain(error, record);
      throw;
    }
    place_warnings(earlier_warnings, record);
  }

  // Adds the likely reason to an error that the framer threw.
  void explain(Error& error) const;

 private:
  std::string_view wire_of(const Record& record);
  void check_type(const Record& record);
  void explain(Error& error, const Record& record) const;
  std::string explanation(const Record& record) const;
  void place_warnings(size_t first, const Record& record);
  void place(Diagnostic& diagnostic, const Record& record) const;

  const OpenedInput& input_;
  const InputSettings& settings_;
  const MessageType& type_;
  bool rewrites_;
  Warnings warnings_;
  Reader reader_;
  std::unique_ptr<Parser> parser_;
};

}  // namespace pbtool
