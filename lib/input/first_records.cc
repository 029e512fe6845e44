#include "input/first_records.h"

#include "input/detect.h"

namespace pbtool {

std::optional<Frame> FirstRecords::next_frame(size_t& start, bool waits) {
  while (bytes_.window().size() <= options_.limits.max_size || bytes_.is_complete()) {
    std::optional<Frame> frame = framer_->next(bytes_.window().substr(start), bytes_.is_complete());
    start += frame ? frame->size : 0;
    if (frame ? frame->is_record : bytes_.is_complete() || !(waits || bytes_.is_ready())) return frame;
    if (!frame) bytes_.read_more();
  }
  throw too_large(options_.limits, "the message");
}

std::string_view FirstRecords::first() {
  if (input_.format->is_binary && !input_.is_stream())
    return bytes_.read_all(options_.limits).substr(input_.prefix.size());
  framer_ = input_.make_framer(options_.limits);
  try {
    size_t start = input_.prefix.size();
    return next_frame(start, true).value_or(Frame()).payload;
  } catch (const Error& error) {
    if (error.fault() == Fault::kSystem || (error.fault() == Fault::kLimit && !input_.format->is_binary))
      throw;
    return {};
  }
}

void FirstRecords::for_each_message(const MessageSample& sample) {
  if (input_.has_keys()) return;
  Warnings unread;
  const std::unique_ptr<Parser> parser = input_.make_parser(sample.type, options_, 1, unread);
  framer_ = input_.make_framer(options_.limits);
  size_t start = input_.prefix.size();
  for (size_t count = 0; count < sample.most && (sample.waits || start < kSignatureSample); ++count) {
    std::optional<Frame> frame;
    try {
      frame = next_frame(start, count == 0 || (sample.waits && !options_.follow));
      if (!frame) return;
      const std::optional<std::string> plain =
          parser ? std::nullopt : unpack_record(frame->payload, options_.limits);
      sample.visit(parser  ? parser->parse(*sample.type.message, frame->payload)
                   : plain ? *plain
                           : frame->payload);
    } catch (const Error& error) {
      if (error.fault() == Fault::kSystem) throw;
      if (!frame) return;
    }
  }
}

}  // namespace pbtool
