#include "os/commands/linux.hpp"
#include "os/commands/process.hpp"

#include <fcntl.h>
#include <sys/wait.h>
#include <unistd.h>

#include <array>
#include <atomic>
#include <cerrno>
#include <csignal>
#include <cstdlib>
#include <cstring>
#include <system_error>

namespace cleat::os {
namespace {

void (*tidy_up_at_signal)() noexcept = nullptr;
std::atomic<bool> interrupted{false};

/// What the parent has chosen to ignore stays ignored, as under nohup.
void handle_unless_ignored(int signal, void (*handler)(int)) {
    if (std::signal(signal, handler) == SIG_IGN) {
        std::signal(signal, SIG_IGN);
    }
}

void note_interrupt(int /*signal*/) {
    interrupted = true;
    std::signal(SIGINT, end_by_signal);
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

std::string describe_ending(int status, std::chrono::seconds limit) {
    if (!WIFSIGNALED(status)) {
        return "ended the process with status " + std::to_string(WEXITSTATUS(status));
    }
    return WTERMSIG(status) == SIGALRM ? "did not end within " + std::to_string(limit.count()) + " s"
                                       : std::string{"crashed ("} + strsignal(WTERMSIG(status)) + ")";
}

} // namespace

void end_by_signal(int signal) {
    tidy_up_at_signal();
    std::signal(signal, SIG_DFL);
    std::raise(signal);
}

void prepare_process(void (*tidy_up)() noexcept) {
    tidy_up_at_signal = tidy_up;
    // Otherwise the next file to be opened would take the stream's number, and get its text.
    for (const int stream : {STDIN_FILENO, STDOUT_FILENO, STDERR_FILENO}) {
        if (fcntl(stream, F_GETFD) < 0) {
            open("/dev/null", stream == STDIN_FILENO ? O_WRONLY : O_RDONLY);
        }
    }
    for (const int signal : {SIGHUP, SIGINT, SIGPIPE, SIGTERM}) {
        handle_unless_ignored(signal, end_by_signal);
    }
    // A write past `ulimit -f` then fails with a message. Unlike SIG_IGN, a handler is not passed on to
    // programs.
    handle_unless_ignored(SIGXFSZ, [](int /*signal*/) {});
}

void set_default_variable(const char* name, const char* value) {
    setenv(name, value, 0);
}

void catch_one_interrupt() {
    handle_unless_ignored(SIGINT, note_interrupt);
}

bool was_interrupted() {
    return interrupted;
}

void end_as_interrupted() {
    std::raise(SIGINT);
}

bool is_terminal(std::FILE* stream) {
    return isatty(fileno(stream)) != 0;
}

ChildEnd ask_child(ChildWork work, const std::string& request, std::chrono::seconds limit) {
    std::array<int, 2> ends{};
    std::fflush(nullptr);
    const pid_t child = pipe(ends.data()) == 0 ? fork() : -1;
    if (child < 0) {
        throw std::system_error{errno, std::generic_category(), "cannot start a process"};
    }
    if (child == 0) {
        alarm(static_cast<unsigned>(limit.count()));
        dup2(STDERR_FILENO, STDOUT_FILENO);
        const std::string answer = work(request);
        _exit(write(ends[1], answer.data(), answer.size()) == std::ssize(answer) ? 0 : 1);
    }
    close(ends[1]);
    std::string answer = read_to_end(ends[0]);
    int status = 0;
    waitpid(child, &status, 0);
    if (status != 0 || answer.empty()) {
        return {.failure = describe_ending(status, limit)};
    }
    return {.answer = std::move(answer)};
}

void serve_parent(ChildWork /*work*/) {}

int run_quietly(const std::string& command) {
    const int status = std::system(("(" + command + ") >/dev/null 2>&1").c_str());
    return WIFEXITED(status) ? WEXITSTATUS(status) : -1;
}

} // namespace cleat::os
