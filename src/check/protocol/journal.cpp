#include "check/protocol/journal.hpp"

#include <fmt/format.h>

#include <algorithm>
#include <chrono>
#include <fcntl.h>
#include <fstream>
#include <sys/mman.h>
#include <system_error>
#include <unistd.h>

namespace cleat::check {
namespace {

constexpr CounterId counter_capacity = 1U << 20U; // the file is sparse
constexpr std::size_t counter_bytes = counter_capacity * sizeof(Counter);

/// Null on failure.
Counter* map_counters(const std::string& records_path, int creation_flag) {
    const int file = open((records_path + ".counters").c_str(), O_RDWR | O_CLOEXEC | creation_flag, 0600);
    if (file < 0) {
        return nullptr;
    }
    void* mapped = ftruncate(file, counter_bytes) == 0
                       ? mmap(nullptr, counter_bytes, PROT_READ | PROT_WRITE, MAP_SHARED, file, 0)
                       : MAP_FAILED;
    close(file);
    return mapped == MAP_FAILED ? nullptr : static_cast<Counter*>(mapped);
}

} // namespace

JournalWriter::JournalWriter(const std::string& folder)
    : records_path_{fmt::format("{}/{:020}-{}{}", folder,
                                std::chrono::steady_clock::now().time_since_epoch().count(), getpid(),
                                journal_extension)},
      counters_{map_counters(records_path_, O_CREAT)} {
    if (counters_ == nullptr) {
        counters_ = new Counter[counter_capacity];
        return;
    }
    counter(process_id_counter) = static_cast<std::uint64_t>(getpid());
    close(open(records_path_.c_str(), O_WRONLY | O_CREAT | O_CLOEXEC, 0600));
}

void JournalWriter::append_encoded(std::string_view lines) const {
    const int file = open(records_path_.c_str(), O_WRONLY | O_APPEND | O_CLOEXEC);
    if (file >= 0) {
        [[maybe_unused]] const ssize_t written = write(file, lines.data(), lines.size());
        close(file);
    }
}

CounterId JournalWriter::new_counter() {
    return std::min(next_counter_++, counter_capacity - 1);
}

JournalReader::JournalReader(std::string records_path)
    : records_path_{std::move(records_path)}, counters_{map_counters(records_path_, 0)} {
    if (counters_ == nullptr) {
        const int cause = errno;
        throw std::system_error{cause, std::generic_category(),
                                "cannot read the counters of " + records_path_};
    }
}

JournalReader::~JournalReader() {
    munmap(counters_, counter_bytes);
}

std::vector<Record> JournalReader::read_new() {
    std::ifstream file{records_path_, std::ios::binary};
    file.seekg(static_cast<std::streamoff>(position_));
    std::vector<Record> records;
    for (std::string line; std::getline(file, line) && !file.eof();) {
        position_ += line.size() + 1;
        if (auto record = decode(line)) {
            records.push_back(std::move(*record));
        }
    }
    return records;
}

std::uint64_t JournalReader::counter(CounterId id) const {
    return id < counter_capacity ? counters_[id].load() : 0;
}

} // namespace cleat::check
