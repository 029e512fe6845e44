#include "format/text/syntax_edits.h"

#include <algorithm>

#include "base/ascii.h"
#include "base/format.h"
#include "base/source_text.h"

namespace pbtool {
namespace {

bool is_blank(char c) { return c == ' ' || c == '\t'; }

std::string whole_text(const NewField& field) {
  return format("{}{}{}", field.name, field.has_colon ? ": " : " ", field.value);
}

std::vector<std::string> whole_texts(std::span<const NewField> fields) {
  std::vector<std::string> texts(fields.size());
  std::transform(fields.begin(), fields.end(), texts.begin(), whole_text);
  return texts;
}

std::vector<std::string> list_texts(std::span<const NewField> fields, bool has_more) {
  std::vector<std::string> texts;
  for (const NewField& field : fields)
    texts.push_back(field.value + (has_more || &field != &fields.back() ? "," : ""));
  return texts;
}

std::string_view line_end_of(std::string_view text) {
  if (!has_line_feeds(text) && trim(text).find('\r') != std::string_view::npos) return "\r";
  return has_crlf(text) ? "\r\n" : "\n";
}

}  // namespace

SyntaxEdits::SyntaxEdits(const SyntaxNode& root)
    : root_(root),
      begin_(root.text.data()),
      end_(root.text_end()),
      line_end_(line_end_of(root.text)),
      line_break_(line_end_.back()) {
  // The first field that is indented tells by how much.
  for (const SyntaxNode& node : std::span(&root, root.size)) {
    const char* start = node.text.data();
    if (node.kind != SyntaxNode::kField || start == begin_ || !is_blank(start[-1])) continue;
    const char* blanks = start;
    while (blanks != begin_ && is_blank(blanks[-1])) --blanks;
    if (blanks == begin_ || blanks[-1] != line_break_) continue;
    indent_step_ = {blanks, start};
    break;
  }
}

const char* SyntaxEdits::line_start(const char* at) const {
  return begin_ + (std::string_view(begin_, at).rfind(line_break_) + 1);
}

const char* SyntaxEdits::skip_blanks(const char* at) const { return std::find_if_not(at, end_, is_blank); }

std::string_view SyntaxEdits::indentation_at(const char* at) const {
  const char* start = line_start(at);
  return {start, skip_blanks(start)};
}

const char* SyntaxEdits::next_line(const char* at) const {
  at = skip_blanks(at);
  if (at != end_ && *at != '#' && *at != line_end_[0] && *at != line_break_) return nullptr;
  at = std::find(at, end_, line_break_);
  return at == end_ ? at : at + 1;
}

bool SyntaxEdits::has_comment_after(const SyntaxNode& field) const {
  const char* next = skip_blanks(field.end);
  return next != end_ && *next == '#';
}

std::string SyntaxEdits::laid_out(std::string_view text, std::string_view indentation, bool is_flat) const {
  if (is_flat) return joined_lines(text);
  std::string result;
  for (const std::string_view line : split(text, '\n')) {
    const size_t spaces = line.find_first_not_of(' ');
    if (!result.empty()) result.append(line_end_).append(indentation);
    for (size_t level = 0; level < spaces / 2; ++level) result += indent_step_;
    result += line.substr(spaces);
  }
  return result;
}

void SyntaxEdits::replace_value(const SyntaxNode& value, const NewField& with) {
  const bool is_flat = is_one_line(value);
  changes_.push_back({value.text.data(), value.text_end(),
                      laid_out(with.value, is_flat ? "" : indentation_at(value.text.data()), is_flat)});
}

void SyntaxEdits::replace_field(const SyntaxNode& field, const NewField& with) {
  const bool is_flat = next_line(field.end) == nullptr || !starts_line(field.text.data());
  changes_.push_back({field.text.data(), field.text_end(),
                      laid_out(whole_text(with), indentation_at(field.text.data()), is_flat)});
}

// Neighbours on one line go together, since they may be all that it has.
void SyntaxEdits::remove(std::span<const SyntaxNode* const> nodes) {
  for (size_t first = 0, last = 0; first < nodes.size(); first = ++last) {
    while (last + 1 < nodes.size() && skip_blanks(nodes[last]->end) == nodes[last + 1]->text.data()) ++last;
    remove_range(nodes[first]->text.data(), nodes[last]->end);
  }
}

void SyntaxEdits::remove_range(const char* begin, const char* end) {
  const char* before = begin;
  while (before != begin_ && is_blank(before[-1])) --before;
  const bool is_first_on_line = before == begin_ || before[-1] == line_break_;
  if (const char* next = is_first_on_line ? next_line(end) : nullptr)
    return changes_.push_back({before, next, {}});
  const bool keeps_space_before = is_first_on_line || before == begin;
  changes_.push_back({keeps_space_before ? begin : before, keeps_space_before ? skip_blanks(end) : end, {}});
}

void SyntaxEdits::insert_lines(const char* at, std::span<const std::string> items,
                               std::string_view indentation, bool is_flat) {
  std::string lines(at == begin_ || at[-1] == line_break_ ? "" : line_end_);
  for (const std::string& item : items)
    lines.append(indentation).append(laid_out(item, indentation, is_flat)).append(line_end_);
  insert(at, std::move(lines));
}

void SyntaxEdits::insert_items_after(const SyntaxNode& node, std::span<const std::string> items,
                                     bool is_flat) {
  if (const char* next = next_line(node.end))
    return insert_lines(next, items, indentation_at(node.text.data()), is_flat);
  for (const std::string& item : items) insert(node.end, ' ' + joined_lines(item));
}

// The comments right above a node stay with it, unless they are the first lines of the text.
void SyntaxEdits::insert_items_before(const SyntaxNode& node, std::span<const std::string> items,
                                      bool is_flat) {
  const char* start = node.text.data();
  if (!starts_line(start)) {
    for (const std::string& item : items) insert(start, joined_lines(item) + ' ');
    return;
  }
  const char* own_line = line_start(start);
  const char* top = own_line;
  while (top != begin_ && *skip_blanks(line_start(top - 1)) == '#') top = line_start(top - 1);
  insert_lines(top == begin_ ? own_line : top, items, indentation_at(start), is_flat);
}

void SyntaxEdits::insert_after(const SyntaxNode& field, std::span<const NewField> fields, bool is_alike) {
  insert_items_after(field, whole_texts(fields), is_alike && is_one_line(field));
}

void SyntaxEdits::insert_before(const SyntaxNode& field, std::span<const NewField> fields, bool is_alike) {
  insert_items_before(field, whole_texts(fields), is_alike && is_one_line(field));
}

void SyntaxEdits::fill_message(const SyntaxNode& empty, std::span<const NewField> fields) {
  const std::vector<std::string> items = whole_texts(fields);
  if (&empty == &root_) return insert_lines(end_, items, "", false);
  const char* closing = empty.text_end() - 1;
  if (!is_one_line(empty))
    return insert_lines(line_start(closing), items, format("{}{}", indentation_at(closing), indent_step_),
                        false);
  changes_.push_back({empty.text.data() + 1, closing, format(" {} ", joined_lines(join(items, "\n")))});
}

void SyntaxEdits::change_list(const SyntaxNode& field, std::vector<NewField> first,
                              std::vector<ListElement> elements) {
  if (elements.empty()) return insert(field.list + 1, joined_lines(join(list_texts(first, false), "\n")));
  // What was to follow an element that goes follows the last one that stays.
  std::vector<const SyntaxNode*> removed;
  std::vector<ListElement> staying;
  for (ListElement& element : elements) {
    if (!element.is_removed) {
      staying.push_back(std::move(element));
      continue;
    }
    removed.push_back(element.value);
    std::vector<NewField>& earlier = staying.empty() ? first : staying.back().followers;
    earlier.insert(earlier.end(), element.followers.begin(), element.followers.end());
  }
  if (!first.empty())
    insert_items_before(*staying[0].value, list_texts(first, true), is_one_line(*staying[0].value));
  for (const ListElement& element : staying) {
    const SyntaxNode& value = *element.value;
    const bool has_more = &element != &staying.back();
    const bool has_comma = value.end != value.text_end();
    if (has_comma && !has_more && element.followers.empty())
      changes_.push_back({value.end - 1, value.end, {}});
    if (element.followers.empty()) continue;
    if (!has_comma) insert(value.end, ",");
    insert_items_after(value, list_texts(element.followers, has_more), is_one_line(value));
  }
  remove(removed);
}

std::string SyntaxEdits::result() {
  std::stable_sort(changes_.begin(), changes_.end(), [](const Change& a, const Change& b) {
    return std::pair(a.begin, a.end) < std::pair(b.begin, b.end);
  });
  std::string text;
  // Tokens that come to touch must not run together.
  const auto append = [&text](std::string_view piece) {
    const auto is_in_token = [](char c) { return is_word(c) || c == '.' || c == '-'; };
    if (!text.empty() && !piece.empty() && is_in_token(text.back()) && is_in_token(piece[0])) text += ' ';
    text += piece;
  };
  const char* at = begin_;
  for (const Change& change : changes_) {
    append({at, std::max(at, change.begin)});
    // The last line had no end, and one is due only if something is still left of that line.
    const bool has_spare_end = change.begin == end_ && change.text.starts_with(line_end_) &&
                               (text.empty() || text.back() == line_break_);
    append(std::string_view(change.text).substr(has_spare_end ? line_end_.size() : 0));
    at = std::max(at, change.end);
  }
  append({at, end_});
  return text;
}

}  // namespace pbtool
