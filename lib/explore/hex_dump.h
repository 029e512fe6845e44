// The output of inspect: a row for each field, frame header and stretch of damage.
#pragma once

#include "explore/dissect.h"

namespace pbtool {

struct DumpStyle {
  bool as_json = false;
  bool color = false;
  bool folds = true;  // long values
  size_t width = 100;
};

class HexDump final : public Dissector::Visitor {
 public:
  // It has `input`, which is to be walked, keep the bytes that are still to be shown.
  HexDump(Input& input, Sink& out, DumpStyle style);

  void value(const Dissector& walk, const Part& part) override;
  void open(const Dissector& walk, const Part& part) override;
  void close(const Dissector& walk, const Part& part) override;
  void other(const Dissector& walk, Dissector::Role role, uint64_t offset, uint64_t size,
             const std::string& text) override;
  void pause() override;

  // Writes the rows that are still held.
  void write_rest();

 private:
  struct Row;

  void add_field(const Dissector& walk, const Part& part, Row row);
  void add(const Dissector& walk, const Row& row);
  void add_json(const Dissector& walk, const Row& row);
  std::string hex_of(const Row& row, uint64_t from) const;
  std::string annotation(const Dissector& walk, const Row& row) const;

  const Input& input_;
  Sink& sink_;
  Buffer out_;
  DumpStyle style_;
  size_t offset_digits_;
  size_t line_bytes_;
  std::optional<uint64_t> record_;
};

}  // namespace pbtool
