#include "io/output_file.hpp"

#include "base/output_file.hpp"
#include "io/claims.hpp"

#include <fcntl.h>
#include <sys/file.h>
#include <unistd.h>

namespace cleat::io {

OutputFile::OutputFile(const std::filesystem::path& path) {
    require_replaceable(path);
    file_ = std::make_unique<base::OutputFile>(path, mode_of_removed_output(path));
    if (std::FILE* unfinished = file_->unfinished_stream()) {
        flock(fileno(unfinished), LOCK_EX | LOCK_NB); // for is_abandoned_output()
    }
}

OutputFile::~OutputFile() = default;

void OutputFile::write(std::string_view bytes) {
    file_->write(bytes);
}

void OutputFile::commit() {
    file_->commit();
}

void write_whole_file(const std::filesystem::path& path, std::string_view bytes) {
    OutputFile file{path};
    file.write(bytes);
    file.commit();
}

bool is_abandoned_output(const std::filesystem::path& path) {
    if (!base::is_name_of_unfinished_file(path.filename().string())) {
        return false;
    }
    const int descriptor = open(path.c_str(), O_RDONLY | O_CLOEXEC | O_NOFOLLOW | O_NONBLOCK);
    if (descriptor < 0) {
        return false;
    }
    const bool has_no_writer = flock(descriptor, LOCK_SH | LOCK_NB) == 0;
    close(descriptor);
    return has_no_writer;
}

} // namespace cleat::io
