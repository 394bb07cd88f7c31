// The readers of numbers, of the values of flags, and of what compilers say.
#include "algorithms/expressions/text.hpp"
#include "apps/carve/tool.hpp"
#include "apps/mandelbrot/viewport.hpp"
#include "base/source_lines.hpp"
#include "cli/values/values.hpp"
#include "core/signature.hpp"
#include "io/cell_text.hpp"
#include "io/dtype.hpp"
#include "io/number_text.hpp"
#include "readers.hpp"
#include "runner/values.hpp"

#include <cmath>

namespace cleat::fuzz {
namespace {

void require_exact_integer(std::string_view cell, double nearest) {
    std::string digits;
    std::ranges::copy_if(cell, std::back_inserter(digits), io::is_digit);
    std::vector<double> parts{nearest};
    io::append_remainders(cell, nearest, parts);
    mpz_class sum;
    for (const double part : parts) {
        sum += mpz_class{part};
    }
    require(abs(sum) == mpz_class{digits, 10}, "the parts of an integer add up to it");
}

bool read_cell(std::string_view bytes) {
    for (const char decimal : {'.', ','}) {
        if (const io::Number number = io::parse_number(bytes, decimal);
            number.kind == io::NumberKind::integer) {
            require_exact_integer(bytes, number.value);
        }
    }
    require(std::ranges::none_of(io::excerpt(bytes), [](unsigned char byte) { return byte < ' '; }),
            "an excerpt has no control character");
    return io::is_number(bytes) || io::is_amount(bytes) || io::resembles_value(bytes);
}

bool read_flag_value(std::string_view bytes) {
    const auto takes = [](auto parse) { return accepts<cli::BadValue>("--flag", parse); };
    const std::array verdicts{
        takes([&] { require(cli::parse_count("--flag", bytes) <= cli::largest_count, "counts are exact"); }),
        takes([&] { require(cli::parse_bytes("--flag", bytes) > 0, "a size is above 0"); }),
        takes([&] { require(cli::parse_sides("--flag", bytes, 1, 99)[1] - 1 < 99, "sides are in range"); }),
        takes(
            [&] { require(cli::parse_shape("--flag", bytes, 3).size() - 1 < 3, "a shape has 1 to 3 axes"); }),
        takes([&] {
            require(std::isfinite(cli::parse_lengths("--flag", bytes, 3, ",", "X,Y,Z").at(2)),
                    "lengths are finite");
        }),
        accepts("", [&] { require(io::parse_dtype(bytes).size() > 0, "a type has a size"); }),
    };
    return std::ranges::count(verdicts, true) > 0;
}

bool read_coordinate(std::string_view bytes) {
    const std::optional<mpf_class> coordinate = mandelbrot::parse_coordinate(bytes);
    require(!coordinate || abs(*coordinate) < mandelbrot::farthest + 1, "coordinates are in range");
    return coordinate.has_value();
}

bool read_tools(std::string_view bytes) {
    carve::ToolTable tools;
    const bool accepted = accepts("", [&] {
        while (!bytes.empty()) {
            tools.add(take_line(bytes));
        }
    });
    const carve::Tool* tool = tools.find(1);
    require(tool == nullptr || (tool->diameter > 0 && tool->corner <= tool->radius() && tool->angle < 180),
            "a tool has a shape");
    return accepted;
}

/// A parameter's type as a driver names it, and on the next line a value for it.
bool read_argument(std::string_view bytes) {
    const std::string_view name = take_line(bytes);
    const std::optional<DataType> type = detail::builtin_type(name);
    if (!type) {
        return false;
    }
    require(describe(*type) == name, "a type keeps its name");
    const auto value = runner::parse_value(bytes, *type);
    require(!value || value->size() == type->size, "a value fills its type");
    return value.has_value();
}

/// A line of a build log, and then the source.
bool read_line_directives(std::string_view bytes) {
    const std::string_view log = take_line(bytes);
    require(base::apply_line_directives(log, "") == log, "a log stays as it is without directives");
    require(std::ranges::count(base::line_directive(bytes), '\n') == 1, "a directive is one line");
    return base::apply_line_directives(log, bytes) != log;
}

/// Accepts a text that reads the array x.
bool read_expression(std::string_view bytes) {
    const auto no_array = [](std::string_view) { return std::optional<detail::Subscripts>{}; };
    const auto only_x = [](std::string_view name) {
        return name == "x" ? std::optional{detail::Subscripts{"(first)", "(read(", "))"}} : std::nullopt;
    };
    const detail::ScannedText scanned{bytes, std::array{std::string{bytes}}};
    require(scanned.with_subscripts(no_array) == bytes, "a text with no array stays as it is");
    const std::string rewritten = scanned.with_subscripts(only_x);
    require(std::ranges::count(rewritten, '\n') == std::ranges::count(bytes, '\n'),
            "lines keep their numbers");
    require(std::ranges::all_of(detail::declared_names(bytes), detail::is_identifier) &&
                std::ranges::all_of(detail::defined_macros(bytes),
                                    [](const auto& macro) { return detail::is_identifier(macro.first); }),
            "what is renamed is a name");
    const detail::NameUse use = scanned.use_of("x");
    require((use.is_read_at_i || use.is_read_elsewhere) == (rewritten != bytes), "each subscript is seen");
    return rewritten != bytes;
}

} // namespace

std::vector<Reader> value_readers() {
    return {
        {"cell",
         read_cell,
         {"-1,234,567.5e3", "1 234,5", "18446744073709551617", "−9'007'199'254'740'993", "$12", "#DIV/0!"}},
        {"flag",
         read_flag_value,
         {"1,024,000", "1.5e9", "1.5 GiB", "40x30", "640,480,2", "-1.5, +2,3e2", ">i4", "longdouble"}},
        {"coordinate", read_coordinate, {"-0.743643887037158704752191506114774", "+1e-100"}},
        {"tool",
         read_tools,
         {"T1=bull:8,corner=1,flute=12\nball:3.175", "1=V-bit: 12,angle=90", "sphere:10"}},
        {"argument", read_argument, {"float3\n1,2.5f,-3e4", "uchar\n0x1f", "long2\n1e6, +7", "double\ninf"}},
        {"expression",
         read_expression,
         {"x[i] + x[p->x[1.f] /* x[ */ + ']']", "#define A \\\n 1\nint f() { return x[\ni]; } // \"\n"}},
        {"line-map",
         read_line_directives,
         {"<kernel>:3:2: error <kernel>:5: <kernel>:\none\n#line 10 \"my file.cl\"\nten\n#line 5\nfive\n"}},
    };
}

} // namespace cleat::fuzz
