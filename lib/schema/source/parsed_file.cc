#include "schema/source/parsed_file.h"

#include <optional>

#include "base/format.h"
#include "base/source_text.h"
#include "base/suggest.h"
#include "schema/newer_options.h"
#include "schema/source/edition_text.h"
#include "schema/source/rules.h"
#include "wire/writer.h"

namespace pbtool {
namespace {

using Collector = pb::DescriptorPool::ErrorCollector;

class FirstError final : public pb::io::ErrorCollector {
 public:
  explicit FirstError(const ParsedFile& file) : file_(file) {}

  void PBTOOL_ON_ERROR(int line, int column, ErrorText message) override {
    if (found) return;
    const SourcePosition position = {line - file_.lines_added, column};
    const std::string_view rest = std::string_view(file_.text).substr(offset_of(file_.text, position));
    const bool foreign = !rest.empty() && static_cast<signed char>(rest[0]) < 0;
    found = file_.diagnostic(
        position, foreign ? describe_character(rest) + " cannot stand here" : std::string(message));
  }

  std::optional<Diagnostic> found;

 private:
  const ParsedFile& file_;
};

// Turns the options that 3.21 does not know into the wire bytes that a current protoc would write for them.
class OptionEncoder {
 public:
  OptionEncoder(const ParsedFile& file, Site site) : file_(file), site_(site) {}

  // Returns whether the option is one of those.
  bool take(const pb::UninterpretedOption& option) {
    if (option.name(0).is_extension()) return false;
    const std::string& name = option.name(0).name_part();
    position_ = file_.position_of(option, Collector::OPTION_NAME);
    if (name == "features") {
      take_feature(option);
      return true;
    }
    for (const NewerOption& known : plain_newer_options()) {
      if (known.site != site_ || known.name != name) continue;
      encode(plain_, known, option.identifier_value());
      return true;
    }
    // These are of use only to code generators, and are left out.
    return name == "edition_defaults" || name == "feature_support" || name == "declaration" ||
           name == "php_generic_services";
  }

  std::string bytes() {
    if (!features_.empty()) append_bytes_field(plain_, facts_of(site_).features_field, features_.view());
    return std::string(plain_.view());
  }

 private:
  void take_feature(const pb::UninterpretedOption& option) {
    if (file_.edition < Edition::k2023) refuse("features are only for files that declare an edition");
    if (option.name_size() > 1) {
      // An extension holds the features of one language's generated code, which do not bear on data.
      if (!option.name(1).is_extension())
        encode_feature(option.name(1).name_part(), option.identifier_value());
      return;
    }
    // features = { name : VALUE [extension] { ... } }, with its tokens parted by spaces.
    const std::vector<std::string_view> tokens = split(option.aggregate_value(), ' ');
    int depth = 0;
    for (size_t i = 0; i < tokens.size(); ++i) {
      depth += tokens[i] == "{" || tokens[i] == "<" ? 1 : tokens[i] == "}" || tokens[i] == ">" ? -1 : 0;
      const bool assigns =
          depth == 0 && tokens[i] == ":" && i > 0 && i + 1 < tokens.size() && tokens[i - 1] != "]";
      if (assigns) encode_feature(tokens[i - 1], tokens[i + 1]);
    }
  }

  void encode_feature(std::string_view name, std::string_view value) {
    std::vector<std::string> names;
    for (const NewerOption& feature : feature_options()) {
      if (feature.name == name) return encode(features_, feature, value);
      names.emplace_back(feature.name);
    }
    refuse(format("unknown feature {}", name), suggestion(name, names, "features"));
  }

  void encode(Buffer& out, const NewerOption& option, std::string_view value) const {
    if (const std::optional<uint64_t> number = option.value_named(value)) {
      return append_scalar_field(out, option.number, WireType::kVarint, *number);
    }
    std::vector<std::string> names;
    for (const std::string_view name : split(option.values, ' ')) {
      if (name != "-") names.emplace_back(name);
    }
    refuse(format("\"{}\" is not a value of {}", value, option.name), suggestion(value, names, "values"));
  }

  [[noreturn]] void refuse(std::string cause, std::string remedy = {}) const {
    throw Error(file_.diagnostic(position_, std::move(cause), std::move(remedy)));
  }

