// Tries a reading of some bytes to see whether it fits, for detection and for explaining failures.
#pragma once

#include <optional>
#include <string>
#include <string_view>

#include "format/formats.h"

namespace pbtool {

class FormatProbe {
 public:
  FormatProbe(const Schema& schema, const MessageType& type, const Limits& limits)
      : schema_(schema), type_(type), limits_(limits) {}

  const MessageType& type() const { return type_; }

  // Whether the bytes are a valid message whose fields are mostly those of the type.
  bool fits(std::string_view message) const;

  struct Records {
    uint64_t count = 0;
    uint64_t empty = 0;
  };

  // How many records there are, if all of `stream` is in this framing and they fit together. If the stream
  // `may_be_cut`, a last record that is cut short does not count against it.
  std::optional<Records> count_records(std::string_view stream, const Framing& framing,
                                       bool may_be_cut = false) const;

  // The wire bytes of all the messages in `input`, read in this format, if they parse and fit.
  std::optional<std::string> read_as(const Format& row, std::string_view input) const;

 private:
  std::optional<Reader::Tally> tally(std::string_view message) const;
  bool is_convincing(Reader::Tally tally) const;

  const Schema& schema_;
  const MessageType& type_;
  Limits limits_;
};

}  // namespace pbtool
