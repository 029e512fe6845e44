#include "output/rewriting.h"

namespace pbtool {
namespace {

void append_refilled(Buffer& out, const Framing& framing, std::string_view frame, std::string_view payload,
                     const RecordType& type) {
  framing.refill != nullptr ? framing.refill(out, frame, payload)
                            : framing.append(out, payload, type.attributes);
}

}  // namespace

void RewritingConsumer::Worker::take(const DecodedRecord& decoded) {
  const ProbedInput& input = context_.input;
  const std::string_view old = decoded.record.payload;
  const std::string_view frame = decoded.stored_frame;
  const std::optional<std::string_view> payload = rewrite(decoded);
  const bool has_changed = payload && *payload != old;
  if (has_changed && !consumer_.has_changed_) consumer_.has_changed_ = true;
  // The frame of a lone message may have something after it that is no part of it.
  const bool is_tidied = input.format->is_binary && !input.is_stream() && input.framing->refill != nullptr;
  if (!has_changed && !is_tidied) return context_.out.append_large(frame);
  if (input.format->is_binary) return append_binary(decoded, payload.value_or(old));
  context_.out.append({frame.data(), old.data()});
  context_.out.append_large(payload.value_or(old));
  context_.out.append({old.data() + old.size(), frame.data() + frame.size()});
}

// It puts back, from the inside out, what opening the record has taken off.
void RewritingConsumer::Worker::append_binary(const DecodedRecord& decoded, std::string_view payload) {
  const RecordType& type = context_.type;
  const std::string_view opened = decoded.record.is_detached ? decoded.record.frame : decoded.stored_payload;
  if (type.wrapping != nullptr) {
    wrapped_.clear();
    append_refilled(wrapped_, *type.wrapping, opened, payload, type);
    payload = wrapped_.view();
  }
  std::string packed;
  if (opened.data() != decoded.stored_payload.data())
    payload = packed = compressed(payload, *compression_by_header(decoded.stored_payload));
  append_refilled(context_.out, *context_.input.framing, decoded.stored_frame, payload, type);
}

bool RewritingConsumer::Worker::show(const Record& record) {
  if (record.kind == Record::kFraming) context_.out.append(record.frame);
  return record.kind == Record::kFraming;
}

}  // namespace pbtool
