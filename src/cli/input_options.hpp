#pragma once

#include "io/options.hpp"

#include <functional>
#include <memory>
#include <vector>

namespace CLI {
class App;
}

namespace cleat::cli {

/// After parsing, gives the options of each of `count` input files.
using InputOptionsReader = std::function<std::vector<io::InputOptions>(std::size_t count)>;

/// Like declare_input_options(), for a command that takes any number of files.
InputOptionsReader declare_input_flags(CLI::App& command);

/// Declares the flags that say how to read a command's `inputs` input files. Parsing fills the result, which
/// has one entry for each file. A flag with a value may be given once for all files, or once for each.
std::shared_ptr<const std::vector<io::InputOptions>> declare_input_options(CLI::App& command,
                                                                           std::size_t inputs = 1);

} // namespace cleat::cli
