#include "format/proto/source.h"

#include <algorithm>
#include <optional>
#include <span>

#include "base/error.h"
#include "base/format.h"
#include "base/quote.h"
#include "format/proto/options.h"
#include "format/proto/type_names.h"

namespace pbtool {
namespace {

// A file or a message, with its nested messages. Some of those are declared by a map or group field, and the
// others are printed between such fields so that all keep their order.
struct Scope {
  std::string name;
  std::vector<Descriptor> messages;
  std::vector<bool> is_implied = {};
  size_t printed = 0;
};

class SourcePrinter {
 public:
  SourcePrinter(const Schema& schema, const SchemaFile& file)
      : schema_(schema),
        file_(file.descriptor),
        edition_(edition_of(file_)),
        type_names_(schema.names(), file) {}

  // A descriptor's names may be any bytes.
  std::string text() const { return printable(text_); }

  void print_file() {
    line(format("{} = \"{}\";", edition_ >= Edition::k2023 ? "edition" : "syntax", edition_name(edition_)));
    const std::string package(file_.text(file_tag::kPackage));
    gap();
    if (!package.empty()) line(format("package {};", package));
    print_imports();
    gap();
    print_options(Site::kFile, file_);
    for (const Descriptor service : file_.children(file_tag::kService)) print_service(service, package);
    const std::vector<Descriptor> extensions = file_.children(file_tag::kExtension);
    Scope scope = make_scope(package, file_.children(file_tag::kMessage), extensions);
    for (const Descriptor type : file_.children(file_tag::kEnum)) print_enum(type);
    print_extensions(extensions, scope);
    print_messages(scope, scope.messages.size());
  }

  void print_message(Descriptor message, std::string_view outer) {
    gap();
    open(format("{}message {}", visibility(message, message_tag::kVisibility), message.name()));
    print_body(message, outer);
    close();
    gap();
  }

  void print_enum(Descriptor type) {
    gap();
    open(format("{}enum {}", visibility(type, enum_tag::kVisibility), type.name()));
    print_options(Site::kEnum, type);
    for (const Descriptor value : type.children(enum_tag::kValue)) {
      line(format("{} = {}{};", value.name(), static_cast<int32_t>(value.number(enum_value_tag::kNumber)),
                  bracketed(option_assignments(schema_, type_names_, Site::kEnumValue, value))));
    }
    print_reserved(type.children(enum_tag::kReservedRange), type.texts(enum_tag::kReservedName), 0,
                   INT32_MAX);
    close();
    gap();
  }

  void line(std::string_view content) {
    if (wants_gap_ && !text_.empty() && !text_.ends_with("{\n")) text_ += '\n';
    wants_gap_ = false;
    text_.append(indent_, ' ').append(content).push_back('\n');
  }

  void print_service(Descriptor service, std::string_view package) {
    gap();
    open(format("service {}", service.name()));
    print_options(Site::kService, service);
    for (const Descriptor method : service.children(service_tag::kMethod)) {
      const auto side = [&](uint32_t type, uint32_t streaming) {
        return (method.flag(streaming) ? "stream " : "") + type_names_.in_full(method.text(type), package);
      };
      const std::string head = format("rpc {}({}) returns ({})", method.name(),
                                      side(method_tag::kInput, method_tag::kClientStreaming),
                                      side(method_tag::kOutput, method_tag::kServerStreaming));
      if (!method.has(method_tag::kOptions)) {
        line(head + ";");
        continue;
      }
      open(head);
      print_options(Site::kMethod, method);
      close();
    }
    close();
    gap();
  }

 private:
  void gap() { wants_gap_ = true; }

  void open(std::string_view head) {
    line(format("{} {{", head));
    indent_ += 2;
  }

  void close() {
    indent_ -= 2;
    wants_gap_ = false;
    if (text_.ends_with("{\n")) {
      text_.insert(text_.size() - 1, "}");
    } else {
      line("}");
    }
  }

  static std::string_view visibility(Descriptor type, uint32_t tag) {
    return type.number(tag) == kVisibilityExport  ? "export "
           : type.number(tag) == kVisibilityLocal ? "local "
                                                  : "";
  }

  static std::string bracketed(const std::vector<std::string>& options) {
    return options.empty() ? "" : format(" [{}]", join(options, ", "));
  }

  void print_options(Site site, Descriptor declaration) {
    for (const std::string& assignment : option_assignments(schema_, type_names_, site, declaration))
      line(format("option {};", assignment));
    gap();
  }

