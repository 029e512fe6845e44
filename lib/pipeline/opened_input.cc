#include "pipeline/opened_input.h"

#include "base/format.h"
#include "pipeline/opener.h"

namespace pbtool {

std::shared_ptr<const Schema> load_schema(const SchemaSources& sources, Reporter& reporter) {
  const auto schema = std::make_shared<Schema>();
  Warnings warnings;
  load_schemas(*schema, sources, warnings);
  reporter.warn_all(warnings.take());
  return schema;
}

OpenedInput open_input(InputSource source, const InputSettings& settings, const Format& to,
                       std::shared_ptr<const Schema> schema, Warnings& warnings) {
  OpenedInput opened = {
      .name = input_name(source.path), .input = std::move(source.input), .schema = std::move(schema)};
  Opener opener(source.path, settings, opened, warnings);
  opener.begin();
  opener.finish(to);
  return opened;
}

std::array<OpenedInput, 2> open_together(std::array<InputSource, 2> sources,
                                         const std::array<InputSettings, 2>& settings,
                                         const std::shared_ptr<const Schema>& schema, Warnings& warnings) {
  const auto unsettled = [&](InputSource& source) {
    return OpenedInput{.name = input_name(source.path), .input = std::move(source.input), .schema = schema};
  };
  std::array<OpenedInput, 2> inputs = {unsettled(sources[0]), unsettled(sources[1])};
  std::array<Opener, 2> openers = {Opener(sources[0].path, settings[0], inputs[0], warnings),
                                   Opener(sources[1].path, settings[1], inputs[1], warnings)};
  const auto on_side = [&](size_t side, auto step) {
    try {
      step(openers[side]);
    } catch (Error& error) {
      error.diagnostic().name_input(inputs[side].name);
      throw;
    }
    for (Warning& warning : warnings.pending()) {
      warning.diagnostic.name_input(inputs[side].name);
    }
  };
  std::array<Opener::Claim, 2> claims = {};
  for (const size_t side : {0, 1}) {
    on_side(side, [&](Opener& opener) {
      opener.begin();
      claims[side] = opener.claim();
    });
  }
  const size_t first = claims[1] > claims[0] ? 1 : 0;
  on_side(first, [&](Opener& opener) { opener.finish(kJsonFormat); });
  on_side(1 - first, [&](Opener& opener) {
    if (claims[0] != claims[1]) opener.follow(inputs[first]);
    opener.finish(kJsonFormat);
  });
  for (const size_t side : {0, 1}) {
    if (!inputs[side].has_type()) openers[side].adopt_type(inputs[1 - side]);
  }
  return inputs;
}

void require_readable_without_type(const OpenedInput& input, const InputSettings& settings) {
  if (input.has_type()) return;
  const auto refuse = [&](std::string cause) {
    throw Error({.cause = std::move(cause), .remedy = "name the message with --type", .input = input.name});
  };
  if (settings.ignore_unknown)
    refuse("without a type every field is unknown, so --ignore-unknown would drop them all");
  if (!input.format->holds_unknown_fields)
    refuse(format("{} has field names, and no type is given", input.format->description));
}

}  // namespace pbtool
