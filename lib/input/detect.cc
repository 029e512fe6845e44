#include "input/detect.h"

#include <algorithm>
#include <set>

#include "base/format.h"
#include "base/source_text.h"
#include "base/utf8.h"
#include "ecosystem/ecosystem.h"
#include "wire/cursor.h"

namespace pbtool {
namespace {

constexpr size_t kSample = size_t{1} << 20;

enum class Answer : uint8_t { kNo, kYes, kUnsure };

Answer reads_as_fields(std::string_view bytes, bool complete) {
  WireField field;
  const WireStatus status = Cursor(bytes).skip_fields(field);
  if (complete) return status == WireStatus::kEnd ? Answer::kYes : Answer::kNo;
  return status == WireStatus::kEnd || is_cut_short(status) ? Answer::kUnsure : Answer::kNo;
}

Answer reads_as_it_is(const Input& input, const Framing* framing, const Limits& limits) {
  if (framing == nullptr || !framing->holds_many) return reads_as_fields(input.window(), input.is_complete());
  try {
    const std::unique_ptr<Framer> framer = framing->framer(limits);
    const std::optional<Frame> first = framer->next(input.window(), input.is_complete());
    return first ? reads_as_fields(first->payload, true) : Answer::kUnsure;
  } catch (const Error&) {
    return Answer::kNo;
  }
}

// Whether the first bytes decompress without a fault. A few bytes can do so by chance, so they must also end
// properly.
bool starts_to_decompress(const Input& input, const Compression& compression) {
  constexpr size_t kTried = 4096;
  constexpr size_t kConvincing = 256;
  std::string_view bytes = input.window().substr(0, kTried);
  const std::unique_ptr<Transform> transform = compression.decompressor();
  std::string room(size_t{64} << 10, '\0');
  try {
    for (size_t total = 0; !bytes.empty() && total < kSample; total += room.size()) {
      char* to = room.data();
      if (transform->run(bytes, to, to + room.size(), Transform::Mode::kMore)) return true;
    }
  } catch (const Error&) {
    return false;
  }
  return !input.is_complete() || input.window().size() >= kConvincing;
}

std::string_view visible_part(std::string_view text) { return trim(without_byte_order_mark(text)); }

// Nothing unless the line is a well-formed message, which may be compressed.
std::optional<std::vector<uint32_t>> field_numbers_in(std::string_view line, const TextEncoding& encoding) {
  try {
    std::string bytes = encoding.decode(line);
    if (const Compression* compression = compression_by_header(bytes);
        compression != nullptr && !is_well_formed(bytes))
      bytes = try_decompress(bytes, *compression, 64 * kSample).value_or(bytes);
    std::vector<uint32_t> numbers;
    Cursor cursor(bytes);
    for (WireField field; cursor.read(field);) numbers.push_back(field.number);
    return cursor.at_end() && !bytes.empty() ? std::optional(numbers) : std::nullopt;
  } catch (const Error&) {
    return std::nullopt;
  }
}
// After any comments, unless they are a header of text format.
bool opens_with_separator(std::string_view text) {
  for (const std::string_view line : split(text, '\n')) {
    const bool is_comment = trim(line).starts_with('#') && !line.starts_with("# proto-");
    if (!is_comment && !trim(line).empty()) return line.starts_with("---");
  }
  return false;
}

// Reads until there is enough to go by: all of a small message, or the start of a stream.
std::string_view take_sample(Input& input, bool is_stream) {
  for (; !input.is_complete() && input.window().size() < kSample; input.read_more()) {
    const std::string_view seen = input.window();
    if (seen.starts_with('{') || has_control_bytes(seen) || seen.find("\n---") != std::string_view::npos)
      break;
    if (is_stream && visible_part(seen).size() > 2 && seen.ends_with('\n')) break;
  }
  return input.window().substr(0, kSample);
}

// The formats that the sample reads well in, one for each meaning. If there is none, the likeliest.
std::vector<const Format*> formats_of(std::string_view sample, const Input& input, const FormatProbe& probe,
                                      bool is_stream) {
  const Signature sign = ask_ecosystems(&Ecosystem::find_signature, sample);
  if (sign == Signature::kInValue) return {&kBinaryFormat};
  if (wide_encoding(sample)) return {&kTextFormat};  // whose parser names the encoding
  // Text with a stray control character gets a better error as text.
  const bool stray = sample.size() > 16 && !has_control_bytes(sample.substr(0, 16)) && sample[0] != '\n' &&
                     !is_stream && reads_as_fields(input.window(), input.is_complete()) == Answer::kNo;
  if (has_control_bytes(sample) && !stray) return {&kBinaryFormat};

  // Without a type nothing with field names parses, so the sign of a manifest has to do.
  const Format& yaml = kYamlFormat;
  if (sign == Signature::kInYaml && probe.type().fields.empty()) return {&yaml};

  const std::string_view text = visible_part(sample);
  std::vector<const Format*> candidates;
  for (const Format* row : all_formats()) {
    if (row == &kBinaryFormat || (row->may_start != nullptr && row->may_start(text)))
      candidates.push_back(row);
  }
  // Of a longer input, only the records that are whole can be tried.
  const bool is_whole = input.is_complete() && sample.size() != kSample;
  const size_t last_separator = sample.rfind("\n---");
  if (sample.starts_with('{') || (!is_whole && last_separator == std::string_view::npos))
    return {candidates.front()};
  const std::string_view tried = is_whole ? sample : sample.substr(0, last_separator + 1);

  std::vector<const Format*> formats;
  std::vector<std::string> meanings;
  for (const Format* row : candidates) {
    std::optional<std::string> read = probe.read_as(*row, tried);
    if (!read) continue;
    // A --- at the start ends an empty record in text format, and in YAML ends nothing.
    const bool differs_at_start = row == &yaml && !is_stream && opens_with_separator(text);
    if (!differs_at_start && std::find(meanings.begin(), meanings.end(), *read) != meanings.end()) continue;
    formats.push_back(row);
    meanings.push_back(std::move(*read));
  }
  return formats.empty() ? std::vector{candidates.front()} : formats;
}

const Compression* detect_compression(Input& input, const Framing* framing, const Limits& limits) {
  while (may_begin_header(input.window()) && !input.is_complete()) input.read_more();
  if (const std::optional<Error> refusal = unsupported_compression(input.window())) {
    while (reads_as_it_is(input, framing, limits) == Answer::kUnsure && input.window().size() < kSample)
      input.read_more();
    if (reads_as_it_is(input, framing, limits) == Answer::kNo) throw Error(*refusal);
  }
  const Compression* compression = compression_by_header(input.window());
  if (compression == nullptr ||
      framing_by_signature(input.peek(framing == nullptr ? kFramingSignature : 0)) != nullptr) {
    return nullptr;
  }
  for (;; input.read_more()) {
    const Answer plain = reads_as_it_is(input, framing, limits);
    if (plain == Answer::kYes) return nullptr;
    // No message starts as gzip does, so a fault further on is damage, to be reported as such.
    if (compression->header_evidence == Compression::kProof) return compression;
    const bool is_likely = compression->header_evidence == Compression::kStrong;
    if (!starts_to_decompress(input, *compression))
      return is_likely && plain == Answer::kNo ? compression : nullptr;
    if (plain == Answer::kNo || (is_likely && framing != nullptr) || input.window().size() >= kSample)
      return compression;
  }
}

}  // namespace

void decompress(InputDescription& input, Input& bytes, const Framing* framing, const ReadOptions& options,
                Layer layer) {
  const bool has_inner_layer =
      input.format != nullptr && input.format->encoding != nullptr && options.framing != "lines";
  const bool is_named =
      !options.compression.empty() &&
      (input.compression == nullptr || !input.compression->name.starts_with(options.compression)) &&
      has_inner_layer == (layer == Layer::kInsideEncoding);
  if (options.compression == "none") return;
  // Compressing it again would not give the same bytes.
  if (!is_named && options.keeps_every_byte && options.framing.empty() && input.format != nullptr &&
      input.format->is_binary)
    return;
  if (framing != nullptr && (framing->container != nullptr || framing->encoding != nullptr))
    framing = nullptr;
  if (const Compression* compression = is_named ? compression_named(options.compression)
                                                : detect_compression(bytes, framing, options.limits)) {
    if (compression == &kSnappy && !kSnappy.has_header(bytes.peek(kFramingSignature)))
      compression = &kSnappyBlock;
    (layer == Layer::kOutside ? input.compression : input.inner_compression) = compression;
    bytes = decompressed(std::move(bytes), *compression, options.limits);
  }
}

// Some messages start as zlib does, and a few of those as zlib usually does. They would not pass its
// checksum.
std::optional<std::string> unpack_record(std::string_view payload, const Limits& limits) {
  if (payload.size() < 8 || !may_begin_header(payload.substr(0, 1))) return std::nullopt;
  const Compression* compression = compression_by_header(payload);
  if (compression == nullptr) return std::nullopt;
  const bool is_weak = compression->header_evidence == Compression::kWeak;
  const bool is_message = is_well_formed(payload);
  if (is_weak && is_message && payload[0] != '\x78') return std::nullopt;
  try {
    return std::string(decompressed(Input(payload, nullptr), *compression, limits).read_all(limits));
  } catch (const Error& error) {
    if (error.fault() != Fault::kLimit && (is_weak || is_message)) return std::nullopt;
    throw;
  }
}

const Format& detect_format(Input& input, const FormatProbe& probe, bool is_stream) {
  for (std::string_view sample = take_sample(input, is_stream);;
       sample = input.peek(kSample).substr(0, kSample)) {
    const std::vector<const Format*> formats = formats_of(sample, input, probe, is_stream);
    if (formats.size() == 1) return *formats.front();
    if (!input.is_complete() && sample.size() < kSample) continue;  // what is still to come may tell
    fail(format("the input reads both as {} and as {}", formats[0]->description, formats[1]->description),
         format("say which it is with --from {} or --from {}", formats[0]->name, formats[1]->name));
  }
}

bool has_message_per_line(std::string_view text, const TextEncoding& encoding, const MessageType& type) {
  text = visible_part(text);
  const size_t width = text.find_first_of(encoding.separators);
  if (width == std::string_view::npos) return false;
  // Two kinds of lines are known to be parts. A tool wraps at a fixed width, such as base64's 76 or xxd's 60.
  // A person types hex with spaces, and starts a line for each field.
  const bool has_spaces = text.substr(0, width).find(' ') != std::string_view::npos;
  bool is_wrapped = width == 60 || width == 64 || width == 72 || width == 76 || (has_spaces && width >= 47);
  bool is_by_field = has_spaces;
  std::set<uint32_t> earlier;
  while (!text.empty()) {
    const std::string_view line = text.substr(0, text.find_first_of(encoding.separators));
    text = trim(text.substr(line.size()));
    is_wrapped =
        is_wrapped && (text.empty() ? line.size() <= width : line.size() == width && !line.ends_with('='));
    const std::optional<std::vector<uint32_t>> numbers = field_numbers_in(line, encoding);
    if (!numbers) return false;
    // An encoder writes a singular field once, and fields in order. This holds even if a later line is
    // damaged.
    for (const uint32_t number : *numbers) {
      const Field* field = type.find(number);
      const bool is_list = field == nullptr || field->repeated;
      is_by_field = is_by_field && (earlier.empty() || number > *earlier.rbegin());
      if (earlier.contains(number) && (!is_list || number < *earlier.rbegin())) return true;
    }
    earlier.insert(numbers->begin(), numbers->end());
  }
  return !is_wrapped && !is_by_field;
}

}  // namespace pbtool
