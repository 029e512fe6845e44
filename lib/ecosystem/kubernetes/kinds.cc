#include "ecosystem/kubernetes/kinds.h"

#include "base/format.h"
#include "base/quote.h"
#include "base/suggest.h"
#include "ecosystem/kubernetes/tables.h"
#include "schema/names.h"

namespace pbtool {
namespace {

// The other column of the line that has `value` in this one.
std::string_view look_up(size_t column, std::string_view value) {
  for (const std::string_view line : split(trim(kubernetes_version_table()), '\n')) {
    const std::vector<std::string_view> columns = split(line, ' ');
    if (columns[column] == value) return columns[1 - column];
  }
  return {};
}

std::string group_of(std::string_view api_version) {
  return std::string(api_version.substr(0, api_version.find('/') + 1));
}

// The bundled versions with this kind for which the label's may be a slip of the pen.
std::vector<std::string> versions_meant(const Schema& schema, const TypeMeta& label) {
  std::vector<std::string> versions;
  for (const std::string_view line : split(trim(kubernetes_version_table()), '\n')) {
    const std::string version(line.substr(0, line.find(' ')));
    if (find_kind(schema, {.api_version = version, .kind = label.kind}) != nullptr)
      versions.push_back(version);
  }
  return nearest_names(label.api_version, versions);
}

}  // namespace

const MessageType* find_kind(const Schema& schema, const TypeMeta& label) {
  // The answers to discovery requests name no version.
  if (label.api_version.empty())
    return schema.find_message(qualified(look_up(0, "meta.k8s.io/v1"), label.kind));
  if (const std::string_view package = look_up(0, label.api_version); !package.empty()) {
    if (const MessageType* own = schema.find_message(qualified(package, label.kind))) return own;
    return schema.find_message(qualified(look_up(0, "meta.k8s.io/v1"), label.kind));
  }
  const std::string suffix =
      qualified(label.api_version.substr(label.api_version.rfind('/') + 1), label.kind);
  return schema.names().loaded_names(suffix).empty() ? nullptr : &schema.message(suffix);
}

const MessageType& require_kind(const Schema& schema, const TypeMeta& label) {
  if (label.kind.empty()) fail("the object names no kind", "name its message with --type");
  if (const MessageType* type = find_kind(schema, label)) return *type;
  std::vector<std::string> kinds;
  for (const std::string& name : schema.names().message_names()) {
    if (scope_of(name) == look_up(0, label.api_version)) kinds.emplace_back(last_part(name));
  }
  std::vector<std::string> nearest = nearest_names(label.kind, kinds);
  if (nearest.empty()) nearest = versions_meant(schema, label);
  fail(format("the kind {} of {} is not bundled", quote(label.kind), quote(label.api_version)),
       !nearest.empty() ? format("did you mean {}?", join(nearest, " or "))
                        : "load its generated.proto with -s, or see its fields with --raw");
}

bool is_extension_kind(const TypeMeta& label) {
  const std::string group = group_of(label.api_version);
  const std::vector<std::string_view> lines = split(trim(kubernetes_version_table()), '\n');
  return !group.empty() && std::any_of(lines.begin(), lines.end(), [&](std::string_view line) {
    return line.starts_with(group) && line.ends_with(" json");
  });
}

bool is_custom_resource(const Schema& schema, const TypeMeta& label) {
  if (is_extension_kind(label)) return true;
  const std::string group = group_of(label.api_version);
  if (group.find('.') == std::string::npos) return false;
  for (const std::string_view line : split(trim(kubernetes_version_table()), '\n')) {
    if (line.starts_with(group)) return false;
  }
  // Two letters away are real groups, such as scheduling.x-k8s.io and networking.gke.io.
  for (const std::string_view line : split(trim(kubernetes_version_table()), '\n')) {
    const std::string version(line.substr(0, line.find(' ')));
    if (edit_distance(group, group_of(version)) <= 1 && find_kind(schema, {version, label.kind}) != nullptr)
      return false;
  }
  return true;
}

TypeMeta label_of(const MessageType& type) {
  TypeMeta label;
  label.api_version = look_up(1, scope_of(type.full_name));
  if (!label.api_version.empty()) label.kind = last_part(type.full_name);
  return label;
}

namespace {

std::string* part_named(TypeMeta& label, std::string_view key) {
  return key == "apiVersion" ? &label.api_version : key == "kind" ? &label.kind : nullptr;
}

}  // namespace

TypeMeta peek_label(JsonLexer& lexer, const Limits& limits) {
  if (lexer.peek() != '{') return {};
  const char* start = lexer.token();
  // It usually comes first, and then the rest need not be read.
  lexer.advance();
  TypeMeta label;
  for (int member = 0; member < 2 && (member == 0 || lexer.take(',')) && lexer.peek() == '"'; ++member) {
    std::string* part = part_named(label, lexer.string(""));
    if (part == nullptr || !lexer.take(':') || lexer.peek() != '"') break;
    *part = lexer.string("");
  }
  lexer.rewind(start);
  if (label.kind.empty() || label.api_version.empty()) label = read_label(lexer, limits);
  lexer.rewind(start);
  return label;
}

TypeMeta read_label(JsonLexer& lexer, const Limits& limits) {
  TypeMeta label;
  lexer.for_each_member([&](std::string_view key) {
    std::string* part = part_named(label, key);
    if (part == nullptr || lexer.peek() != '"') return lexer.skip_value(limits, 2 * limits.max_depth);
    *part = lexer.string("");
  });
  return label;
}

}  // namespace pbtool
