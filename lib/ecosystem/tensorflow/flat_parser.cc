// Flat JSON and CSV to wire bytes: each value has to fit the kind of its feature.
#include <cmath>

#include "base/format.h"
#include "base/quote.h"
#include "ecosystem/tensorflow/flat.h"
#include "ecosystem/tensorflow/flat_rows.h"
#include "format/json/bytes.h"
#include "format/json/scalars.h"

namespace pbtool {
namespace {

using Column = FlatColumns::Column;

std::string_view name_of(FeatureKind kind) { return kFeatureKindNames[static_cast<size_t>(kind)]; }

// Whether a float keeps a whole number such as 16777217 or 16777217.0. The fewest digits that read back as
// the float count too, since those are what --flat prints.
bool keeps_whole_number(std::string_view text, Look look, float value) {
  constexpr float kAllExactBelow = 1 << 24;
  Integer given;
  if (std::abs(value) < kAllExactBelow || text.find_first_of("eE") != std::string_view::npos) return true;
  const IntegerStatus status = parse_whole_number(text, given);
  if (status != IntegerStatus::kOk) return status == IntegerStatus::kFraction || look == Look::kReal;
  if (static_cast<long double>(given.magnitude) == std::abs(value)) return true;
  char digits[kNumberRoom];
  return look == Look::kReal &&
         parse_real<double>(text) == parse_real<double>({digits, write_shortest(digits, value)});
}

class FlatParser final : public Parser {
 public:
  FlatParser(const Schema& schema, FlatColumns& columns, const CsvHeader* header, const ParseOptions& options,
             Warnings& warnings)
      : columns_(columns),
        header_(header),
        bytes_(options.bytes.value_or(BytesSpelling::kUtf8)),
        warnings_(warnings),
        row_(columns, options.limits),
        builder_(schema, options.limits, MessageBuilder::RepeatedKeys::kRefuse, warnings,
                 [](Diagnostic&) {}) {
    if (header != nullptr) cells_.emplace(*header);
  }

  std::string_view parse(const MessageType& type, std::string_view input) override {
    if (sections_.empty()) sections_ = sections_of(type);
    const bool is_sequence = sections_.size() == 2;
    if (cells_) {
      row_.read_cells(cells_->read(input), *header_, is_sequence);
    } else {
      row_.read_json(input, is_sequence || !columns_.is_settled());
    }
    if (!columns_.is_settled()) return learn();
    if (const Subject subject = {Subject::kOther, &columns_}; warnings_.is_new(subject)) {
      if (const std::optional<Diagnostic> unused = columns_.unused_column(header_))
        warnings_.add(subject, *unused);
    }
    builder_.start(type);
    order_.clear();
    for (const FlatRow::Feature& feature : row_.features()) order_.push_back(&feature);
    std::sort(order_.begin(), order_.end(), [this](const auto* a, const auto* b) {
      return std::tuple(a->is_list, row_.text(a->name), a) < std::tuple(b->is_list, row_.text(b->name), b);
    });
    add_features();
    return builder_.finish();
  }

 private:
  std::string_view learn() {
    if (row_.has_sections()) columns_.learn_sections();
    for (const FlatRow::Feature& feature : row_.features()) {
      // [] alone does not tell a feature from a list.
      if (feature.items.empty() && !feature.is_list && sections_.size() == 2 && !row_.has_sections())
        continue;
      Column& column = columns_.learn(row_.text(feature.name), feature.is_list);
      for (const FlatRow::Item& item : feature.items) column.add(item.look);
    }
    return {};
  }

