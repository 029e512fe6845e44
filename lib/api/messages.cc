#include "api/internals.h"
#include "commands/comparison.h"

namespace pbtool {
namespace {

struct ThrowingReporter final : Reporter {
  void report(Severity severity, const Diagnostic& diagnostic) override {
    if (severity != Severity::kNote) throw Error(diagnostic);
  }
};

const Format& message_format(std::string_view name) {
  const Format& row = format_named(name);
  if (!row.is_readable() || row.is_table || row.encoding != nullptr)
    fail(format("a single message does not take {}", row.description));
  return row;
}

std::shared_ptr<const RecordType> type_named(const SchemaSet& schemas, std::string_view name) {
  const std::shared_ptr<const Schema>& schema = Internals::schema(schemas);
  return std::make_shared<const RecordType>(RecordType{schema, &schema->message(name)});
}

ProbedInput input_of(const Message& message, const std::string& name) {
  return {{.path = name, .name = name, .format = &kBinaryFormat, .type = *Internals::type(message)},
          Input(message.bytes(), nullptr)};
}

ReadOptions read_options(const Message& message) { return {{.limits = Internals::limits(message)}, {}}; }

Differences differences_of(std::array<ProbedInput, 2> inputs, const ReadOptions& read,
                           const CompareOptions& options, Warnings warnings) {
  CollectingReporter reporter;
  warn_all(reporter, warnings);
  std::array sides = {read, read};
  sides[kLeft].as_given = options.partial;
  Comparison comparison(std::move(inputs), sides, options, reporter);
  comparison.require_fit();
  Differences found;
  comparison.run([&](const Difference& difference) {
    const auto json = [&](const Item* item, Side side) {
      return item != nullptr ? comparison.values().json(*item, side) : "";
    };
    found.changes.push_back({std::string(kOpNames[difference.op]), std::string(difference.path),
                             json(difference.left, kLeft), json(difference.right, kRight)});
    found.text += difference_text(difference, comparison.values(), {});
  });
  comparison.require_fit();
  found.warnings = std::move(reporter.warnings);
  return found;
}

}  // namespace

Reporter& given_or_strict(Reporter* reporter) {
  static ThrowingReporter strict;
  return reporter != nullptr ? *reporter : strict;
}

std::string MessagePrinter::take_text() {
  const std::string_view separator = encoder.form().format->separator;
  std::string text(out.view().substr(out.view().starts_with(separator) ? separator.size() : 0));
  out.clear();
  return text;
}

SchemaSet::SchemaSet(const SchemaSources& sources, Reporter* reporter)
    : sources_(sources), schema_(guarded([&] { return load_schema(sources, given_or_strict(reporter)); })) {}

Message::Message(const SchemaSet& schemas, std::string_view type, std::string_view data,
                 std::string_view from, const Limits& limits, Reporter* reporter)
    : limits_(limits) {
  guarded([&] {
    type_ = type_named(schemas, type);
    const Format& source = message_format(from);
    Warnings warnings;
    if (source.is_binary) {
      Reader reader(*type_->schema, limits, UnknownFields::kKeep, warnings);
      validate(reader, *type_->message, reader.start(data));
      bytes_ = std::make_shared<const std::string>(data);
    } else {
      bytes_ = std::make_shared<const std::string>(
          source
              .parser(*type_->schema, {.limits = limits, .checks = known_checks, .hex_id_size = hex_id_size},
                      warnings)
              ->parse(*type_->message, data));
    }
    warn_all(given_or_strict(reporter), warnings);
  });
}

std::string Message::type() const { return type_->name(); }

std::string Message::print(std::string_view to, const FormatOptions& options, Reporter* reporter) const {
  return guarded([&] {
    MessagePrinter printer(*type_, {*type_, message_format(to), kNoFraming, options}, limits_);
    printer.encoder.add_message(*type_->message, printer.reader.start(bytes()));
    warn_all(given_or_strict(reporter), printer.warnings);
    return printer.take_text();
  });
}

FieldPath::FieldPath(const SchemaSet& schemas, std::string_view type, std::string_view path) {
  guarded([&] {
    type_ = type_named(schemas, type);
    path_ = std::make_shared<const CompiledPath>(parse_path(path), *type_->message, *type_->schema,
                                                 EmbeddedTypes());
  });
}

std::vector<std::string> FieldPath::select(const Message& message, std::string_view to,
                                           Reporter* reporter) const {
  return guarded([&] {
    const RecordType& type = *Internals::type(message);
    if (type.name() != type_->name())
      fail(
          format("the path {} is for {}, but this message is {}", path_->text(), type_->name(), type.name()));
    MessagePrinter printer(type, {type, message_format(to), kNoFraming, {}}, Internals::limits(message));
    std::vector<std::string> values;
    path_->find(printer.reader, *type.message, printer.reader.start(message.bytes()),
                [&](const Match& match) {
                  printer.encoder.add_match(match);
                  std::string& value = values.emplace_back(printer.take_text());
                  if (!printer.encoder.form().format->is_binary && value.ends_with('\n')) value.pop_back();
                });
    warn_all(given_or_strict(reporter), printer.warnings);
    return values;
  });
}

Differences compare(const Message& left, const Message& right, const CompareOptions& options) {
  return guarded([&] {
    return differences_of({input_of(left, "the left message"), input_of(right, "the right message")},
                          read_options(left), options, {});
  });
}

Differences compare_with_golden(const std::string& golden, const Message& actual,
                                const CompareOptions& options) {
  return guarded([&] {
    const ReadOptions read = read_options(actual);
    ProbedInput right = input_of(actual, "the actual message");
    Warnings warnings;
    ProbedInput left = probe_beside({golden, Input::open(golden)}, read, right, warnings);
    return differences_of({std::move(left), std::move(right)}, read, options, warnings);
  });
}

}  // namespace pbtool
