#include "io/output.h"

#include <fcntl.h>
#include <poll.h>
#include <sys/ioctl.h>
#include <sys/stat.h>
#include <unistd.h>

#include <algorithm>
#include <array>
#include <atomic>
#include <cerrno>
#include <charconv>
#include <filesystem>
#include <utility>

#include "base/error.h"
#include "base/format.h"
#include "io/input.h"

namespace pbtool {
namespace {

namespace fs = std::filesystem;

// The temporary files that are open. --split has one on each of its threads.
std::array<std::atomic<const char*>, 16> unfinished = {};

void replace_unfinished(const char* old_path, const char* new_path) {
  for (std::atomic<const char*>& slot : unfinished) {
    if (const char* expected = old_path; slot.compare_exchange_strong(expected, new_path)) return;
  }
}

// Unlike fs::canonical, this also follows a link to a file that does not exist yet.
fs::path behind_links(fs::path path) {
  std::error_code ignored;
  for (int hops = 0; hops < 40 && fs::is_symlink(path, ignored); ++hops) {
    path = path.parent_path() / fs::read_symlink(path, ignored);
  }
  return path;
}

// Only root may give a file away, so for anyone else the new file is their own, as with any editor. They can
// still keep its group if they belong to it. If not, their own group gets no more rights than everyone had.
void copy_ownership(int descriptor, const struct stat& old) {
  const bool keeps_group = fchown(descriptor, old.st_uid, old.st_gid) == 0 ||
                           fchown(descriptor, static_cast<uid_t>(-1), old.st_gid) == 0;
  const mode_t for_everyone = (old.st_mode & S_IRWXO) << 3;
  fchmod(descriptor, old.st_mode & 07777 & (keeps_group ? ~mode_t{0} : ~mode_t{S_IRWXG} | for_everyone));
}
// The open descriptor that a path stands for, or -1.
int descriptor_named(std::string_view path) {
  int number = path == "/dev/stderr" ? STDERR_FILENO : -1;
  for (const std::string_view folder : {"/dev/fd/", "/proc/self/fd/"}) {
    if (path.starts_with(folder))
      std::from_chars(path.data() + folder.size(), path.data() + path.size(), number);
  }
  return number;
}

}  // namespace

Output::Output(const std::string& path) : name_(path) {
  if (path.empty() || path == "-" || path == "/dev/stdout") {
    name_ = "<stdout>";
    descriptor_ = STDOUT_FILENO;
    return;
  }
  // Opened anew, it would have an offset of its own, and what the shell writes next would land on this
  // output.
  if (const int named = descriptor_named(path); named >= 0) {
    descriptor_ = fcntl(named, F_DUPFD_CLOEXEC, STDERR_FILENO + 1);
    if (descriptor_ < 0) fail_system(name_, "write");
    return;
  }
  struct stat old = {};
  const bool exists = stat(path.c_str(), &old) == 0;
  if (exists ? access(path.c_str(), W_OK) != 0 : errno != ENOENT) fail_system(name_, "write");
  if (exists && !S_ISREG(old.st_mode)) {
    descriptor_ = open(path.c_str(), O_WRONLY | O_APPEND | O_CLOEXEC);
    if (descriptor_ < 0) fail_system(name_, "write");
    return;
  }
  target_ = behind_links(path);
  open_temporary();
  replaces_file_ = exists;
  if (exists) copy_ownership(descriptor_, old);
}

void Output::open_temporary() {
  for (int attempt = 0; descriptor_ < 0; ++attempt) {
    temporary_ = fs::path(target_).replace_filename(format(".pbtool-{}-{}.tmp", getpid(), attempt));
    replace_unfinished(nullptr, temporary_.c_str());
    descriptor_ = open(temporary_.c_str(), O_WRONLY | O_CREAT | O_EXCL | O_CLOEXEC, 0666);
    if (descriptor_ < 0) replace_unfinished(temporary_.c_str(), nullptr);
    if (descriptor_ < 0 && errno != EEXIST) fail_system(name_, "write");
  }
}

Output::~Output() {
  if (descriptor_ >= 0 && descriptor_ != STDOUT_FILENO) close(descriptor_);
  if (temporary_.empty()) return;
  unlink(temporary_.c_str());
  replace_unfinished(temporary_.c_str(), nullptr);
}

void Output::write(std::string_view bytes) {
  while (!bytes.empty()) {
    const ssize_t count = ::write(descriptor_, bytes.data(), bytes.size());
    if (count >= 0) {
      bytes.remove_prefix(static_cast<size_t>(count));
    } else if (errno == EPIPE) {
      throw ClosedPipe();
    } else if (errno == EAGAIN) {
      pollfd request = {descriptor_, POLLOUT, 0};
      poll(&request, 1, -1);
    } else if (errno == EFAULT) {  // the bytes were pages of an input
      throw Error({.cause = std::string(kLostPages)}, Fault::kSystem);
    } else if (errno != EINTR) {
      fail_system(name_, "write");
    }
  }
}

void Output::finish() {
  if (temporary_.empty()) return;
  // Without the sync, a crash soon after the rename could leave an empty file in place of the old one. Some
  // file systems cannot sync, and say so with EINVAL.
  if ((replaces_file_ && fsync(descriptor_) != 0 && errno != EINVAL) ||
      close(std::exchange(descriptor_, -1)) != 0 || rename(temporary_.c_str(), target_.c_str()) != 0) {
    fail_system(name_, "write");
  }
  replace_unfinished(temporary_.c_str(), nullptr);
  temporary_.clear();
}

bool Output::is_terminal() const { return isatty(descriptor_) != 0; }

size_t Output::width() const {
  constexpr size_t kNarrowest = 40;
  constexpr size_t kWidest = 1000;
  winsize terminal = {};
  const char* columns = std::getenv("COLUMNS");
  size_t width = ioctl(descriptor_, TIOCGWINSZ, &terminal) == 0 ? terminal.ws_col : 0;
  if (width == 0 && columns != nullptr) width = std::strtoul(columns, nullptr, 10);
  return std::clamp<size_t>(width == 0 ? 100 : width, kNarrowest, kWidest);
}

void remove_unfinished_output() {
  for (const std::atomic<const char*>& slot : unfinished) {
    if (const char* path = slot.load()) unlink(path);
  }
}

void refuse_to_replace(const std::string& input, const std::string& output) {
  struct stat read = {};
  struct stat written = {};
  if (output == "-" || stat(output.c_str(), &written) != 0 || !S_ISREG(written.st_mode)) return;
  if ((input == "-" ? fstat(STDIN_FILENO, &read) : stat(input.c_str(), &read)) != 0) return;
  if (read.st_dev != written.st_dev || read.st_ino != written.st_ino) return;
  throw Error({.cause = "this is an input, and the output would replace it",
               .remedy = "give the output a name of its own",
               .input = output});
}
void write_file(const std::string& path, std::string_view bytes) {
  Output output(path);
  output.write(bytes);
  output.finish();
}

}  // namespace pbtool
