#include "apps/som/files/checkpoint_file.hpp"

#include "io/hash.hpp"
#include "io/output_file.hpp"
#include "io/paths.hpp"

#include <cleat/error.hpp>
#include <fmt/format.h>

#include <fstream>

namespace cleat::som {
namespace {

constexpr std::string_view checkpoint_format = "cleat-som-checkpoint";
constexpr std::uint32_t checkpoint_version = 1;

std::string_view bytes_of(const std::vector<float>& codebook) {
    return {reinterpret_cast<const char*>(codebook.data()), codebook.size() * sizeof(float)};
}

} // namespace

void save_checkpoint(const std::filesystem::path& path, const Checkpoint& checkpoint) {
    const std::string_view bytes = bytes_of(checkpoint.codebook);
    io::OutputFile file{path};
    file.write(fmt::format("{} {} {} {} {}\n", checkpoint_format, checkpoint_version, checkpoint.training,
                           checkpoint.epochs_done, io::hash(bytes)));
    file.write(bytes);
    file.commit();
}

bool is_own_checkpoint(const std::filesystem::path& path) {
    const bool lost_its_bytes = io::size_of_file(path) == std::uint64_t{0}; // as after a power cut
    return lost_its_bytes || io::head_of(path, checkpoint_format.size()) == checkpoint_format;
}

std::optional<Checkpoint> load_checkpoint(const std::filesystem::path& path) {
    const std::optional<std::uint64_t> file_size = io::size_of_file(path);
    if (!file_size) {
        return std::nullopt;
    }
    std::error_code unreadable;
    std::ifstream file = io::open_stream(path, unreadable);
    std::string format;
    std::uint32_t version = 0;
    std::uint64_t hash = 0;
    Checkpoint checkpoint;
    file >> format >> version >> checkpoint.training >> checkpoint.epochs_done >> hash;
    if (format == checkpoint_format && version > checkpoint_version) {
        throw Error{fmt::format("'{}' has version {}, and this cleat reads checkpoints up to version {}",
                                path.string(), version, checkpoint_version),
                    "use a later cleat, or give --restart to train from the start"};
    }
    if (file.get() == '\n') {
        const std::uint64_t size = *file_size - static_cast<std::uint64_t>(file.tellg());
        checkpoint.codebook.resize(size / sizeof(float));
        file.read(reinterpret_cast<char*>(checkpoint.codebook.data()),
                  std::ssize(bytes_of(checkpoint.codebook)));
    }
    if (!file || format != checkpoint_format || hash != io::hash(bytes_of(checkpoint.codebook))) {
        throw Error{fmt::format("'{}' is damaged or cannot be read", path.string()),
                    "give --restart to train from the start"};
    }
    return checkpoint;
}

} // namespace cleat::som
