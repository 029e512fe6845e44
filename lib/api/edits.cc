#include "api/internals.h"
#include "edit/editor.h"
#include "format/text/formatter.h"

namespace pbtool {
namespace {

template <typename Apply>
std::string edited(const RecordType& type, const Limits& limits, const std::vector<Edit>& edits,
                   Reporter* given, Apply apply) {
  for (const Edit& each : edits) check_syntax(each);
  Editor editor(edits, {}, type, limits);
  if (!editor.misfits().empty()) throw Error(editor.misfits().begin()->second);
  std::string result(apply(editor));
  Reporter& reporter = given_or_strict(given);
  warn_all(reporter, editor.warnings());
  const std::vector<size_t> matched = editor.matched_edits();
  for (size_t index = 0; index < edits.size(); ++index) {
    if (std::count(matched.begin(), matched.end(), index) == 0) warn(reporter, matched_nothing(edits[index]));
  }
  return result;
}

}  // namespace

Message edit(const Message& message, const std::vector<Edit>& edits, Reporter* reporter) {
  return guarded([&] {
    const std::shared_ptr<const RecordType>& type = Internals::type(message);
    const Limits& limits = Internals::limits(message);
    const auto apply = [&](Editor& editor) {
      return editor.edit_wire(message.bytes()).value_or(message.bytes());
    };
    return Internals::message(type, edited(*type, limits, edits, reporter, apply), limits);
  });
}

std::string edit_text(const SchemaSet& schemas, std::string_view type, std::string_view text,
                      const std::vector<Edit>& edits, Reporter* reporter) {
  const Message valid(schemas, type, text, "text", {}, reporter);
  return guarded([&] {
    return edited(*Internals::type(valid), {}, edits, reporter,
                  [&](Editor& editor) { return editor.edit_text(text).value_or(text); });
  });
}

std::string format_text(std::string_view text, const Limits& limits) {
  return guarded([&] {
    Buffer out;
    append_formatted_text(out, text, limits);
    return std::string(out.view());
  });
}

}  // namespace pbtool