  const ParsedFile& file_;
  Site site_;
  SourcePosition position_;
  Buffer plain_;
  Buffer features_;
};

// As in protoc, a map's features are those of its key and its value too. Later parsers have copied them
// already.
void copy_features_to_entries(pb::DescriptorProto& message) {
  for (pb::DescriptorProto& entry : *message.mutable_nested_type()) {
    const auto map = std::find_if(message.field().begin(), message.field().end(),
                                  [&](const auto& field) { return field.type_name() == entry.name(); });
    if (!entry.options().map_entry() || map == message.field().end()) continue;
    for (pb::FieldDescriptorProto& part : *entry.mutable_field()) {
      if (!part.options().uninterpreted_option().empty()) continue;
      for (const pb::UninterpretedOption& option : map->options().uninterpreted_option()) {
        if (!option.name(0).is_extension() && option.name(0).name_part() == "features")
          *part.mutable_options()->add_uninterpreted_option() = option;
      }
    }
  }
}

void set_aside_newer(ParsedFile& file, const std::map<SourcePosition, int64_t>& visibility) {
  for_each_declaration(file.proto, [&](Site site, auto& declaration) {
    if constexpr (std::is_same_v<decltype(declaration), pb::DescriptorProto&>)
      copy_features_to_entries(declaration);
    OptionEncoder encoder(file, site);
    take_options(declaration, [&](const pb::UninterpretedOption& option) { return encoder.take(option); });
    Buffer own;
    if (site == Site::kFile && file.edition >= Edition::k2023) {
      append_bytes_field(own, file_tag::kSyntax, "editions");
      append_scalar_field(own, file_tag::kEdition, WireType::kVarint, static_cast<uint64_t>(file.edition));
    } else if (site == Site::kFile && file.edition == Edition::kProto3) {
      append_bytes_field(own, file_tag::kSyntax, "proto3");
    } else if (site == Site::kMessage || site == Site::kEnum) {
      const auto marked = visibility.find(file.position_of(declaration, Collector::NAME));
      const uint32_t number = site == Site::kMessage ? message_tag::kVisibility : enum_tag::kVisibility;
      if (marked != visibility.end()) append_scalar_field(own, number, WireType::kVarint, marked->second);
    }
    file.set_aside.push_back({std::string(own.view()), encoder.bytes()});
  });
}

}  // namespace

SourcePosition ParsedFile::position_of(const pb::Message& declaration, Part part) const {
  SourcePosition position;
  const bool known = locations.Find(&declaration, part, &position.line, &position.column) ||
                     locations.Find(&declaration, Collector::NAME, &position.line, &position.column);
  return known ? SourcePosition{position.line - lines_added, position.column} : SourcePosition();
}

Diagnostic ParsedFile::diagnostic(SourcePosition position, std::string cause, std::string remedy) const {
  Diagnostic result = {.cause = std::move(cause), .remedy = std::move(remedy), .input = path};
  if (position.line >= 0) set_position(result, text, text.data() + offset_of(text, position));
  return result;
}

std::unique_ptr<ParsedFile> parse_proto_source(const std::string& path, std::string_view bytes) {
  auto file = std::make_unique<ParsedFile>();
  file->path = path;
  try {
    file->text = checked_text(bytes);
  } catch (Error& error) {
    error.diagnostic().input = path;
    throw;
  }
  if (!has_line_feeds(file->text)) file->text = with_line_feeds(file->text);
  const Rewritten rewritten = rewrite_for_parser(*file);

  pb::io::ArrayInputStream stream(rewritten.text.data(), static_cast<int>(rewritten.text.size()));
  FirstError errors(*file);
  pb::io::Tokenizer tokenizer(&stream, &errors);
  pb::compiler::Parser parser;
  parser.RecordErrorsTo(&errors);
  parser.RecordSourceLocationsTo(&file->locations);
  const bool parsed = parser.Parse(&tokenizer, &file->proto);
  if (!parsed || errors.found)
    throw Error(errors.found.value_or(file->diagnostic({}, "this is not .proto source")));

  file->proto.clear_source_code_info();
  set_aside_newer(*file, rewritten.visibility);
  check_rules(*file);
  return file;
}

}  // namespace pbtool
