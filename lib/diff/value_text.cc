#include "diff/value_text.h"

#include <cmath>

#include "base/format.h"
#include "base/quote.h"
#include "base/source_text.h"
#include "diff/numbers.h"
#include "format/json/copy.h"
#include "format/json/numbered_printer.h"
#include "message/readings.h"

namespace pbtool {
namespace {

constexpr std::string_view kEllipsis = "...";

bool is_unknown_field(const Item& item) {
  if (!is_stand_in(*item.field) || item.is_json() || item.field == &Item::json_integer()) return false;
  const Domain domain = item.field->domain;
  return item.message != nullptr
             ? item.message == &MessageType::schemaless()
             : domain == Domain::kUint32 || domain == Domain::kUint64 || domain == Domain::kBytes;
}

size_t common_prefix(std::string_view left, std::string_view right) {
  return static_cast<size_t>(std::mismatch(left.begin(), left.end(), right.begin(), right.end()).first -
                             left.begin());
}

// About `width` characters from `start` on, with dots for what is left out.
template <typename Spell>
std::string window(std::string_view text, size_t start, size_t width, Spell spell) {
  start = character_start(text, std::min(start, text.size()));
  for (size_t size = width;; size -= size / 8 + 1) {
    const size_t end = character_start(text, std::min(start + size, text.size()));
    std::string shown = spell(text.substr(start, end - start));
    if (shown.size() > width + 2 && count_characters(shown) > width + 2 && size > 8) continue;
    if (start != 0) shown.insert(0, kEllipsis);
    if (end != text.size()) shown += kEllipsis;
    return shown;
  }
}

std::string as_it_is(std::string_view text) { return std::string(text); }

auto literal_of(std::string_view whole, Buffer& literal) {
  return
      [&literal, high = is_utf8(whole) ? HighBytes::kKeepUtf8 : HighBytes::kEscape](std::string_view part) {
        literal.clear();
        append_text_string(literal, part, high);
        return std::string(literal.view());
      };
}

bool is_string(const Item& item) {
  return item.has_bytes() && item.message == nullptr && !item.is_json() && hex_id_size(*item.field) == 0;
}

}  // namespace

ValueText::ValueText(const Schema& schema, const Limits& limits, UnknownFields unknown)
    : embedded_types_(known_embedded_types(schema)),
      reader_(schema, limits, unknown, unread_),
      tree_(reader_),
      text_(kTextFormat.printer(reader_, out_, {})) {
  reader_.use(&embedded_types_);
}

std::string ValueText::printed(Printer& printer, const Item& item) {
  out_.clear();
  if (item.has_bytes()) reader_.start(item.bytes());
  item.message != nullptr ? printer.print(*item.message, item.value())
                          : printer.print_scalar(*item.field, item.value());
  return std::string(trim(out_.view()));
}

// Nothing if JSON cannot hold all of it.
std::optional<std::string> ValueText::whole_json(const Item& item, Side side) {
  std::unique_ptr<Printer>& printer = json_by_shape_[shapes_[side]];
  if (printer == nullptr) printer = kJsonFormat.printer(reader_, out_, {.shape = shapes_[side]});
  reader_.tally() = {};
  try {
    std::string text = printed(*printer, item);
    if (reader_.tally().unknown == 0 || reader_.unknown_fields() == UnknownFields::kIgnore) return text;
  } catch (const Error& error) {
    if (error.fault() == Fault::kLimit) throw;
  }
  return std::nullopt;
}

std::string ValueText::json(const Item& item, Side side) {
  if (item.field == &Item::json_integer()) return std::to_string(item.value().as_signed());
  out_.clear();
  JsonWriter writer(out_, false);
  const Limits& limits = reader_.limits();
  if (item.is_json()) {
    JsonLexer lexer;
    lexer.start(item.bytes());
    copy_json(lexer, writer, limits, 2 * limits.max_depth);
  } else if (is_unknown_field(item) && item.message == nullptr) {
    print_numbered_json_value(writer,
                              {.type = item.field->wire_type, .value = item.bits, .payload = item.data}, 0);
  } else {
    const std::optional<std::string> whole = whole_json(item, side);
    return whole ? *whole : json_string(printed(*text_, item));
  }
  return std::string(out_.view());
}

std::string ValueText::on_one_line(const Item& outer, Side side) {
  const Item item = outer.message == nullptr ? tree_.look_inside(outer) : outer;
  if (item.is_json() || item.field == &Item::json_integer()) return json(item);
  if (item.message == nullptr) {
    if (hex_id_size(*item.field) != 0) return quote(shown_text(*item.field, item.value()));
    if (const WireType type = item.field->wire_type; is_unknown_field(item)) {
      const std::string reading =
          type == WireType::kVarint ? "" : other_readings({.type = type, .value = item.bits});
      return unknown_number_text(type, item.bits) + (reading.empty() ? "" : format(" ({})", reading));
    }
    return is_real(*item.field) && std::isfinite(real_value(*item.field, item.bits)) ? json(item)
                                                                                     : printed(*text_, item);
  }
  const WellKnown kind = item.message->well_known;
  if ((shapes_[side] != nullptr && !is_unknown_field(item)) ||
      (kind != WellKnown::kNone && kind != WellKnown::kAny)) {
    if (std::optional<std::string> whole = whole_json(item, side)) return std::move(*whole);
  }
  return format("{{{}}}", joined_lines(printed(*text_, item)));
}

std::string ValueText::brief(const Item& item, size_t width, Side side) {
  if (is_string(item) && tree_.look_inside(item).message == nullptr)
    return window(item.bytes(), 0, width, literal_of(item.bytes(), out_));
  return window(on_one_line(item, side), 0, width, as_it_is);
}

ValueText::Contrast ValueText::contrast(const Item& left, const Item& right, size_t width) {
  // What comes before the first difference is shown whole if there is room.
  const auto start_for = [width](size_t common) { return common < width * 2 / 3 ? 0 : common - width / 4; };
  if (!is_string(left) || !is_string(right)) {
    const std::string a = is_string(left) ? brief(left, width) : on_one_line(left, kLeft);
    const std::string b = is_string(right) ? brief(right, width, kRight) : on_one_line(right, kRight);
    const size_t start = std::max(a.size(), b.size()) <= width ? 0 : start_for(common_prefix(a, b));
    Contrast contrast = {window(a, start, width + 8, as_it_is), window(b, start, width + 8, as_it_is)};
    if (left.field == right.field && is_real(*left.field)) {
      const double error = distance(*left.field, left.bits, right.bits);
      if (std::isfinite(error)) contrast.note = format("off by {}", error_text(error));
    }
    if (a == b) contrast.note = "they differ in what this form leaves out; --dialect proto shows all";
    return contrast;
  }
  const std::string_view a = left.bytes();
  const std::string_view b = right.bytes();
  const size_t common = common_prefix(a, b);
  const bool is_text = is_plain_text(a) && is_plain_text(b);
  // An escape takes up to four characters.
  const size_t start = is_text ? (std::max(a.size(), b.size()) <= width ? 0 : start_for(common))
                               : common - std::min(common, width / 16);
  Contrast contrast = {window(a, start, width, literal_of(a, out_)),
                       window(b, start, width, literal_of(b, out_))};
  // Such characters can look just like others.
  const auto name_of = [common](std::string_view text) {
    const size_t at = character_start(text, common);
    return at < text.size() ? read_character(&text[at], text.data() + text.size()).code : 0;
  };
  if (is_text && name_of(a) != 0 && name_of(b) != 0 && (name_of(a) < 0x80) != (name_of(b) < 0x80))
    contrast.note = format("U+{:04X} against U+{:04X}", uint32_t{name_of(a)}, uint32_t{name_of(b)});
  if (start == 0 && !contrast.left.ends_with(kEllipsis) && !contrast.right.ends_with(kEllipsis))
    return contrast;
  const bool has_lines = is_text && a.find('\n') < a.size() - 1;
  contrast.note = format("{}{}, first differing {}", a.size() == b.size() ? "" : format("{} and ", a.size()),
                         count_of(b.size(), "byte"),
                         has_lines ? format("in line {}", count_line_feeds(a.substr(0, common)) + 1)
                                   : format("at byte {}", common));
  return contrast;
}

std::string error_text(double error) {
  std::string nearest = format("{:.3g}", error);
  if (!std::isfinite(error) || parse_real<double>(nearest).value_or(error) >= error) return nearest;
  return format("{:.3g}", error + 0.5 * std::pow(10.0, std::floor(std::log10(error)) - 2));
}

}  // namespace pbtool
