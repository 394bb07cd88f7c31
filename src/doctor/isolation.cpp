#include "doctor/isolation.hpp"

#include <fmt/format.h>
#include <nlohmann/json.hpp>

#include <sys/wait.h>
#include <unistd.h>

#include <csignal>
#include <cstring>
#include <system_error>

namespace cleat::doctor {

// NOLINTNEXTLINE(readability-identifier-naming): the macro's parameters
NLOHMANN_DEFINE_TYPE_NON_INTRUSIVE(Finding, status, topic, message, help)

namespace {

constexpr unsigned most_seconds = 90;

[[noreturn]] void run_child(int pipe, const std::string& topic, const std::string& activity,
                            const std::function<Findings()>& step) {
    alarm(most_seconds);
    dup2(STDERR_FILENO, STDOUT_FILENO); // some drivers print
    Findings findings;
    try {
        findings = step();
    } catch (const std::exception& error) {
        findings = {{Status::problem, topic, fmt::format("{} failed: {}", activity, error.what())}};
    }
    const std::vector<std::uint8_t> bytes = nlohmann::json::to_cbor(findings);
    _exit(write(pipe, bytes.data(), bytes.size()) == std::ssize(bytes) ? 0 : 1);
}

std::string read_to_end(int pipe) {
    std::string bytes;
    std::array<char, 4096> block{};
    for (ssize_t size = 0; (size = read(pipe, block.data(), block.size())) > 0;) {
        bytes.append(block.data(), static_cast<std::size_t>(size));
    }
    close(pipe);
    return bytes;
}

std::string describe_ending(int status) {
    if (!WIFSIGNALED(status)) {
        return fmt::format("ended the process with status {}", WEXITSTATUS(status));
    }
    return WTERMSIG(status) == SIGALRM ? fmt::format("did not end within {} s", most_seconds)
                                       : fmt::format("crashed ({})", strsignal(WTERMSIG(status)));
}

} // namespace

Findings isolated(const std::string& topic, const std::string& activity,
                  const std::function<Findings()>& step) {
    std::array<int, 2> ends{};
    std::fflush(nullptr);
    const pid_t child = pipe(ends.data()) == 0 ? fork() : -1;
    if (child < 0) {
        throw std::system_error{errno, std::generic_category(), "cannot start a process"};
    }
    if (child == 0) {
        run_child(ends[1], topic, activity, step);
    }
    close(ends[1]);
    const std::string bytes = read_to_end(ends[0]);
    int status = 0;
    waitpid(child, &status, 0);
    if (status != 0 || bytes.empty()) {
        return {{Status::problem, topic, activity + " " + describe_ending(status),
                 "update the driver, or remove its .icd file so that it cannot harm programs that use other "
                 "drivers"}};
    }
    return nlohmann::json::from_cbor(bytes);
}

int run_quietly(const std::string& command) {
    const int status = std::system(fmt::format("({}) >/dev/null 2>&1", command).c_str());
    return WIFEXITED(status) ? WEXITSTATUS(status) : -1;
}

} // namespace cleat::doctor