  void print_imports() {
    gap();
    const auto print_import = [this](std::string_view modifier, std::string_view name) {
      const bool loaded = schema_.names().find_file(name) != nullptr;
      line(format("{}import {}{};", loaded ? "" : "// not loaded: ", modifier, quote(name)));
    };
    int64_t index = 0;
    for (const std::string_view name : file_.texts(file_tag::kImport)) {
      const auto listed = [&](uint32_t tag) {
        const std::vector<int64_t> indexes = file_.numbers(tag);
        return std::find(indexes.begin(), indexes.end(), index) != indexes.end();
      };
      print_import(listed(file_tag::kPublicImport) ? "public "
                   : listed(file_tag::kWeakImport) ? "weak "
                                                   : "",
                   name);
      ++index;
    }
    for (const std::string_view name : file_.texts(file_tag::kOptionImport)) print_import("option ", name);
  }

  // The index of the nested message that this map or group field declares.
  static std::optional<size_t> implied_by(Descriptor field, const Scope& scope) {
    const std::string_view type = absolute_name(field.text(field_tag::kTypeName));
    if (type.empty() || scope_of(type) != scope.name) return std::nullopt;
    for (size_t i = 0; i < scope.messages.size(); ++i) {
      if (scope.messages[i].name() != last_part(type)) continue;
      if (field.number(field_tag::kType) == field_tag::kTypeGroup || is_map_entry(scope.messages[i]))
        return i;
    }
    return std::nullopt;
  }

  static Scope make_scope(std::string name, std::vector<Descriptor> messages,
                          const std::vector<Descriptor>& fields) {
    Scope scope = {std::move(name), std::move(messages)};
    scope.is_implied.resize(scope.messages.size());
    for (const Descriptor field : fields) {
      if (const std::optional<size_t> index = implied_by(field, scope)) scope.is_implied[*index] = true;
    }
    return scope;
  }

  void print_messages(Scope& scope, size_t end) {
    for (; scope.printed < end; ++scope.printed) {
      if (!scope.is_implied[scope.printed]) print_message(scope.messages[scope.printed], scope.name);
    }
  }

  // Prints a series of fields, inside a block if it has a `head`.
  void print_fields(std::span<const Descriptor> fields, Scope& scope, const std::string& head,
                    Descriptor oneof = {}) {
    for (const Descriptor field : fields) print_messages(scope, implied_by(field, scope).value_or(0));
    if (!head.empty()) {
      gap();
      open(head);
      print_options(Site::kOneof, oneof);
    }
    for (const Descriptor field : fields) print_field(field, scope);
    if (!head.empty()) {
      close();
      gap();
    }
  }

  static bool is_in_oneof(Descriptor field) {
    return field.has(field_tag::kOneof) && !field.flag(field_tag::kProto3Optional);
  }

  void print_body(Descriptor message, std::string_view outer) {
    const std::vector<Descriptor> fields = message.children(message_tag::kField);
    const std::vector<Descriptor> extensions = message.children(message_tag::kExtension);
    const std::vector<Descriptor> oneofs = message.children(message_tag::kOneof);
    std::vector<Descriptor> all = fields;
    all.insert(all.end(), extensions.begin(), extensions.end());
    Scope scope = make_scope(qualified(outer, message.name()), message.children(message_tag::kMessage), all);

    print_options(Site::kMessage, message);
    for (auto field = fields.begin(); field != fields.end();) {
      const auto index = static_cast<size_t>(field->number(field_tag::kOneof));
      const bool grouped = is_in_oneof(*field) && index < oneofs.size();
      const auto end = std::find_if(field + 1, fields.end(), [&](Descriptor next) {
        return !grouped || !is_in_oneof(next) ||
               next.number(field_tag::kOneof) != field->number(field_tag::kOneof);
      });
      print_fields({field, end}, scope, grouped ? format("oneof {}", oneofs[index].name()) : "",
                   grouped ? oneofs[index] : Descriptor());
      field = end;
    }
    gap();
    const bool is_message_set = message.child(message_tag::kOptions).flag(option_tag::kMessageSet);
    const int64_t largest = is_message_set ? INT32_MAX - 1 : kLargestFieldNumber;
    for (const Descriptor range : message.children(message_tag::kExtensionRange)) {
      line(format("extensions {}{};", range_text(range, 1, largest),
                  bracketed(option_assignments(schema_, type_names_, Site::kExtensionRange, range))));
    }
    print_reserved(message.children(message_tag::kReservedRange), message.texts(message_tag::kReservedName),
                   1, largest);
    print_extensions(extensions, scope);
    print_messages(scope, scope.messages.size());
    for (const Descriptor type : message.children(message_tag::kEnum)) print_enum(type);
  }

  void print_extensions(const std::vector<Descriptor>& extensions, Scope& scope) {
    for (auto first = extensions.begin(); first != extensions.end();) {
      const std::string_view extendee = first->text(field_tag::kExtendee);
      const auto end = std::find_if(first, extensions.end(), [&](Descriptor next) {
        return next.text(field_tag::kExtendee) != extendee;
      });
      print_fields({first, end}, scope, "extend " + type_names_.in_full(extendee, scope.name));
      first = end;
    }
  }

