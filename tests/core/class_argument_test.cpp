#include "fixture.hpp"

#include <complex>

namespace cleat::test {
namespace {

template <typename T>
struct Wrapped {
    T value;
};

template <typename First, typename Second = First>
struct Two {
    First first;
    Second second;
};

class Metres {
public:
    explicit Metres(double value) : value_{value} {}
    Metres() = default;
    double value() const { return value_; }

private:
    double value_;
};

union Punned {
    float real;
    std::int32_t whole;
};

/// Its constructor does not compile for most types, so looking into a struct must not try it.
struct Doubled {
    Doubled() = default;
    template <typename T>
    constexpr Doubled(T half) : value{2 * half} {}

    float value;
};

} // namespace

class ClassArguments : public OnDevice {
public:
    /// Passes `value` as a parameter of `type`, and reads it back from a buffer of that type.
    template <typename Result, typename Given>
    Result passed_as(const std::string& type, const Given& value) const {
        const Buffer<Result> out{queue, 1};
        queue.run(put(type), 1, out, value);
        return queue.download(out).front();
    }

    template <typename Element, typename Value>
    void write_to_buffer_of(const std::string& type, Value value) const {
        queue.run(put(type), 1, Buffer<Element>{queue, 1}, value);
    }

    Kernel put(const std::string& type) const {
        return Program{queue, "__kernel void put(__global T* out, T value) { *out = value; }", "-DT=" + type}
            .kernel("put");
    }
};

TEST_F(ClassArguments, ServeAsTheDoubleThatTheyHoldAndAsNoOther) {
    if (!queue.device().info().has_doubles) {
        GTEST_SKIP() << "this device has no doubles";
    }
    EXPECT_EQ(passed_as<double>("double", Wrapped<double>{2.5}), 2.5);
    EXPECT_EQ(passed_as<double>("double", Metres{2.5}), 2.5);
    EXPECT_EQ(passed_as<double>("double", std::chrono::duration<double>{2.5}), 2.5);
    EXPECT_EQ(passed_as<Wrapped<Metres>>("double", 2.5).value.value(), 2.5);

    const auto refuses = [&](auto value, const char* words) {
        EXPECT_THAT([&] { passed_as<double>("double", value); }, fails_with("'double value'", words));
        EXPECT_THAT([&] { write_to_buffer_of<decltype(value)>("double", 1.0); },
                    fails_with("double* out'", words));
    };
    refuses(std::chrono::seconds{5}, "8-byte struct of long");
    refuses(std::complex<float>{}, "8-byte struct of float");
    refuses(Two<float>{}, "8-byte struct of float");
    refuses(Wrapped<std::array<float, 2>>{}, "8-byte struct of float");
    refuses(Two<float, int>{}, "8-byte struct of int or uint or float");
    refuses(Two<Two<std::int16_t>>{}, "8-byte struct of integers");
}

TEST_F(ClassArguments, NeverTurnFloatsIntoIntegersOrBack) {
    EXPECT_THAT([&] { passed_as<int>("int", Wrapped<float>{}); },
                fails_with("struct of float", "use the type int"));
    EXPECT_THAT([&] { passed_as<float>("float", Wrapped<int>{}); }, fails_with("struct of int"));
    EXPECT_THAT([&] { passed_as<cl_float4>("float4", std::complex<double>{}); },
                fails_with("struct of double"));
    EXPECT_THAT([&] { passed_as<cl_float4>("float4", Two<cl_ulong>{}); }, fails_with("struct of ulong"));
    if constexpr (sizeof(long double) == sizeof(cl_float4)) {
        EXPECT_THAT([&] { passed_as<cl_float4>("float4", 1.0L); }, fails_with("long double"));
    }
}

TEST_F(ClassArguments, PassWhereTheyMayBeMeant) {
    const auto bytes = std::bit_cast<std::array<std::byte, 4>>(2.5F);
    EXPECT_EQ(passed_as<float>("float", bytes), 2.5F);
    using Pair = std::array<float, 2>;
    EXPECT_THAT(passed_as<Pair>("float2", std::complex<float>{1, 2}), ElementsAre(1, 2));
    EXPECT_THAT(passed_as<Pair>("float2", Two<Doubled>{1.0F, 2.0F}), ElementsAre(2, 4));
    EXPECT_THAT(passed_as<Pair>("float2", Two<float, int>{1, 0}), ElementsAre(1, 0));
    EXPECT_EQ(passed_as<int>("int", Two<std::uint16_t>{1, 2}), 0x20001);
    EXPECT_EQ(passed_as<int>("int", Wrapped<Punned>{{.whole = 7}}), 7);
}

TEST_F(ClassArguments, NeedAnIntegerThatFits) {
    EXPECT_EQ(passed_as<std::uint64_t>("ulong", std::chrono::seconds{5}), 5);
    EXPECT_THAT([&] { passed_as<std::uint64_t>("ulong", std::chrono::seconds{-5}); },
                fails_with("cannot hold -5"));
    EXPECT_THAT([&] { passed_as<int>("int", Wrapped<unsigned>{1U << 31}); },
                fails_with("cannot hold 2,147,483,648"));
}

} // namespace cleat::test
