#include "input/description.h"

#include <fnmatch.h>

#include "base/format.h"
#include "input/path_columns.h"
#include "schema/services.h"

namespace pbtool {
namespace {

const JsonShape* shape_of_input(const RecordType& type) {
  return type.shape != nullptr && !type.shape->is_read_as_protojson() ? type.shape.get() : nullptr;
}

}  // namespace

ReadOptions::ReadOptions(const InputOptions& given, SchemaSources sources)
    : InputOptions(given), schemas(std::move(sources)) {
  if (!method.empty() && (!type.empty() || raw))
    fail("--method names the type, so it takes neither --type nor --raw");
  if (response && method.empty()) fail("--response is for the reply of a --method, and none is given");
  if (!method.empty()) type = method_type_name(std::exchange(method, {}), std::exchange(response, false));
  if (flat && (raw || !(dialect.empty() || dialect == kFlatDialect)))
    fail(format("--flat is a shape of its own, so it takes no {}", raw ? "--raw" : "--dialect"));
  if (flat) dialect = kFlatDialect;
  if (!columns.empty() && dialect != kFlatDialect)
    fail("--column gives the kind of a feature, so it needs --flat");
  shape_request.columns = columns;
}

const FileRule* ReadOptions::rule_for(const std::string& path) const {
  const std::string name = path.substr(path.rfind('/') + 1);
  const auto fits = [&](const FileRule& rule) { return fnmatch(rule.match.c_str(), name.c_str(), 0) == 0; };
  const auto found = std::find_if(files.begin(), files.end(), fits);
  return found == files.end() || path == "-" ? nullptr : &*found;
}

ReadOptions ReadOptions::for_file(const std::string& path) const {
  ReadOptions own = *this;
  const FileRule* rule = rule_for(path);
  if (rule == nullptr) return own;
  if (!rule->type.empty() && !raw) own.type = rule->type;
  if (!rule->framing.empty()) own.framing = rule->framing;
  if (!rule->from.empty()) own.from = rule->from;
  own.schemas.paths.insert(own.schemas.paths.end(), rule->schemas.begin(), rule->schemas.end());
  return own;
}

std::unique_ptr<Framer> InputDescription::make_framer(const Limits& limits) const {
  if (format->is_binary) return framing->framer(limits);
  if (table != nullptr) return make_csv_splitter(*table);
  // An ecosystem's shape may spell a message that is only a list as an array.
  const MessageType& message = *type.message;
  const bool is_list =
      shape_of_input(type) != nullptr && message.fields.size() == 1 && message.fields[0].repeated;
  return is_list ? format->splitter(limits) : format->splitter_for(message, limits);
}

std::unique_ptr<Parser> InputDescription::make_parser(const RecordType& own, const ReadOptions& options,
                                                      size_t threads, Warnings& warnings) const {
  const ParseOptions parsing = {options.limits,
                                options.ignore_unknown,
                                shape_of_input(own),
                                options.as_given,
                                threads,
                                known_checks,
                                bytes_spelling_named(options.bytes),
                                hex_id_size};
  if (table == nullptr)
    return format_of(own).parser != nullptr ? format_of(own).parser(*own.schema, parsing, warnings) : nullptr;
  if (own.shape != nullptr && own.shape->table() != nullptr)
    return own.shape->table()->row_parser(*table, parsing, warnings);
  return make_path_row_parser(*table, *own.message, *own.schema, parsing, warnings);
}

}  // namespace pbtool
