#include "input/diagnose.h"

#include "base/format.h"
#include "base/quote.h"
#include "base/source_text.h"
#include "base/utf8.h"
#include "ecosystem/container.h"
#include "ecosystem/ecosystem.h"
#include "format/json/lexer.h"
#include "input/detect.h"
#include "io/compression.h"
#include "wire/cursor.h"

namespace pbtool {
namespace {

using namespace std::string_view_literals;

struct Evidence {
  const FormatProbe& probe;
  std::string_view input;
  const Framing& tried;

  // Whether these bytes, in place of the input, would have been read.
  bool would_read(std::string_view repaired) const {
    return probe.count_records(repaired, tried).has_value();
  }
};

std::string rewritten_as_wide_text(const Evidence& evidence) {
  const std::optional<std::string_view> encoding = wide_encoding(evidence.input);
  if (!encoding) return {};
  return format(
      "the input is {} text; Windows PowerShell's > rewrites binary output that way, beyond repair, "
      "so write the file again with the program's own output option",
      *encoding);
}

std::string trailing_newline(const Evidence& evidence) {
  for (const std::string_view ending : {"\r\n"sv, "\n"sv}) {
    const std::string_view input = evidence.input;
    if (!input.ends_with(ending) || !evidence.would_read(input.substr(0, input.size() - ending.size())))
      continue;
    return format(
        "the input is valid without its trailing newline, which echo or an editor may have added; "
        "drop it with: head -c -{}",
        ending.size());
  }
  return {};
}

std::string crlf_conversion(const Evidence& evidence) {
  std::string undone;
  for (size_t at = 0; at < evidence.input.size(); ++at) {
    if (evidence.input[at] == '\n' && (at == 0 || evidence.input[at - 1] != '\r')) return {};
    if (!evidence.input.substr(at).starts_with("\r\n")) undone += evidence.input[at];
  }
  if (undone.size() == evidence.input.size() || !evidence.would_read(undone)) return {};
  return "every LF byte has become CRLF, and the input is valid with that undone; copy it in binary mode, "
         "or mark it `binary` in .gitattributes";
}

struct FramingFit {
  const Framing* framing = nullptr;
  FormatProbe::Records records;
};

// The zeros in a fixed-size header also read as empty varint-delimited records, so the fewer of those the
// better.
FramingFit best_framing(const FormatProbe& probe, std::string_view bytes, bool may_be_cut) {
  FramingFit best;
  for (const Framing* framing : all_framings()) {
    const std::optional<FormatProbe::Records> records = probe.count_records(bytes, *framing, may_be_cut);
    if (!records || (may_be_cut && records->count - records->empty < 2)) continue;
    if (best.framing == nullptr || records->empty < best.records.empty) best = {framing, *records};
  }
  return best;
}

std::string other_framing(const Evidence& evidence) {
  for (const bool cut : {false, true}) {
    const auto [framing, records] = best_framing(evidence.probe, evidence.input, cut);
    if (framing == &evidence.tried) break;
    if (framing == nullptr) continue;
    const std::string count = format(" ({}{})", cut ? "at least " : "", count_of(records.count, "record"));
    return format("the input is {}{}; read it with --framing {}", framing->description,
                  framing->holds_many ? count : "", framing->name);
  }
  return {};
}

std::string framed_and_spelled(const Evidence& evidence, const Format& row) {
  if (reads_as_lines(evidence.probe, evidence.input, *row.encoding))
    return format("the input is {}; read it with --from {} --framing lines",
                  framing_in(kBase64LinesFraming, row.encoding, "").description, row.name);
  try {
    const Framing* framing =
        best_framing(evidence.probe, row.encoding->decode(evidence.input), false).framing;
    if (framing == nullptr) return {};
    return format("the input is {}, not binary; read it with --from {}{}", row.description, row.name,
                  framing == &evidence.tried ? "" : format(" --framing {}", framing->name));
  } catch (const Error&) {
    return {};
  }
}

std::string text_given_as_binary(const Evidence& evidence) {
  if (evidence.input.empty() || !is_plain_text(evidence.input)) return {};
  for (const Format* row : all_formats()) {
    if (row->encoding != nullptr) {
      if (std::string found = framed_and_spelled(evidence, *row); !found.empty()) return found;
    } else if (row->parser != nullptr) {
      // Of a stream, the first record will do.
      const std::unique_ptr<Framer> splitter = row->splitter(Limits());
      const std::optional<Frame> first = splitter->next(trim(without_byte_order_mark(evidence.input)), true);
      if (!first || evidence.probe.read_as(*row, first->payload).value_or("").empty()) continue;
      return format("the input is {}, not binary; read it with --from {}", row->description, row->name);
    }
  }
  if (const std::string plain = percent_decoded(evidence.input);
      plain != evidence.input &&
      !framed_and_spelled({evidence.probe, plain, evidence.tried}, format_named("base64")).empty())
    return format("the input is base64, for --from base64, but {}", kPercentRemedy);
  if (is_well_formed(evidence.input) || evidence.input[0] == '\n') return {};
  if (starts_as_json_object(evidence.input)) return "the input is JSON, not binary; read it with --from json";
  return format("the input is plain text, not binary: it starts {}; --from names its format",
                excerpt(evidence.input));
}

std::string rewritten_as_utf8(const Evidence& evidence) {
  if (!is_utf8(evidence.input)) return {};
  if (evidence.input.find("\xEF\xBF\xBD") != std::string_view::npos) {
    return "the input is all UTF-8 and has U+FFFD in it, as when binary is decoded as text, which loses "
           "bytes; "
           "save it again as binary";
  }
  std::string undone;
  const char* end = evidence.input.data() + evidence.input.size();
  for (const char* at = evidence.input.data(); at < end;) {
    const Character character = read_character(at, end);
    if (character.code > 0xFF) return {};
    undone += static_cast<char>(character.code);
    at += character.size;
  }
  if (undone.size() == evidence.input.size() || !evidence.would_read(undone)) return {};
  return "the bytes were taken for Latin-1 and saved as UTF-8; undo that with: iconv -f UTF-8 -t LATIN1";
}

std::string ecosystem_habit(const Evidence& evidence) {
  return ask_ecosystems(&Ecosystem::explain_failure, evidence.input).value_or("");
}

std::string unmarked_container(const Evidence& evidence) { return container_hint(evidence.input); }

// Almost nothing else unpacks to just the size that it starts with.
std::string snappy_block(const Evidence& evidence) {
  if (evidence.input.size() < 4 || !is_snappy_block(evidence.input)) return {};
  return "the input is a block of Snappy, as Prometheus' remote write sends; read it with --compression "
         "snappy";
}

std::string compressed_again(const Evidence& evidence) {
  const Compression* compression = compression_by_header(evidence.input);
  constexpr size_t kMost = size_t{64} << 20;
  if (compression == nullptr || !try_decompress(evidence.input, *compression, kMost)) return {};
  return format("the bytes are compressed with {}; to see inside, decompress them first", compression->name);
}

}  // namespace

bool reads_as_lines(const FormatProbe& probe, std::string_view text, const TextEncoding& encoding) {
  const std::optional<FormatProbe::Records> records =
      probe.count_records(text, framing_in(kBase64LinesFraming, &encoding, ""));
  return records && records->count > 1 &&
         (has_message_per_line(text, encoding, probe.type()) ||
          text.find_first_of("\"'%") != std::string_view::npos);
}

std::string container_hint(std::string_view input) {
  for (const Framing* framing : all_containers()) {
    if (const auto resembles = framing->container->resembles; resembles != nullptr && resembles(input))
      return format("the input is {}; read it with --framing {}", framing->description, framing->name);
  }
  return {};
}

std::string explain_failure(const FormatProbe& probe, std::string_view input, const Framing& tried) {
  if (tried.container != nullptr || tried.encoding != nullptr) return {};
  const Evidence evidence = {probe, input, tried};
  for (const auto explain :
       {rewritten_as_wide_text, snappy_block, unmarked_container, trailing_newline, crlf_conversion,
        other_framing, ecosystem_habit, text_given_as_binary, compressed_again, rewritten_as_utf8}) {
    if (std::string explanation = explain(evidence); !explanation.empty()) return explanation;
  }
  return {};
}

}  // namespace pbtool
