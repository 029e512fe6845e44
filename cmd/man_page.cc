#include "man_page.h"

#include <algorithm>
#include <map>

#include "base/format.h"
#include "help.h"

namespace pbtool {
namespace {

constexpr std::string_view kIntroduction = R"(.SH DESCRIPTION
pbtool reads and writes protobuf as binary, text format, JSON and YAML, in single messages or in streams.
The schemas of TensorFlow, Kubernetes, ONNX, OpenTelemetry and others are built in; any other loads with \fB\-s\fR.
.PP
\fBpbtool\fR \fIfile\fR is short for \fBpbtool decode\fR \fIfile\fR.
No file, or \-, is standard input.
Data goes to standard output or to \fB\-o\fR, and messages to standard error.
.SH PATHS
Options, differences and errors share one syntax:
.PP
.RS
.nf
spec.containers[0].image
node[*].op
labels["app"]
node[name="act"].op
[pkg.extension]
**.wall_time
.fi
.RE
)";

constexpr std::string_view kEnding = R"(.SH "EXIT STATUS"
0 if all is well, 1 if \fBdiff\fR, \fBcheck\fR or \fBfmt \-\-check\fR found differences, and 2 for trouble.
.SH ENVIRONMENT
.TP
.B PBTOOL_SCHEMA
More schemas to load, parted by colons.
.TP
.B NO_COLOR
Turns colour off.
.TP
.B COLUMNS
The width to lay out for, where the output is no terminal.
.TP
.B GITHUB_ACTIONS
If true, \fBcheck\fR also prints annotations.
.SH "SEE ALSO"
.BR protoc (1),
.BR jq (1)
)";

std::string roff(std::string_view text) {
  return "\\&" +
         replaced(text, {{"\\", "\\e"}, {"-", "\\-"}, {"'", "\\(aq"}, {"~", "\\(ti"}, {"`", "\\(ga"}});
}

std::string option_entries(const OptionGroup& group) {
  std::string text;
  for (const Option& option : group.options)
    text += format(".TP\n\\fB{}\\fR\n{}\n", roff(option_term(option)), roff(option_help(option)));
  return text;
}

}  // namespace

std::string man_page(const Command& root) {
  std::string page = format(
      ".\\\" Made by `pbtool man`. Do not edit.\n.TH PBTOOL 1 \"\" \"pbtool {}\"\n.nh\n.ad l\n.SH "
      "NAME\npbtool \\- {}\n"
      ".SH SYNOPSIS\n.B pbtool\n.I command\n.RI [ options ]\n.RI [ file ...]\n{}.SH COMMANDS\n",
      PBTOOL_VERSION, lower_case(root.summary), kIntroduction);
  // A group of options is spelled out under the first command that has it.
  std::map<std::string, std::string> first_users;
  for_each_command(root, [&](const Command& command, const std::string& path) {
    if (!command.subcommands.empty()) return;
    page += format(".SS \"{}\"\n{}.\n", roff(usage(command, path)), roff(command.summary));
    for (const OptionGroup& group : command.groups) {
      const std::string entries = option_entries(group);
      const auto [first, is_new] = first_users.emplace(entries, path);
      page += format(".PP\n\\fI{}\\fR{}\n{}", roff(group.title),
                     is_new ? "" : format(": as for {}.", first->second), is_new ? entries : "");
    }
    for (const Example& example : command.examples)
      page += format(".PP\n{}:\n.RS\n{}\n.RE\n", roff(example.purpose), roff(example.command));
  });
  return page.append(kEnding);
}

}  // namespace pbtool
