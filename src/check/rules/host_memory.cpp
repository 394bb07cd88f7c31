// transfer-race on the host's side: memory that is freed or changed while a command may still use it.
#include "base/hash.hpp"
#include "check/rules/rules.hpp"

#include <fmt/format.h>

#include <algorithm>
#include <sys/uio.h>
#include <unistd.h>

namespace cleat::check {
namespace {

/// A hash of host memory, or of evenly spread pieces where it is large. The operating system does the
/// reading, so memory that has gone gives no hash and no crash.
std::optional<std::uint64_t> hash_of_samples(const Extent& extent) {
    constexpr std::uint64_t piece_bytes = 1024;
    constexpr std::uint64_t most_pieces = 64;
    const Extent rows = extent.is_contiguous() ? Extent{extent.offset, extent.bytes()} : extent;
    const std::uint64_t per_row = (rows.width + piece_bytes - 1) / piece_bytes;
    const std::uint64_t all_pieces = per_row * rows.row_count();
    const std::uint64_t taken = std::min(all_pieces, most_pieces);

    std::vector<iovec> pieces;
    std::size_t total = 0;
    for (std::uint64_t index = 0; index < taken; ++index) {
        const std::uint64_t piece = index * (all_pieces - 1) / std::max<std::uint64_t>(taken - 1, 1);
        const Range row = rows.row(piece / per_row);
        const std::uint64_t begin = row.begin + piece % per_row * piece_bytes;
        pieces.push_back({from_word<void*>(begin), std::min(piece_bytes, row.end - begin)});
        total += pieces.back().iov_len;
    }
    std::string bytes(total, '\0');
    const iovec destination{bytes.data(), total};
    if (process_vm_readv(getpid(), &destination, 1, pieces.data(), pieces.size(), 0) !=
        static_cast<ssize_t>(total)) {
        return std::nullopt;
    }
    return base::hash(bytes);
}

const Access* first_pending(const Memory& memory) {
    const auto& all = memory.pending.all();
    const auto found = std::find_if(all.begin(), all.end(), [](const Access& one) {
        return !one.stamp.is_complete() && !one.ends_reading;
    });
    return found != all.end() ? &*found : nullptr;
}

class HostMemory final : public Rule {
public:
    explicit HostMemory(Model& model) : model_{model} {}

    /// From here on, a change may be this command's doing.
    cl_int screen(Call& call) override {
        const Command* command = call.command;
        if (command == nullptr || uploads_.empty()) {
            return CL_SUCCESS;
        }
        if (command->kind == Command::Kind::unmap || call.api() == Api::clEnqueueNativeKernel) {
            uploads_.clear();
        } else if (command->target && !command->target->memory) {
            forget(command->target->extent.hull());
        }
        return CL_SUCCESS;
    }

    void enqueued(const Command& command) override {
        if (command.kind == Command::Kind::map) {
            last_map_ = command.stamp.tick;
        }
        for (const Touch& touch : command.touches) {
            if (touch.memory == nullptr) {
                watch_upload(command, touch.access);
            } else if (touch.memory->root().host_freed_at != nullptr && !touch.access.ends_reading) {
                report_use_of_freed(command, touch);
            }
        }
    }

    void completed() override {
        std::erase_if(uploads_, [&](const Upload& upload) {
            if (!upload.access.stamp.is_complete()) {
                return false;
            }
            if (hash_of_samples(upload.access.extent).value_or(upload.hash) != upload.hash) {
                report_change(upload.access);
            }
            return true;
        });
    }

    void lost_track() override { uploads_.clear(); }

    void released(const Object& object) override {
        if (const Access* access = object.kind == ObjectKind::svm
                                       ? first_pending(static_cast<const Memory&>(object))
                                       : nullptr) {
            report_free("an SVM allocation", object.released_at, *access);
        }
    }

