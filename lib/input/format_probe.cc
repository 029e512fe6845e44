#include "input/format_probe.h"

#include "framing/record_reader.h"
#include "message/view.h"

namespace pbtool {

std::optional<Reader::Tally> FormatProbe::tally(std::string_view message) const {
  Warnings unread;
  Reader reader(schema_, limits_, UnknownFields::kIgnore, unread);
  try {
    open_all(reader, type_, reader.start(message));
    return reader.tally();
  } catch (const Error&) {
    return std::nullopt;
  }
}

bool FormatProbe::is_convincing(Reader::Tally tally) const {
  return type_.fields.empty() ? tally.unknown != 0 : tally.known != 0 && !tally.is_mostly_unknown();
}

bool FormatProbe::fits(std::string_view message) const {
  const std::optional<Reader::Tally> found = tally(message);
  return found && is_convincing(*found);
}

std::optional<FormatProbe::Records> FormatProbe::count_records(std::string_view stream,
                                                               const Framing& framing,
                                                               bool may_be_cut) const {
  constexpr uint64_t kMostDecoded = 1000;  // the rest need only be framed
  Input input(stream, nullptr);
  RecordReader records(input, framing.framer(limits_), limits_, false);
  Reader::Tally total;
  Records seen;
  try {
    for (Record record; records.read(record); ++seen.count) {
      seen.empty += record.payload.empty() ? 1 : 0;
      if (seen.count >= kMostDecoded) continue;
      const std::optional<Reader::Tally> found = tally(record.payload);
      if (!found) return std::nullopt;
      total.known += found->known;
      total.unknown += found->unknown;
    }
  } catch (const Error& error) {
    if (!may_be_cut || error.fault() != Fault::kCutShort) return std::nullopt;
  }
  return is_convincing(total) ? std::optional(seen) : std::nullopt;
}

std::optional<std::string> FormatProbe::read_as(const Format& row, std::string_view input) const {
  try {
    if (row.is_binary) {
      std::string bytes = row.encoding != nullptr ? row.encoding->decode(input) : std::string(input);
      return fits(bytes) ? std::optional(std::move(bytes)) : std::nullopt;
    }
    Warnings unread;
    const std::unique_ptr<Parser> parser = row.parser(schema_, {.limits = limits_}, unread);
    Input text(input, nullptr);
    RecordReader records(text, row.splitter_for(type_, limits_), limits_, true);
    std::string bytes;
    for (Record record; records.read(record);) bytes += parser->parse(type_, record.payload);
    return bytes;
  } catch (const Error&) {
    return std::nullopt;
  }
}

}  // namespace pbtool
