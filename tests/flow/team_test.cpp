#include "devices.hpp"

#include <future>

namespace cleat::test {

using testing::Each;
using testing::ElementsAre;

class Teams : public testing::Test {
public:
    static constexpr std::uint64_t count = 100'003;

    Team::Work visit() {
        return [this](std::uint64_t first, std::uint64_t size) {
            for (std::uint64_t index = first; index < first + size; ++index) {
                ++visits.at(index);
            }
        };
    }

    std::vector<int> visits = std::vector<int>(count);
    std::vector<std::string> warnings;
    const Team team{{named("steady"), named("shaky")},
                    {.warn = [this](const std::string& text) { warnings.push_back(text); }}};
};

TEST_F(Teams, CoverEachIndexOnceInWholeGrains) {
    std::uint64_t reported = 0;
    const auto prepare = [&](const Queue&) -> Team::Work {
        return [&](std::uint64_t first, std::uint64_t size) {
            EXPECT_EQ(first % 64, 0);
            visit()(first, size);
        };
    };
    const auto progress = [&](std::uint64_t done, std::uint64_t total) {
        return std::exchange(reported, done) < done && total == count;
    };
    const std::vector<std::uint64_t> shares = team.split(count, prepare, {.grain = 64, .progress = progress});
    EXPECT_THAT(visits, Each(1));
    EXPECT_EQ(shares[0] + shares[1], count);
    EXPECT_EQ(reported, count);
    EXPECT_THAT(team.split(0, prepare), ElementsAre(0, 0));
}

TEST_F(Teams, GiveADeviceNoLessThanFillsIt) {
    const auto least = [](const Device& device) { return device.info().name == "steady" ? 1000U : 0U; };
    const auto prepare = [&](const Queue& queue) -> Team::Work {
        return [&, wanted = least(queue.device())](std::uint64_t first, std::uint64_t size) {
            EXPECT_EQ(first % 64, 0);
            EXPECT_TRUE(size >= wanted || first + size == count) << size;
            visit()(first, size);
        };
    };
    team.split(count, prepare, {.grain = 64, .least = least});
    EXPECT_THAT(visits, Each(1));
    visits.assign(count, 0);
    Team{{named("steady")}}.split(count, prepare, {.grain = 64, .least = least});
    EXPECT_THAT(visits, Each(1));
}

TEST_F(Teams, RedoTheShareOfADeviceThatFailsInMidRun) {
    std::promise<void> failing;
    const auto prepare = [&](const Queue& queue) -> Team::Work {
        if (queue.device().info().name == "steady") {
            failing.get_future().wait();
            return visit();
        }
        return [&](std::uint64_t first, std::uint64_t size) {
            if (first >= 20) {
                failing.set_value();
                throw Error{"device lost"};
            }
            visit()(first, size);
        };
    };
    EXPECT_THAT(team.split(count, prepare, {.grain = 10}), ElementsAre(count - 20, 20));
    EXPECT_THAT(visits, Each(1));
    EXPECT_THAT(warnings, ElementsAre("'shaky' failed, and the other devices do its share: device lost"));
}

TEST_F(Teams, DoWithoutADeviceThatCannotStart) {
    const auto prepare = [&](const Queue& queue) {
        return queue.device().info().name == "shaky" ? throw Error{"no doubles"} : visit();
    };
    EXPECT_THAT(team.split(count, prepare), ElementsAre(count, 0));
    EXPECT_EQ(warnings.size(), 1);
}

TEST_F(Teams, OpenADeviceInReserveOnlyWhenTheOthersHaveFailed) {
    const auto in_reserve = [](const Device& device) { return device.info().name == "steady"; };
    for (const std::uint64_t fails_at : {count, std::uint64_t{20}}) {
        visits.assign(count, 0);
        bool is_opened = false;
        const auto prepare = [&](const Queue& queue) -> Team::Work {
            if (in_reserve(queue.device())) {
                is_opened = true;
                return visit();
            }
            return [&](std::uint64_t first, std::uint64_t size) {
                first >= fails_at ? throw Error{ErrorKind::device, "device lost"} : visit()(first, size);
            };
        };
        EXPECT_THAT(team.split(count, prepare, {.grain = 10, .in_reserve = in_reserve}),
                    ElementsAre(count - fails_at, fails_at));
        EXPECT_THAT(visits, Each(1));
        EXPECT_EQ(is_opened, fails_at != count);
    }
    const auto everyone = [](const Device&) { return true; };
    visits.assign(count, 0);
    team.split(count, [&](const Queue&) { return visit(); }, {.in_reserve = everyone});
    EXPECT_THAT(visits, Each(1));
}

TEST_F(Teams, FailWhenEveryDeviceHas) {
    const auto prepare = [](const Queue&) -> Team::Work {
        return [](auto, auto) { throw Error{"device lost"}; };
    };
    EXPECT_THAT([&] { team.split(count, prepare); }, fails_with("device lost"));
}

TEST_F(Teams, DoNotRetryWhatIsNoDevicesFault) {
    const auto prepare = [](const Queue&) -> Team::Work {
        return [](auto, auto) { throw std::logic_error{"bug"}; };
    };
    EXPECT_THROW(team.split(count, prepare), std::logic_error);
    EXPECT_TRUE(warnings.empty());
}

TEST_F(Teams, EndAtTheFirstWrongArgument) {
    const auto prepare = [&](const Queue& queue) {
        if (queue.device().info().name == "shaky") {
            queue.run(Program{queue, "__kernel void take(float gain) {}"}.kernel("take"), 1, 2);
        }
        return visit();
    };
    EXPECT_THAT([&] { team.split(count, prepare); }, fails_as(ErrorKind::usage, "'float gain'"));
    EXPECT_TRUE(warnings.empty());
}

TEST_F(Teams, BlameNoDeviceForSourceThatNoneBuilds) {
    const auto prepare = [&](const Queue& queue) {
        const Program program{queue, "nonsense"};
        return visit();
    };
    EXPECT_THAT([&] { team.split(count, prepare); }, fails_as(ErrorKind::usage, "does not build"));
    EXPECT_TRUE(warnings.empty());
}

TEST_F(Teams, DoWithoutADeviceThatLacksMemory) {
    const auto prepare = [&](const Queue& queue) {
        const Buffer<char> buffer{queue, queue.device().info().name == "shaky" ? 1ULL << 50 : 1};
        return visit();
    };
    EXPECT_THAT(team.split(count, prepare), ElementsAre(count, 0));
    EXPECT_THAT(warnings, ElementsAre(testing::HasSubstr("cannot allocate")));
}

TEST_F(Teams, CanBeCancelled) {
    EXPECT_THROW(team.split(count, [&](const Queue&) { return visit(); },
                            {.progress = [](auto, auto) { return false; }}),
                 Cancelled);
    EXPECT_EQ(visits.back(), 0);
}

} // namespace cleat::test