  void add_features() {
    const FlatRow::Feature* last = nullptr;
    const auto open = [this](const FeatureSection& section) {
      builder_.select(*section.holder);
      builder_.open();
    };
    if (order_.empty() && sections_.size() == 1) open(sections_[0]);
    for (const FlatRow::Feature* feature : order_) {
      try {
        if (feature->is_list && sections_.size() == 1)
          fail("an Example takes no list of lists", "for a SequenceExample, give -t SequenceExample");
        const FeatureSection& section = sections_[feature->is_list ? 1 : 0];
        if (last != nullptr && last->is_list != feature->is_list) builder_.close();
        if (last == nullptr || last->is_list != feature->is_list) {
          open(section);
        } else if (row_.text(last->name) == row_.text(feature->name)) {
          fail("the feature is given twice");
        }
        add_entry(section, *feature);
        last = feature;
      } catch (Error& error) {
        row_.place(error.diagnostic(), *feature);
        throw;
      }
    }
    if (last != nullptr || sections_.size() == 1) builder_.close();
  }

  void add_entry(const FeatureSection& section, const FlatRow::Feature& feature) {
    feature_ = &feature;
    column_ = find_column(feature);
    builder_.select(*section.map);
    builder_.open();
    builder_.select(section.map->map_key());
    builder_.add_bytes(row_.text(feature.name));
    builder_.select(section.map->map_value());
    if (!section.has_steps) {
      add_feature(feature.items);
    } else {
      builder_.open();
      size_t start = 0;
      for (const size_t end : feature.step_ends) {
        builder_.select(builder_.type().fields[0]);
        add_feature(std::span(feature.items).subspan(start, end - start));
        start = end;
      }
      builder_.close();
    }
    builder_.close();
  }

  const Column* find_column(const FlatRow::Feature& feature) {
    const std::string_view name = row_.text(feature.name);
    const Column* known = columns_.find(name, feature.is_list);
    if (known != nullptr && known->kind) return known;
    late_ = {.kind = columns_.given_kind(name)};
    late_.is_given = late_.kind.has_value();
    if (late_.is_given) return &late_;
    for (const FlatRow::Item& item : feature.items) late_.add(item.look);
    late_.kind = late_.inferred_kind();
    if (late_.kind) columns_.agree_on_late_kind(name, feature.is_list, *late_.kind);
    return &late_;
  }

  // An empty list whose kind nothing has told is a Feature with no kind.
  void add_feature(std::span<const FlatRow::Item> items) {
    builder_.open();
    if (const std::optional<FeatureKind> kind = column_->kind) {
      builder_.select(builder_.type().fields[static_cast<size_t>(*kind)]);
      builder_.open();
      const Field& values = builder_.type().fields[0];
      builder_.select(values);
      for (const FlatRow::Item& item : items) {
        const std::string_view text = row_.text(item.text);
        if (*kind == FeatureKind::kBytes) {
          builder_.add_bytes(bytes_of(text, item.look));
        } else {
          builder_.add_number(number_of(values, trim(text), item.look));
        }
      }
      builder_.close();
    }
    builder_.close();
  }

  std::string_view bytes_of(std::string_view text, Look look) {
    if (look == Look::kBytes) return text;
    // One cell of "n/a" would otherwise turn all the numbers above and below it into text, unnoticed.
    const bool is_odd = column_ != &late_ && !column_->is_given &&
                        (header_ != nullptr ? look == Look::kWord && column_->numbers() > column_->texts()
                                            : look <= Look::kBool);
    if (const Subject subject = {Subject::kOther, column_}; is_odd && warnings_.is_new(subject)) {
      Diagnostic warning = {
          header_ != nullptr
              ? format("most of its cells are numbers, but {} is not, so all are written as bytes",
                       excerpt(text))
              : format("other rows have strings here, so {} is written as bytes too", excerpt(text)),
          format("{} if that is meant", remedy(FeatureKind::kBytes))};
      row_.place(warning, *feature_);
      warnings_.add(subject, std::move(warning));
    }
    return decode_spelled_bytes(text, scratch_, bytes_);
  }

