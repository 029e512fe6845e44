#include "format/yaml/yaml.h"

#include <algorithm>

#include "base/source_text.h"
#include "format/json/parser.h"
#include "format/json/printer.h"
#include "format/yaml/from_json.h"
#include "format/yaml/to_json.h"

namespace pbtool {
namespace {

class YamlParser final : public Parser {
 public:
  YamlParser(const Schema& schema, const ParseOptions& options, Warnings& warnings)
      : limits_(options.limits),
        version_(options.shape != nullptr && options.shape->has_yaml_1_1() ? YamlVersion::k11
                                                                           : YamlVersion::k12),
        words_(options.shape != nullptr ? JsonWords::kOwn : JsonWords::kYaml),
        warnings_(warnings),
        json_(make_json_parser_with(words_, schema, options, json_warnings_)) {}

  std::string_view parse(const MessageType& type, std::string_view input) override {
    const std::string_view text = checked_text(input.empty() ? "" : input);
    const JsonOfYaml converted = yaml_to_json(text, limits_, version_, words_);
    const auto place_in_yaml = [&](Diagnostic& diagnostic) {
      if (diagnostic.line == 0) return;
      set_position(diagnostic, text,
                   text.data() + std::min(converted.offsets.at(diagnostic.line - 1), text.size()));
    };
    const auto pass_on_warnings = [&] {
      for (Warning& warning : json_warnings_.take()) {
        place_in_yaml(warning.diagnostic);
        warnings_.add(warning.subject, std::move(warning.diagnostic));
      }
    };
    try {
      const std::string_view message = json_->parse(type, converted.json);
      pass_on_warnings();
      return message;
    } catch (Error& error) {
      pass_on_warnings();
      Diagnostic& diagnostic = error.diagnostic();
      place_in_yaml(diagnostic);
      if (diagnostic.cause.starts_with("expected a string"))
        diagnostic.remedy = "if it is meant as text, put it in quotes";
      throw;
    }
  }

 private:
  Limits limits_;
  YamlVersion version_;
  JsonWords words_;
  Warnings& warnings_;
  Warnings json_warnings_;
  std::unique_ptr<Parser> json_;
};

class YamlPrinter final : public Printer {
 public:
  YamlPrinter(Reader& reader, Buffer& out, PrintOptions options) : out_(out), threads_(options.threads) {
    options.pretty = false;
    options.sort_keys = true;
    json_ = make_json_printer(reader, text_, options);
  }

  void print(const MessageType& type, const Value& message) override {
    by_way_of_json([&] { json_->print(type, message); });
  }
  void print_scalar(const Field& field, const Value& value) override {
    by_way_of_json([&] { json_->print_scalar(field, value); });
  }
  void print_entries(const FieldView& map) override {
    by_way_of_json([&] { json_->print_entries(map); });
  }

 private:
  template <typename Print>
  void by_way_of_json(Print print_json) {
    text_.clear();
    print_json();
    append_yaml(out_, text_.view(), threads_);
  }

  Buffer& out_;
  size_t threads_;
  Buffer text_;
  std::unique_ptr<Printer> json_;
};

}  // namespace

std::unique_ptr<Parser> make_yaml_parser(const Schema& schema, const ParseOptions& options,
                                         Warnings& warnings) {
  return std::make_unique<YamlParser>(schema, options, warnings);
}

std::unique_ptr<Printer> make_yaml_printer(Reader& reader, Buffer& out, const PrintOptions& options) {
  return std::make_unique<YamlPrinter>(reader, out, options);
}

}  // namespace pbtool
