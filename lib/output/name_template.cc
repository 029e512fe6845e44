#include "output/name_template.h"

#include <algorithm>

#include "base/error.h"
#include "base/format.h"
#include "base/quote.h"
#include "base/utf8.h"
#include "query/origin.h"
#include "query/path.h"

namespace pbtool {
namespace {

using namespace std::string_view_literals;

// A ? in a signature is any byte.
constexpr std::pair<std::string_view, std::string_view> kSignatures[] = {{"png", "\x89PNG\r\n\x1a\n"},
                                                                         {"jpg", "\xff\xd8\xff"},
                                                                         {"gif", "GIF87a"},
                                                                         {"gif", "GIF89a"},
                                                                         {"webp", "RIFF????WEBP"},
                                                                         {"wav", "RIFF????WAVE"},
                                                                         {"avi", "RIFF????AVI "},
                                                                         {"bmp", "BM????\0\0\0\0"sv},
                                                                         {"tif", "II*\0"sv},
                                                                         {"tif", "MM\0*"sv},
                                                                         {"avif", "????ftypavif"},
                                                                         {"heic", "????ftypheic"},
                                                                         {"m4a", "????ftypM4A "},
                                                                         {"mov", "????ftypqt  "},
                                                                         {"mp4", "????ftyp"},
                                                                         {"flac", "fLaC"},
                                                                         {"ogg", "OggS"},
                                                                         {"mp3", "ID3\x03"},
                                                                         {"mp3", "ID3\x04"},
                                                                         {"pdf", "%PDF-"},
                                                                         {"npy", "\x93NUMPY"},
                                                                         {"gz", "\x1f\x8b\x08"},
                                                                         {"zip", "PK\x03\x04"},
                                                                         {"zst", "\x28\xb5\x2f\xfd"}};

std::string_view extension_for(std::string_view bytes) {
  for (const auto& [extension, signature] : kSignatures) {
    if (bytes.size() >= signature.size() &&
        std::equal(signature.begin(), signature.end(), bytes.begin(),
                   [](char wanted, char byte) { return wanted == '?' || wanted == byte; }))
      return extension;
  }
  return "bin";
}

// As in a URL, but only for what a name cannot hold. Different values stay different.
void append_escaped(std::string& name, std::string_view value) {
  for (const char *at = value.data(), *end = at + value.size(); at < end;) {
    const Character character = read_character(at, end);
    const bool is_escape = *at == '%' && end - at > 2 && hex_value(at[1]) >= 0 && hex_value(at[2]) >= 0;
    const bool is_plain = character.size != 0 && !is_control(character.code) && *at != '/' && !is_escape;
    name += is_plain ? std::string(at, character.size) : format("%{:02X}", static_cast<uint8_t>(*at));
    at += is_plain ? character.size : 1;
  }
}

}  // namespace

NameTemplate::NameTemplate(std::string_view text, uint64_t shards) : shards_(shards) {
  const size_t slash = text.substr(0, text.find('{')).rfind('/');
  folder_ = text.substr(0, slash + 1);
  for (std::string_view rest = text.substr(folder_.size()); !rest.empty();) {
    const size_t open = std::min(rest.find('{'), rest.size());
    parts_.push_back({Part::kText, std::string(rest.substr(0, open))});
    if (open == rest.size()) break;
    rest.remove_prefix(open + 1);
    const char* start = rest.data();
    const std::string inside = rest.find('}') == std::string_view::npos ? "" : take_path(rest).text;
    if (inside.empty() || !rest.starts_with('}'))
      fail(format("--split: expected a path and then \"}}\" at {}",
                  excerpt({start - 1, text.data() + text.size()})),
           "as in: --split 'out/{label}/{@index}.{ext}'");
    rest.remove_prefix(1);
    if ((inside == "shard" || inside == "shards") && shards == 0)
      fail(format("{{{}}} needs --shards", inside),
           format("for a field of that name, write {{.{}}}", inside));
    parts_.push_back(inside == "shard"    ? Part{Part::kShard}
                     : inside == "shards" ? Part{Part::kText, format("{:05}", shards)}
                     : inside == "ext"    ? Part{Part::kExtension}
                                          : Part{Part::kPath, paths_.emplace_back(inside)});
    has_extension_ = has_extension_ || inside == "ext";
  }
  if (shards != 0 &&
      std::none_of(parts_.begin(), parts_.end(), [](const Part& part) { return part.kind == Part::kShard; }))
    fail("--shards needs {shard} in the template of --split",
         "as in: --split 'out/train-{shard}-of-{shards}.tfrecord'");
  if (parts_.size() < 2 || text.ends_with('/'))
    fail(text.ends_with('/') ? "--split names files, and this template ends in a folder"
                             : "--split needs a path in braces, or all records would go to one file",
         "as in: --split 'out/{@index}.json'");
}

// A key or a file's name is a path itself, so its slashes make folders.
std::string NameTemplate::name_for(std::span<const std::string_view> values, uint64_t shard,
                                   std::string_view bytes) const {
  std::string name;
  size_t next = 0;
  for (const Part& part : parts_) {
    if (part.kind != Part::kPath) {
      name += part.kind == Part::kText    ? part.text
              : part.kind == Part::kShard ? format("{:05}", shard)
                                          : std::string(extension_for(bytes));
    } else if (const std::string_view value = values[next++]; !is_origin_path(part.text)) {
      append_escaped(name, value);
    } else {
      for (const std::string_view step : split(value, '/')) {
        if (step.data() != value.data()) name += '/';
        append_escaped(name, step);
      }
    }
  }
  std::vector<std::string> steps;
  for (const std::string_view step : split(name, '/')) {
    if (!step.empty())
      steps.push_back(step == "." || step == ".." ? replaced(step, {{".", "%2E"}}) : std::string(step));
  }
  return folder_ + join(steps, "/");
}

}  // namespace pbtool
