#include "apps/som/crew.hpp"

#include <bit>

namespace cleat::som {
namespace {

/// One device takes all rows at once. Several take them in pieces that are small enough to balance the load.
std::uint64_t grain_for(std::uint64_t rows, std::size_t devices) {
    constexpr std::uint64_t least = 1024; // no less than any tuning's group_rows()
    return std::max(least, std::bit_ceil(devices == 1 ? rows : rows / (16 * devices)));
}

void add_tallies(Tallies& sums, std::span<const std::int64_t> addend) {
    sums.resize(addend.size());
    std::ranges::transform(sums, addend, sums.begin(), std::plus{});
}

} // namespace

Crew::Crew(Resources resources, Problem problem, std::vector<float> codebook, std::uint64_t passes)
    : resources_{std::move(resources)}, problem_{std::move(problem)}, share_{resources_.peers.share_of(
                                                                          problem_.rows.count)},
      options_{passes > 1, grain_for(share_.count, resources_.team.devices().size()), resources_.tuning},
      codebook_{std::move(codebook)}, rows_to_do_{passes * share_.count} {}

const std::vector<float>& Crew::codebook() {
    if (newer_codebook_ != nullptr) {
        codebook_ = newer_codebook_->codebook();
        newer_codebook_ = nullptr;
    }
    return codebook_;
}

void Crew::run_epoch(const WeightTable& table) {
    const std::vector<Member*> members = run_pass(
        [](Worker& worker, RowRange range, const Worker::BatchDone& done) { worker.tally(range, done); });
    Member& lead = **std::ranges::max_element(members, {}, &Member::rows_done);
    if (members.size() > 1 || resources_.peers.count > 1) {
        lead.worker->update().set_tallies(total_tallies(members));
    }
    lead.worker->step(table);
    newer_codebook_ = &*lead.worker;
    for (auto& [queue, member] : members_) {
        member.has_codebook = &member == &lead;
    }
    if (resources_.team.devices().size() > 1) {
        codebook();
    }
}

std::vector<Match> Crew::match() {
    std::vector<Match> matches(share_.count);
    run_pass([&](Worker& worker, RowRange range, const Worker::BatchDone& done) {
        worker.match(range.first, std::span{matches}.subspan(range.first - share_.first, range.count), done);
    });
    return resources_.peers.gather(std::move(matches));
}

std::vector<Crew::Member*> Crew::run_pass(const Task& task) {
    // The team redoes only the last piece of a device that fails, but all its tallies are lost with it.
    const std::uint64_t rows_before = rows_done_;
    while (true) {
        rows_done_ = rows_before;
        resources_.team.split(share_.count, [&](const Queue& queue) { return enlist(queue, task); },
                              {.grain = options_.grain});
        std::vector<Member*> sound;
        std::uint64_t covered = 0;
        for (auto& [queue, member] : members_) {
            if (!member.failure) {
                sound.push_back(&member);
                covered += member.rows_done;
            }
        }
        if (covered == share_.count) {
            return sound;
        }
    }
}

Team::Work Crew::enlist(const Queue& queue, const Task& task) {
    std::unique_lock lock{mutex_};
    Member& member = members_[queue.native()];
    lock.unlock();
    const auto unless_failed = [&member](const auto& action) {
        if (member.failure) {
            throw Error{*member.failure};
        }
        try {
            action();
        } catch (const Cancelled&) {
            throw;
        } catch (const Error& error) {
            member.failure = error;
            throw;
        }
    };
    unless_failed([&] {
        if (!member.worker) {
            member.worker.emplace(queue, problem_, options_);
        }
        if (!std::exchange(member.has_codebook, true)) {
            member.worker->set_codebook(codebook_);
        }
        if (options_.trains) {
            member.worker->update().clear();
        }
        member.rows_done = 0;
    });
    return [this, &member, &task, unless_failed](std::uint64_t first, std::uint64_t count) {
        const RowRange range{share_.first + first, count};
        unless_failed([&] { task(*member.worker, range, [this](std::uint64_t rows) { report(rows); }); });
        member.rows_done += count;
    };
}

void Crew::report(std::uint64_t rows) {
    const std::scoped_lock lock{mutex_};
    rows_done_ += rows;
    if (resources_.progress && !resources_.progress(rows_done_, rows_to_do_)) {
        throw Cancelled{};
    }
}

Tallies Crew::total_tallies(const std::vector<Member*>& members) const {
    Tallies own;
    for (Member* member : members) {
        add_tallies(own, member->worker->update().tallies());
    }
    const std::size_t size = own.size();
    const Tallies of_peers = resources_.peers.gather(std::move(own));
    Tallies total;
    for (std::size_t first = 0; first < of_peers.size(); first += size) {
        add_tallies(total, std::span{of_peers}.subspan(first, size));
    }
    return total;
}

} // namespace cleat::som
