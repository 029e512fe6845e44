// The output of inspect: a row for each field, frame header and stretch of damage.
#pragma once

#include "base/color.h"
#include "explore/dissect.h"

namespace pbtool {

struct DumpStyle {
  bool as_json = false;
  bool color = false;
  bool folds = true;  // long values
  size_t width = 100;
  size_t offset_digits = 6;
};

class HexDump final : public Dissector::Visitor {
 public:
  HexDump(Buffer& out, DumpStyle style)
      : out_(out),
        style_(style),
        line_bytes_(style.width < 100   ? 8
                    : style.width < 140 ? 12
                                        : 16) {}

  void value(const Dissector& walk, const Part& part) override;
  void open(const Dissector& walk, const Part& part) override;
  void close(const Dissector& walk, const Part& part) override;
  void other(const Dissector& walk, Dissector::Role role, uint64_t offset, uint64_t size,
             const Dissector::Describe& describe) override;

 private:
  struct Row;

  void add_field(const Dissector& walk, const Part& part, Row& row);
  void add(const Dissector& walk, const Row& row);
  void add_json(const Dissector& walk, const Row& row);
  void add_text(Color color, std::string_view text);
  void add_offset(uint64_t offset);
  void add_hex(const Dissector& walk, const Row& row, uint64_t from);
  void add_annotation(const Dissector& walk, const Row& row);

  Buffer& out_;
  DumpStyle style_;
  size_t line_bytes_;
  std::optional<uint64_t> record_;
  Buffer line_;
  Buffer value_;  // these two hold the texts of the current row
  Buffer note_;
};

}  // namespace pbtool
