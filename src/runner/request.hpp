// What `cleat run` is asked to do.
#pragma once

#include "io/binary_array.hpp"
#include "io/options.hpp"

#include <cleat/error.hpp>

#include <map>

namespace cleat::runner {

/// The request does not suit the kernel.
class Mismatch : public Error {
public:
    using Error::Error;
};

struct InputFile {
    std::string parameter;
    std::string path;
    io::InputOptions options;
};

/// The maps are by parameter name.
struct Request {
    std::string source_path;
    std::string kernel; ///< may be empty if the source has only one
    std::vector<std::string> defines;
    std::vector<InputFile> inputs; ///< the first gives the default range and lengths
    std::map<std::string, std::string> outputs;
    std::map<std::string, std::string> values;
    std::map<std::string, io::Shape> lengths;
    std::map<std::string, std::uint64_t> locals;
    std::vector<std::uint64_t> range;
    std::vector<std::uint64_t> group;
};

} // namespace cleat::runner
