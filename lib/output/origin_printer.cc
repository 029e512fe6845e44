#include "output/origin_printer.h"

#include "base/format.h"
#include "base/quote.h"
#include "format/json/copy.h"

namespace pbtool {

OriginPrinter::OriginPrinter(std::vector<const OriginPath*> paths, const Format& to, const Format& values,
                             Reader& reader, Buffer& out, PrintOptions options)
    : paths_(std::move(paths)), to_(to), limits_(reader.limits()), out_(out), is_pretty_(options.pretty) {
  options.sort_keys = to.from_json != nullptr;
  options.pretty = options.pretty && to.has_comment_header;
  values_ = to.has_comment_header ? values.printer(reader, out, options)
                                  : kJsonFormat.printer(reader, json_, options);
}

void OriginPrinter::print(const MessageType& type, const Value& message) {
  open();
  values_->print(type, message);
  close();
}

void OriginPrinter::print_scalar(const Field& field, const Value& value) {
  open();
  values_->print_scalar(field, value);
  close();
}

void OriginPrinter::print_entries(const FieldView& map) {
  open();
  values_->print_entries(map);
  close();
}

void OriginPrinter::print_alone() {
  open();
  json_.truncate(std::min(json_.size(), json_.view().rfind(R"("value":)")));
  if (json_.view().ends_with(',')) json_.truncate(json_.size() - 1);
  close();
}

void OriginPrinter::open() {
  const bool is_comment = to_.has_comment_header;
  Buffer& text = is_comment ? out_ : json_;
  json_.clear();
  text.push(is_comment ? '#' : '{');
  std::string scratch;
  for (const OriginPath* path : paths_) {
    const std::optional<Value> value = path->value_in(*record_, scratch);
    if (!value || path->is_absent(*value)) continue;
    text.append(is_comment ? " " : "\"");
    text.append(path->name.substr(is_comment ? 0 : 1));
    text.append(is_comment ? "=" : "\":");
    if (path->kind == Kind::kString) {
      append_json_string(text, value->bytes());
    } else {
      text.append(path->kind == Kind::kBool ? "true" : std::to_string(value->bits));
    }
    if (!is_comment) text.push(',');
  }
  text.append(is_comment ? "\n" : R"("value":)");
}

void OriginPrinter::close() {
  if (to_.has_comment_header) return;
  if (json_.view().ends_with('\n')) json_.truncate(json_.size() - 1);
  json_.push('}');
  if (to_.from_json != nullptr) return to_.from_json(out_, json_.view());
  if (is_pretty_) {
    JsonLexer lexer;
    JsonWriter writer(out_, true);
    lexer.allow_brief_marks();
    lexer.start_unchecked(json_.view());
    copy_json(lexer, writer, limits_, UINT32_MAX);
  } else {
    out_.append_large(json_.view());
  }
  out_.push('\n');
}

}  // namespace pbtool
