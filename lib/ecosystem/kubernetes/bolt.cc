#include "ecosystem/kubernetes/bolt.h"

#include <optional>

#include "base/format.h"
#include "base/little_endian.h"
#include "base/quote.h"

namespace pbtool {
namespace {

constexpr std::string_view kBoltStart = {"\0\0\0\0\0\0\0\0\4\0\0\0\0\0\0\0\xED\xDA\x0C\xED", kBoltSignature};
constexpr size_t kPageHeader = 16;  // its number, flags, count of elements and count of further pages
constexpr size_t kElement = 16;
constexpr size_t kBucketHeader = 16;  // its root page and a sequence number
constexpr size_t kSmallestPage = 1024;
constexpr size_t kLargestPage = size_t{16} << 20;
constexpr uint16_t kBranchPage = 1, kLeafPage = 2;

struct BoltMeta {
  uint64_t page_size;
  uint64_t root;
  uint64_t pages_in_use;
  uint64_t transaction;
};

std::optional<BoltMeta> read_meta(std::string_view file, size_t at) {
  constexpr size_t kSummedEnd = 72;
  const std::string_view page = file.substr(std::min(at, file.size()), kSummedEnd + 8);
  if (page.size() < kSummedEnd + 8 || page.substr(kPageHeader, 4) != kBoltStart.substr(kPageHeader))
    return std::nullopt;
  uint64_t fnv = 0xCBF29CE484222325;
  for (const char byte : page.substr(kPageHeader, kSummedEnd - kPageHeader))
    fnv = (fnv ^ static_cast<uint8_t>(byte)) * 0x100000001B3;
  const BoltMeta meta = {little_endian_at<uint32_t>(page, 24), little_endian_at<uint64_t>(page, 32),
                         little_endian_at<uint64_t>(page, 56), little_endian_at<uint64_t>(page, 64)};
  const bool is_sound = little_endian_at<uint32_t>(page, 20) == 2 &&
                        fnv == little_endian_at<uint64_t>(page, kSummedEnd) &&
                        meta.page_size >= kSmallestPage && (at == 0 || at == meta.page_size);
  return is_sound ? std::optional(meta) : std::nullopt;
}

// The size of a page is in the first one, so without that each likely size is tried.
std::array<std::optional<BoltMeta>, 2> read_metas(std::string_view file) {
  std::array metas = {read_meta(file, 0), std::optional<BoltMeta>()};
  if (metas[0]) metas[1] = read_meta(file, metas[0]->page_size);
  for (size_t size = kSmallestPage; !metas[0] && !metas[1] && size <= kLargestPage; size *= 2)
    metas[1] = read_meta(file, size);
  return metas;
}

class BoltWalk {
 public:
  using Visit = std::function<void(std::string_view key, std::string_view value, bool is_bucket)>;

  BoltWalk(std::string_view file, const BoltMeta& meta, std::vector<Error>& faults)
      : file_(file), meta_(meta), faults_(faults), is_seen_(file.size() / meta.page_size + 1) {}

  bool is_cut_short() const { return file_.size() / meta_.page_size < meta_.pages_in_use; }

  // A page is visited once at most, so no loop among them can hold it up.
  void walk(uint64_t root, const char* pointer, const Visit& visit) {
    last_key_ = {};
    for (pending_ = {{root, pointer}}; !pending_.empty();) {
      const auto [number, from] = pending_.back();
      pending_.pop_back();
      if (const std::string_view page = page_at(number, from); !page.empty()) read_page(page, visit);
    }
  }

  // A small bucket has its one leaf inside its value.
  void walk_bucket(std::string_view bucket, const Visit& visit) {
    const uint64_t root = bucket.size() < kBucketHeader ? 0 : little_endian_at<uint64_t>(bucket, 0);
    if (root != 0) return walk(root, bucket.data(), visit);
    if (bucket.size() < kBucketHeader + kPageHeader ||
        little_endian_at<uint16_t>(bucket, kBucketHeader + 8) != kLeafPage)
      return add_fault(bucket.data(), "a bucket has neither a root page nor a leaf of its own");
    last_key_ = {};
    read_page(bucket.substr(kBucketHeader), visit);
  }

 private:
  void add_fault(const char* at, const std::string& cause) {
    constexpr size_t kMostFaults = 10;
    if (faults_.size() >= kMostFaults) return;
    faults_.emplace_back(Diagnostic{.cause = "the database is damaged: " + cause,
                                    .remedy = "keys may be missing, or show an older revision",
                                    .offset = at - file_.data()});
  }

