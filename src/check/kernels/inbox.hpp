#pragma once

#include "check/kernels/sequence.hpp"
#include "check/twin/layout.h"

#include <array>
#include <atomic>

namespace cleat::check::kernels {

using ReportWords = std::array<std::uint32_t, twin_report_words>;

/// Host memory for the reports of launches. It is pinned, since a GPU takes several times as long to deliver
/// into any other.
class Inbox : public std::enable_shared_from_this<Inbox> {
public:
    /// The sequence comes to wait until the memory is there.
    explicit Inbox(Sequence& sequence);
    Inbox(const Inbox&) = delete;
    Inbox& operator=(const Inbox&) = delete;
    ~Inbox();

    /// Room for one report, which any thread may let go. Ordinary memory stands in while all is taken.
    std::shared_ptr<ReportWords> take();

private:
    static constexpr std::size_t capacity = 256;

    Shared<cl_command_queue> queue_; ///< its own, since a report can outlive the program's
    Shared<cl_mem> buffer_;
    ReportWords* reports_ = nullptr;
    std::array<std::atomic<bool>, capacity> is_taken_{};
    std::size_t next_ = 0;
};

} // namespace cleat::check::kernels