  // A message's ranges end one past their last number, and an enum's at it.
  static std::string range_text(Descriptor range, int64_t past_last, int64_t largest) {
    const int64_t first = static_cast<int32_t>(range.number(range_tag::kStart));
    const int64_t last = static_cast<int32_t>(range.number(range_tag::kEnd)) - past_last;
    return last == first ? std::to_string(first)
                         : format("{} to {}", first, last == largest ? "max" : std::to_string(last));
  }

  void print_reserved(const std::vector<Descriptor>& ranges, const std::vector<std::string_view>& names,
                      int64_t past_last, int64_t largest) {
    std::vector<std::string> parts;
    const auto flush = [&] {
      if (!parts.empty()) line(format("reserved {};", join(parts, ", ")));
      parts.clear();
    };
    for (const Descriptor range : ranges) parts.push_back(range_text(range, past_last, largest));
    flush();
    for (const std::string_view name : names)
      parts.push_back(edition_ >= Edition::k2023 ? std::string(name) : quote(name));
    flush();
  }

  std::string_view label(Descriptor field) const {
    const int64_t label = field.number(field_tag::kLabel);
    if (label == field_tag::kLabelRepeated) return "repeated ";
    if (field.flag(field_tag::kProto3Optional)) return "optional ";
    if (edition_ != Edition::kProto2 || is_in_oneof(field)) return "";
    return label == field_tag::kLabelRequired ? "required " : "optional ";
  }

  std::string type_text(Descriptor field, std::string_view scope) const {
    const std::string_view reference = field.text(field_tag::kTypeName);
    if (!reference.empty()) return type_names_.of_field(reference, scope);
    const int64_t kind = field.number(field_tag::kType);
    if (kind < 1 || kind > field_tag::kLastType)
      fail(format("invalid schema: {}.{} has no type", scope, field.name()));
    return std::string(facts_of(static_cast<Kind>(kind)).name);
  }

  std::string field_options(Descriptor field) const {
    std::vector<std::string> options;
    if (field.has(field_tag::kDefault)) {
      const std::string value(field.text(field_tag::kDefault));
      const auto kind = static_cast<Kind>(field.number(field_tag::kType));
      // A descriptor holds the default of a bytes field already escaped.
      options.push_back("default = " + (kind == Kind::kString  ? quote(value)
                                        : kind == Kind::kBytes ? format("\"{}\"", value)
                                                               : value));
    }
    const std::string_view json_name = field.text(field_tag::kJsonName);
    if (field.has(field_tag::kJsonName) && json_name != to_json_name(field.name()))
      options.push_back("json_name = " + quote(json_name));
    for (std::string& option : option_assignments(schema_, type_names_, Site::kField, field))
      options.push_back(std::move(option));
    return bracketed(options);
  }

  void print_field(Descriptor field, const Scope& scope) {
    const std::string tail = format("= {}{}", field.number(field_tag::kNumber), field_options(field));
    const std::optional<size_t> implied = implied_by(field, scope);
    if (!implied)
      return line(format("{}{} {} {};", label(field), type_text(field, scope.name), field.name(), tail));
    const Descriptor message = scope.messages[*implied];
    if (is_map_entry(message)) {
      std::vector<std::string> types;
      for (const Descriptor part : message.children(message_tag::kField))
        types.push_back(type_text(part, scope.name));
      return line(format("map<{}> {} {};", join(types, ", "), field.name(), tail));
    }
    open(format("{}group {} {}", label(field), message.name(), tail));
    print_body(message, scope.name);
    close();
  }

  const Schema& schema_;
  Descriptor file_;
  Edition edition_;
  TypeNames type_names_;
  std::string text_;
  size_t indent_ = 0;
  bool wants_gap_ = false;
};

}  // namespace

std::string file_source(const Schema& schema, const SchemaFile& file) {
  SourcePrinter printer(schema, file);
  printer.print_file();
  return printer.text();
}

std::string service_source(const Schema& schema, const Service& service) {
  SourcePrinter printer(schema, *service.file);
  printer.line(format("// {}, in {}", service.full_name, service.file->name));
  printer.print_service(service.descriptor, scope_of(service.full_name));
  return printer.text();
}

std::string type_source(const Schema& schema, const Declaration& type) {
  SourcePrinter printer(schema, *type.file);
  const Edition edition = edition_of(type.file->descriptor);
  printer.line(format("// {}, in {} ({}{})", type.full_name, type.file->name,
                      edition >= Edition::k2023 ? "edition " : "", edition_name(edition)));
  if (type.site == Site::kEnum) {
    printer.print_enum(type.descriptor);
  } else {
    printer.print_message(type.descriptor, scope_of(type.full_name));
  }
  return printer.text();
}

}  // namespace pbtool