  uint64_t number_of(const Field& values, std::string_view text, Look look) {
    if (look == Look::kBool) text = text == "true" ? "1" : "0";
    if (column_->is_given && look == Look::kWord && text.starts_with('+')) text.remove_prefix(1);
    if (look == Look::kBool || (column_->is_given && look != Look::kBytes && look != Look::kReal))
      look = look_of_cell(text);
    if (look == Look::kCommaNumber) return number_of(values, with_point(text), Look::kReal);
    if (look > Look::kCode || (look == Look::kCode && !column_->is_given)) refuse(text, FeatureKind::kBytes);
    if (values.domain == Domain::kFloat) return float_of(text, look);
    Integer integer;
    if (look == Look::kReal && (!column_->is_given || is_letter(text.back())))
      refuse(text, FeatureKind::kFloat);
    const IntegerStatus status = parse_whole_number(text, integer);
    if (status == IntegerStatus::kFraction) refuse(text, FeatureKind::kFloat);
    const std::optional<uint64_t> bits = integer_bits(Domain::kInt64, integer);
    if (status != IntegerStatus::kOk || !bits)
      fail(format("{} is out of the range of int64", excerpt(text)),
           format("to keep its digits, {}", remedy(FeatureKind::kBytes)));
    return *bits;
  }

  uint64_t float_of(std::string_view text, Look look) const {
    if (is_letter(text.back()))
      return bits_of(to_lower(text.back()) == 'n' ? std::numeric_limits<float>::quiet_NaN()
                     : text[0] == '-'             ? -HUGE_VALF
                                                  : HUGE_VALF);
    const float value = parse_real<float>(text).value_or(HUGE_VALF);
    if (std::isinf(value))
      fail(format("{} is out of the range of float", excerpt(text)),
           format("to keep its digits, {}", remedy(FeatureKind::kBytes)));
    if (!column_->is_given && !keeps_whole_number(text, look, value))
      fail(format("the feature is taken for float, which would change {} to {:.0f}", text, value),
           format("{} to allow that, or give it another kind", remedy(FeatureKind::kFloat)));
    return bits_of(value);
  }

  // 1,500 is a thousand and a half in English, and one and a half in German.
  std::string_view with_point(std::string_view text) {
    const size_t comma = text.find(',');
    const bool may_part_thousands =
        comma + 4 == text.size() && !text.starts_with("0,") && !text.starts_with("-0,");
    if (!column_->is_given || may_part_thousands ||
        text.find_first_of(".,", comma + 1) != std::string_view::npos || text.find('.') < comma)
      fail(format("{} is a number with a comma, which may be a decimal comma or part thousands",
                  excerpt(text)),
           column_->is_given ? "write it with a point and no commas"
                             : format("{} for decimal commas, or the kind bytes to keep the text",
                                      remedy(FeatureKind::kFloat)));
    return pointed_ = replaced(text, {{",", "."}});
  }

  [[noreturn]] void refuse(std::string_view text, FeatureKind fitting) const {
    fail(format("{} does not fit {}, the kind that {} this feature", excerpt(text),
                name_of(column_->kind.value_or(fitting)),
                column_->is_given ? "--column gives" : "the first rows gave"),
         format("if the value is right, {}", remedy(fitting)));
  }

  std::string remedy(FeatureKind kind) const {
    return column_remedy(row_.text(feature_->name), name_of(kind));
  }

  FlatColumns& columns_;
  const CsvHeader* header_;
  BytesSpelling bytes_;
  Warnings& warnings_;
  std::optional<CsvRowReader> cells_;
  FlatRow row_;
  MessageBuilder builder_;
  std::vector<FeatureSection> sections_;
  std::vector<const FlatRow::Feature*> order_;
  const FlatRow::Feature* feature_ = nullptr;  // that is being added, and its column
  const Column* column_ = nullptr;
  Column late_;
  Buffer scratch_;
  std::string pointed_;
};

}  // namespace

std::unique_ptr<Parser> make_flat_parser(const Schema& schema, FlatColumns& columns, const CsvHeader* header,
                                         const ParseOptions& options, Warnings& warnings) {
  return std::make_unique<FlatParser>(schema, columns, header, options, warnings);
}

}  // namespace pbtool
