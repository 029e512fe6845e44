#include "output/printing.h"

#include "base/format.h"
#include "base/source_text.h"
#include "format/text/splitter.h"
#include "output/csv.h"
#include "pipeline/stages.h"
#include "wire/writer.h"

namespace pbtool {
namespace {

// Only parsing can show that unframed bytes are one message, and not a stream whose framing went unsaid.
void check_lone_message(const WorkerContext& context, const DecodedRecord& decoded) {
  if (context.input.format->is_binary && !context.input.is_stream())
    open_all(context.reader, *context.type.message, decoded.message);
}

// `printed_again` is the header that the output gets too.
void warn_of_comments(const WorkerContext& context, const Record& record, std::string_view printed_again) {
  const std::string_view whole = without_byte_order_mark(record.payload);
  const std::string_view text = whole.substr(whole.starts_with(printed_again) ? printed_again.size() : 0);
  const size_t at = context.input.format->find_comment(text);
  const Subject subject = {Subject::kOncePerInput, context.input.format};
  if (at == std::string_view::npos || !context.reader.should_warn(subject)) return;
  Diagnostic warning = {
      .cause = context.input.type_source == InputDescription::kHeader
                   ? "comments are left out, and with them the header that names the type"
                   : "comments are left out",
      .remedy = context.input.format->has_comment_header ? "pbtool fmt and pbtool edit keep them" : ""};
  set_position(warning, whole, text.data() + at);
  context.reader.warn(subject, std::move(warning));
}

std::unique_ptr<RecordWorker> message_printer(const WorkerContext& context, const RecordForm& form) {
  const Format& to = *form.format;
  const bool is_whole = context.query.selected.empty();
  const std::string_view header = is_whole && to.has_comment_header && !form.print.protoc_style
                                      ? context.type.text_header
                                      : std::string_view();
  const bool drops_comments =
      is_whole && to.find_comment != nullptr && to.find_comment == context.input.format->find_comment;
  // Going by number, JSON would show damage instead of failing on it.
  const bool needs_check = is_whole && !context.type.is_known() && !to.holds_unknown_fields;
  return worker_of(
      [=, &context, encoder = std::make_shared<RecordEncoder>(form, context.reader, context.out)](
          const DecodedRecord& decoded) {
        encoder->start(decoded.record);
        if (needs_check) open_all(context.reader, *context.type.message, decoded.message);
        encoder->add_message(*context.type.message, decoded.message, header);
        if (drops_comments)
          warn_of_comments(context, decoded.record, header.empty() ? kLoneEmptyRecord : header);
      });
}

std::unique_ptr<RecordWorker> origin_printer(const WorkerContext& context, const RecordForm& form) {
  return worker_of([&context, encoder = std::make_shared<RecordEncoder>(form, context.reader, context.out)](
                       const DecodedRecord& decoded) {
    if (!encoder->form().asked->has_comment_header) context.out.append(encoder->form().asked->separator);
    encoder->start(decoded.record)->print_alone();
  });
}

std::unique_ptr<RecordWorker> value_printer(const WorkerContext& context, const RecordForm& form) {
  return worker_of([&context, encoder = std::make_shared<RecordEncoder>(form, context.reader, context.out)](
                       const DecodedRecord& decoded) {
    size_t matches = 0;
    encoder->start(decoded.record);
    context.query.selected.front().find(
        context.reader, decoded.record, decoded.message, [&matches, &encoder](const Match& match) {
          if (++matches == 2 && encoder->form().asked->is_binary && !encoder->form().framing->holds_many)
            fail("several values are selected, and unframed they would run together",
                 "give --out-framing varint, or another");
          encoder->add_match(match);
        });
    warn_of_other_type(context, matches != 0);
  });
}

std::unique_ptr<RecordWorker> row_printer(const WorkerContext& context, const RecordForm& form) {
  return worker_of([&context, rows = std::make_shared<CsvRows>(context.reader, context.query.selected,
                                                               form.print)](const DecodedRecord& decoded) {
    rows->append(context.out, decoded.record, decoded.message);
    warn_of_other_type(context, true);
  });
}

std::unique_ptr<RecordWorker> whole_row_printer(const WorkerContext& context, const RecordForm& form) {
  return worker_of([&context, rows = std::shared_ptr(context.type.shape->table()->row_printer(
                                  context.reader, context.out, form.print))](const DecodedRecord& decoded) {
    rows->print(*context.type.message, decoded.message);
  });
}

std::unique_ptr<RecordWorker> bytes_printer(const WorkerContext& context) {
  return worker_of([&context](const DecodedRecord& decoded) {
    const size_t start = context.out.size();
    context.query.selected.front().find(
        context.reader, decoded.record, decoded.message, [&](const Match& match) {
          match.for_each_value([&](const Field& field, const Value& value) {
            // Without a schema, bytes that look like a message are taken for one.
            if (field.wire_type != WireType::kLen || (field.message != nullptr && !is_stand_in(field)))
              fail(format("--to bytes takes a string or bytes, and this is {}",
                          field.message != nullptr ? "a message" : facts_of(field.kind).name),
                   field.message != nullptr ? "select one of its fields, or give --to binary"
                                            : "use --to text or --to json");
            append_bytes_field(context.out, 1, value.bytes());
          });
        });
    warn_of_other_type(context, context.out.size() != start);
  });
}

std::unique_ptr<RecordWorker> copier(const WorkerContext& context, const RecordForm& form) {
  return worker_of([&context, encoder = std::make_shared<RecordEncoder>(form, context.reader, context.out)](
                       const DecodedRecord& decoded) {
    check_lone_message(context, decoded);
    encoder->add_bytes(context.input.format->is_binary ? decoded.record.payload : decoded.wire);
  });
}

}  // namespace

std::vector<std::string_view> fields_of(std::string_view output) {
  std::vector<std::string_view> fields;
  Cursor cursor(output);
  for (WireField field; cursor.read(field);) fields.push_back(field.bytes());
  return fields;
}

RecordForm RecordPrinter::form_for(const RecordType& type, const Query& query) const {
  RecordType written = type;
  for (const auto& [name, value] : plan_.attributes) written.attributes[name] = value;
  const bool is_part = query.selected.size() == 1;
  const Framing& own = type.wrapping != nullptr && !is_part ? *type.wrapping : kNoFraming;
  RecordForm form(written, plan_.to, plan_.has_own_framing ? own : plan_.framing, plan_.format, is_part);
  form.origins = plan_.origins;
  form.print.threads = plan_.threads;
  // In a message that is cut down, defaults would stand for fields that are set but not selected.
  form.print.omit_absent = query.projects;
  form.print.emit_defaults = form.print.emit_defaults && !query.projects;
  return form;
}

std::unique_ptr<RecordWorker> RecordPrinter::make_worker(const WorkerContext& context) {
  const RecordForm form = form_for(context.type, context.query);
  const size_t selected = context.query.selected.size();
  if (form.format->is_verbatim) return bytes_printer(context);
  if (form.format->is_table)
    return selected == 0 ? whole_row_printer(context, form) : row_printer(context, form);
  if (selected == 1) return value_printer(context, form);
  const auto is_origin = [](const CompiledPath& path) { return path.origin() != nullptr; };
  if (selected != 0 && std::all_of(context.query.selected.begin(), context.query.selected.end(), is_origin))
    return origin_printer(context, form);
  // A parser's bytes are canonical already, and what is stored in a format of its own stays in that.
  const bool is_stored = input_.format->is_binary && context.type.format != nullptr;
  if (selected == 0 && plan_.to.is_binary &&
      (is_stored || (form.format->is_binary && (plan_.keeps_bytes || !input_.format->is_binary))))
    return copier(context, form);
  return message_printer(context, form);
}

void RecordPrinter::merge(const Record& record, std::string_view output) {
  if (plan_.to.is_verbatim) {
    for (const std::string_view value : fields_of(output)) {
      if (++records_ > 1)
        throw Error({.cause = "several values are selected, and as they are they would run together",
                     .remedy = "give each a file, as in: --split 'out/{@index}.{ext}'",
                     .input = input_.name});
      write(value);
    }
    return;
  }
  if (++records_ > 1 && !holds_many()) {
    const std::string framing = format("give {} varint, or another that holds several, or ",
                                       input_.format->is_binary ? "--out-framing" : "--framing");
    throw Error({.cause = "there are several records, and unframed they would merge into one",
                 .remedy = framing + (input_.has_keys() ? "pick one with --where '@key == KEY'"
                                                        : "pick one with --skip and --limit"),
                 .input = input_.name});
  }
  // JSON needs no separator, until it stands among text format.
  if (plan_.to.has_comment_header && plan_.is_whole) {
    if (record.type->is_json_only && (has_text_ || input_.is_stream())) write(plan_.to.separator);
    has_text_ = has_text_ || !record.type->is_json_only;
  }
  WritingConsumer::merge(record, output);
}

std::unique_ptr<RecordWorker> RecordCounter::make_worker(const WorkerContext& context) {
  return worker_of([&context](const DecodedRecord& decoded) { check_lone_message(context, decoded); });
}

}  // namespace pbtool
