// The way into a record, for every command: it is opened, it is parsed to wire bytes, and whatever goes wrong
// with it gets its place in the input and its likely reason. It serves one thread and one type.
#pragma once

#include "input/description.h"
#include "message/reader.h"

namespace pbtool {

// Takes off what wraps one record inside its frame, and finds its type. What is unpacked lies in `scratch`.
void open_record(Record& record, const ProbedInput& input, const Limits& limits, Buffer& scratch);

// Gives a diagnostic the place of a record. With `is_within`, its own line or offset counts from the payload.
void place_in_input(Diagnostic& diagnostic, const ProbedInput& input, const Record& record, bool is_within);

class RecordDecoder {
 public:
  // With `rewrites`, the reader is also used on bytes made from the record's, which have no offsets in the
  // input.
  RecordDecoder(const ProbedInput& input, const RecordType& type, const ReadOptions& options,
                bool holds_unknown_fields, bool rewrites);

  Reader& reader() { return reader_; }
  Warnings& warnings() { return warnings_; }

  // Calls `use(wire)`, which is to read the bytes with reader(). They are valid until the next call.
  template <typename Use>
  void decode(const Record& record, Use use) {
    try {
      use(wire_of(record));
      if (reader_.tally().is_mostly_unknown()) check_type(record);
    } catch (Error& error) {
      if (error.fault() == Fault::kSystem) throw;
      place_warnings(record);
      explain(error, record);
      throw;
    }
    place_warnings(record);
  }

 private:
  std::string_view wire_of(const Record& record);
  void check_header(const Record& record);
  void check_type(const Record& record);
  void explain(Error& error, const Record& record) const;
  void add_reason(Diagnostic& diagnostic, const Record& record) const;
  void place_warnings(const Record& record);
  void place(Diagnostic& diagnostic, const Record& record) const;

  const ProbedInput& input_;
  const RecordType& type_;
  const ReadOptions& options_;
  bool rewrites_;
  Warnings warnings_;
  Reader reader_;
  std::unique_ptr<Parser> parser_;
};

}  // namespace pbtool
