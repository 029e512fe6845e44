// Takes one record at a time from its input form to its output form. Each thread has its own.
#pragma once

#include <memory>
#include <optional>
#include <vector>

#include "pipeline/intake.h"
#include "pipeline/job.h"
#include "query/csv.h"

namespace pbtool {

class Converter {
 public:
  // Output is appended to `out`, with the format's separator before each message.
  Converter(const Job& job, Buffer& out);

  // Whether records need only be counted, not looked at.
  static bool only_counts(const Job& job);

  // Returns whether the record passed the conditions. Errors and warnings carry their place in the input.
  bool convert(const Record& record);

  // Prints what is readable of a damaged binary message.
  void convert_salvaged(const Record& record);

  // As raw text, what is left of a stream whose framing is damaged at this record.
  void convert_unframed(uint64_t index, std::string_view rest);

  std::vector<Warning> take_warnings() { return intake_.warnings().take(); }

  // Adds the likely reason to an error that the framer threw.
  void explain(Error& error) const { intake_.explain(error); }

 private:
  bool check_and_print_raw(const Record& record, std::string_view wire);
  void start_raw_record(uint64_t index);
  bool convert_wire(std::string_view wire);
  Value start(std::string_view wire);
  bool passes_hidden_conditions(std::string_view wire);
  void print_selected(const Value& message);
  void warn_of_other_type(bool has_found_something);
  void warn_of_comments(const Record& record);

  template <typename Print>
  void emit(bool is_message, Print print);

  const Job& job_;
  const MessageType& type_;
  Buffer& out_;
  Intake intake_;
  Reader& reader_;
  Buffer wire_;       // a binary message on its way into a frame
  Buffer projected_;  // a message cut down by several selectors
  Buffer expanded_;
  Nesting nesting_;
  Nesting hidden_nesting_;
  std::unique_ptr<Printer> printer_;
  std::optional<CsvRows> csv_;
  bool copies_bytes_;
};

}  // namespace pbtool