    bool may_free(Range addresses, const Stack* freed_at) override {
        forget(addresses);
        for (const Access& access : model_.pending(nullptr).all()) {
            if (!access.stamp.is_complete() && access.extent.hull().overlaps(addresses)) {
                report_free("host memory", freed_at, access);
                return false;
            }
        }
        for (const Memory* memory : model_.host_backed()) {
            if (const Access* access = first_pending(*memory);
                access != nullptr && memory->host_range().overlaps(addresses)) {
                report_free("the memory of a CL_MEM_USE_HOST_PTR buffer", freed_at, *access);
                return false;
            }
        }
        return true;
    }

private:
    struct Upload {
        Access access;
        std::uint64_t hash = 0;
    };

    void forget(Range addresses) {
        std::erase_if(uploads_,
                      [&](const Upload& upload) { return upload.access.extent.hull().overlaps(addresses); });
    }

    /// Whether the device, or a command before this one, may rightly change the memory.
    bool may_change(Range addresses) {
        const PendingAccesses& pending = model_.pending(nullptr);
        const auto is_written = [&](const Access& access) {
            return access.writes && !access.stamp.is_complete() && access.extent.hull().overlaps(addresses);
        };
        const auto is_backed = [&](const Memory* memory) { return memory->host_range().overlaps(addresses); };
        return pending.may_have_dropped_some() ||
               std::any_of(pending.all().begin(), pending.all().end(), is_written) ||
               std::any_of(model_.host_backed().begin(), model_.host_backed().end(), is_backed) ||
               model_.svm_around(addresses.begin) || !last_map_.is_complete();
    }

    void watch_upload(const Command& command, const Access& access) {
        constexpr std::size_t most_watched = 256;
        if (access.writes || command.blocking || uploads_.size() == most_watched ||
            command.stamp.is_gated() || command.stamp.is_complete() || may_change(access.extent.hull())) {
            return;
        }
        if (const auto hash = hash_of_samples(access.extent)) {
            uploads_.push_back({access, *hash});
        }
    }

    void report_change(const Access& access) {
        model_.reporter().report(finding_key(RuleId::transfer_race, access.at), [&] {
            return Finding{
                .rule = RuleId::transfer_race,
                .message = fmt::format("host memory was changed while a non-blocking {} could still read it",
                                       access.actor),
                .sites = {host_site("call", access.at)},
                .help = "the driver may read it at any time until the command is complete: make the write "
                        "blocking, or wait for its event before the memory is reused or goes out of scope"};
        });
    }

    void report_free(std::string_view what, const Stack* freed_at, const Access& access) {
        model_.reporter().report(finding_key(RuleId::transfer_race, freed_at, access.at), [&] {
            return Finding{
                .rule = RuleId::transfer_race,
                .message = fmt::format("{} is freed while {} may still {} it", what, access.actor,
                                       access.writes ? "write" : "read"),
                .sites = {host_site("free", freed_at), host_site("command", access.at, "enqueued")},
                .help =
                    "wait for the command first, with clFinish or its event, or make the transfer blocking"};
        });
    }

    void report_use_of_freed(const Command& command, const Touch& touch) {
        const Memory& memory = touch.memory->root();
        model_.reporter().report(
            finding_key(RuleId::transfer_race, command.enqueued_at, memory.host_freed_at), [&] {
                return Finding{
                    .rule = RuleId::transfer_race,
                    .message = fmt::format("{} uses a CL_MEM_USE_HOST_PTR buffer whose host memory was freed",
                                           touch.access.actor),
                    .sites = {host_site("call", command.enqueued_at),
                              host_site("freed", memory.host_freed_at), creation_site(memory)},
                    .help = "keep the memory as long as the buffer, or create the buffer with "
                            "CL_MEM_COPY_HOST_PTR"};
            });
    }

    Model& model_;
    Tick last_map_; ///< until it is complete, the driver may be filling the mapped memory
    std::vector<Upload>
        uploads_; ///< non-blocking writes, with what their memory held when they were enqueued
};

} // namespace

std::unique_ptr<Rule> make_host_memory_rule(Model& model) {
    return std::make_unique<HostMemory>(model);
}

} // namespace cleat::check
