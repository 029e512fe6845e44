#include "pipeline/message_stream.h"

#include "base/format.h"
#include "format/text/splitter.h"
#include "message/view.h"

namespace pbtool {

MessageStream::MessageStream(OpenedInput& input, const InputSettings& settings)
    : input_(input),
      intake_(input, settings, settings.unknown_fields()),
      records_(input.input,
               (input.format->is_binary ? input.framing->framer : input.format->splitter)(settings.limits),
               settings.limits, !input.format->is_binary),
      is_blank_(input.format == &kTextFormat) {}

bool MessageStream::next(Record& record) {
  try {
    if (!next_frame(record)) return false;
    std::string_view message;
    intake_.take(record, [&](std::string_view wire) {
      message = wire;
      if (input_.format->is_binary || !input_.has_type())
        open_all(intake_.reader(), *input_.type, intake_.reader().start(wire));
    });
    is_blank_ = is_blank_ && record.index == 0 && message.empty() &&
                record.payload.find(trim(kLoneEmptyRecord)) == std::string_view::npos;
    record.payload = message;
    return true;
  } catch (Error& error) {
    error.diagnostic().name_input(input_.name);
    throw;
  }
}

bool MessageStream::next_frame(Record& record) {
  try {
    while (true) {
      switch (records_.next(record)) {
        case RecordReader::Status::kRecord: return true;
        case RecordReader::Status::kEnd:
          input_.input.require_intact();
          if (const auto warning = empty_input_warning(*input_.format);
              warning && records_.is_at_empty_end() && !std::exchange(has_ended_, true))
            intake_.warnings().add({}, *warning);
          return false;
        case RecordReader::Status::kWarning: intake_.warnings().add({}, records_.warning()); break;
        case RecordReader::Status::kNeedMore: records_.read_more(); break;
      }
    }
  } catch (Error& error) {
    if (!input_.is_stream() && error.diagnostic().record == 0) error.diagnostic().record.reset();
    intake_.explain(error);
    throw;
  }
}

bool MessageStream::is_lasting(const Record& record) const {
  return input_.format->is_binary && !record.is_copied && (input_.input.is_stable() || !input_.is_stream());
}

Attributes MessageStream::attributes() const {
  Attributes all = records_.attributes();
  if (input_.identity && !input_.identity->label.kind.empty() && !input_.identity->is_json_only)
    all.merge(attributes_of(input_.identity->label));
  if (!input_.declared_type.empty()) all[kHeaderAttribute] = input_.declared_type;
  return all;
}
std::vector<Warning> MessageStream::take_warnings() {
  std::vector<Warning> warnings = intake_.warnings().take();
  for (Warning& warning : warnings) warning.diagnostic.input = input_.name;
  return warnings;
}

}  // namespace pbtool