  // With those that continue it, as far as the file has them. Empty if it cannot be used.
  std::string_view page_at(uint64_t number, const char* from) {
    const auto refuse = [&](const char* why) {
      add_fault(from, format("this points to page {}, which {}", number, why));
      return std::string_view();
    };
    if (number < 2 || number >= meta_.pages_in_use) return refuse("is outside the file's data");
    if (number >= is_seen_.size() || file_.size() - number * meta_.page_size < kPageHeader) return {};
    if (is_seen_[number]) return refuse("is in the tree already");
    is_seen_[number] = true;
    const std::string_view page = file_.substr(number * meta_.page_size);
    const uint64_t pages = uint64_t{little_endian_at<uint32_t>(page, 12)} + 1;
    const auto flags = little_endian_at<uint16_t>(page, 8);
    if (little_endian_at<uint64_t>(page, 0) != number || (flags != kBranchPage && flags != kLeafPage))
      return refuse("is no page of the tree");
    if (pages > meta_.pages_in_use - number) return refuse("goes on past the file's data");
    return page.substr(0, pages * meta_.page_size);
  }

  void read_page(std::string_view page, const Visit& visit) {
    const size_t count = little_endian_at<uint16_t>(page, 10);
    const bool ends_file = is_cut_short() && page.end() == file_.end();
    if (kPageHeader + count * kElement > page.size())
      return ends_file ? void()
                       : add_fault(page.data(),
                                   format("this page is too small for {}", count_of(count, "element")));
    if (little_endian_at<uint16_t>(page, 8) == kBranchPage) {
      if (count == 0) add_fault(page.data(), "this branch is empty");
      for (size_t at = kPageHeader + count * kElement; (at -= kElement) >= kPageHeader;)
        pending_.emplace_back(little_endian_at<uint64_t>(page, at + 8), page.data() + at);
      return;
    }
    for (size_t at = kPageHeader; at < kPageHeader + count * kElement; at += kElement) {
      const uint64_t key_at = at + little_endian_at<uint32_t>(page, at + 4);
      const uint64_t key_size = little_endian_at<uint32_t>(page, at + 8);
      const uint64_t value_size = little_endian_at<uint32_t>(page, at + 12);
      if (key_at + key_size + value_size > page.size()) {
        if (!ends_file) add_fault(page.data() + at, "this element points outside its page");
        continue;
      }
      const std::string_view key = page.substr(key_at, key_size);
      if (key <= std::exchange(last_key_, key)) add_fault(page.data() + at, "this key is out of order");
      visit(key, page.substr(key_at + key_size, value_size), (little_endian_at<uint32_t>(page, at) & 1) != 0);
    }
  }

  std::string_view file_;
  BoltMeta meta_;
  std::vector<Error>& faults_;
  std::vector<bool> is_seen_;
  std::vector<std::pair<uint64_t, const char*>>
      pending_;  // pages, each with what points to it; the next is last
  std::string_view last_key_;
};

}  // namespace

bool may_start_bolt(std::string_view start) {
  return kBoltStart.starts_with(start.substr(0, kBoltSignature));
}

bool has_bolt_meta(std::string_view file) {
  const auto metas = read_metas(file);
  return metas[0] || metas[1];
}

void read_bolt_bucket(std::string_view file, std::string_view bucket, std::vector<Error>& faults,
                      const std::function<void(std::string_view, std::string_view)>& visit) {
  const auto metas = read_metas(file);
  if (!metas[0] && !metas[1])
    throw Error(
        {.cause = "the database is damaged or cut short: neither of its meta pages has a good checksum",
         .offset = 0});
  const size_t newer = !metas[0] || (metas[1] && metas[1]->transaction > metas[0]->transaction) ? 1 : 0;
  const BoltMeta& meta = *metas[newer];
  BoltWalk tree(file, meta, faults);
  if (tree.is_cut_short()) {
    faults.emplace_back(
        Diagnostic{.cause = format("truncated: the database has {}, and the file ends after {}",
                                   count_of(meta.pages_in_use, "page"), file.size() / meta.page_size),
                   .remedy = "keys may be missing, or show an older revision",
                   .offset = file.size()});
  } else if (!metas[1 - newer]) {
    faults.emplace_back(
        Diagnostic{.cause = "the database is damaged: one of its two meta pages has a wrong checksum",
                   .remedy = "the other was read, so the last transaction may be missing",
                   .offset = (1 - newer) * meta.page_size});
  }
  std::optional<std::string_view> found;
  tree.walk(meta.root, file.data() + newer * meta.page_size + 32,
            [&](std::string_view key, std::string_view value, bool is_bucket) {
              if (is_bucket && key == bucket) found = value;
            });
  if (!found && !faults.empty())
    throw Error({.cause = faults.front().diagnostic().cause,
                 .remedy = "no key can be reached",
                 .offset = faults.front().diagnostic().offset});
  if (!found) fail(format("this is a bbolt database, but not etcd's: it has no bucket {}", quote(bucket)));
  tree.walk_bucket(
      *found, [&](std::string_view key, std::string_view value, bool /*is_bucket*/) { visit(key, value); });
}

}  // namespace pbtool
