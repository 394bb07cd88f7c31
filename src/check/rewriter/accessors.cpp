#include "accessors.hpp"

#include "check/twin/layout.h"

#include <fmt/format.h>

#include <algorithm>

namespace cleat::check::rewriter {
namespace {

/// Fills in the $NAMES that all accessors share.
std::string define_accessor(Preamble& preamble, std::string_view kind, const Shape& shape, std::string text) {
    const auto fill = [&](std::string_view name, std::string_view value) {
        for (std::size_t at = text.find(name); at != std::string::npos;
             at = text.find(name, at + value.size())) {
            text.replace(at, name.size(), value);
        }
    };
    fill("$ADDRESS",
         "__private TwinItem* item, uint site, __$SPACE char* pointer, ptrdiff_t step, TwinOrigin origin");
    fill("$LOCATE", fmt::format("twin_locate_$SPACE(item, site, pointer, step, origin, {}, {}", shape.size,
                                shape.alignment));
    const std::string_view qualifier = shape.is_volatile ? "volatile " : "";
    fill("$MEMORY", fmt::format("{}__$SPACE {}*", qualifier, shape.memory_type));
    fill("$ELEMENT", fmt::format("{}__$SPACE {}*", qualifier, shape.element_type));
    fill("$VALUE", shape.value_type);
    fill("$SPACE", space_name(shape.space));
    return preamble.declare(kind, text);
}

/// `step` for each span, with its start as {0} and its size as {1}.
std::string for_spans(const Shape& shape, std::string_view step) {
    std::string text;
    for (const ByteSpan span : shape.spans) {
        text += fmt::format(fmt::runtime(step), span.start, span.size);
    }
    return text;
}

std::string hull_of(const Shape& shape) {
    const std::uint64_t start = shape.spans.front().start;
    return fmt::format("{}, {}", start, shape.spans.back().start + shape.spans.back().size - start);
}

std::string note_reads(const Shape& shape, bool is_alone) {
    std::string notes = for_spans(shape, "    twin_note_read_$SPACE(item, place, {0}, {1});\n");
    if (!shape.is_volatile || !is_alone || !is_shared(shape.space)) {
        return notes;
    }
    // A volatile load is how a work-item polls a flag.
    if (shape.space == Space::local) {
        return "    if (TWIN_LOCAL_FLAGS) twin_synchronize(item, false);\n" + notes;
    }
    return "    twin_synchronize(item, true);\n";
}

/// Returns the value, or zero if the access is blocked. Where branches are dear, it does without if it can.
std::string fetch_value(const Shape& shape) {
    const auto from = [&](std::string_view address) {
        return shape.vector_width != 0
                   ? fmt::format("vload{}(0, ($ELEMENT)({}))", shape.vector_width, address)
                   : fmt::format("*($MEMORY)({})", address);
    };
    const std::string zero = "    TWIN_ZEROED($VALUE) zero = {{0}};\n";
    const std::string branching =
        fmt::format("    if (!place.is_admitted) return zero.value;\n    return {};\n", from("place.at"));
    std::string selecting;
    if (shape.space == Space::global && shape.size <= twin_sink_bytes) {
        selecting = fmt::format(
            "    return {};\n",
            from("place.is_admitted ? place.at : (__global char*)(item->report + twin_zeros_at)"));
    } else if (shape.space == Space::local || shape.space == Space::constant) {
        selecting = fmt::format("    if (!place.is_admitted & (place.origin.size < {})) return zero.value;\n"
                                "    $VALUE value = {};\n"
                                "    return place.is_admitted ? value : zero.value;\n",
                                shape.size,
                                from("pointer + ((int)step - (place.is_admitted ? 0 : (int)place.offset))"));
    } else {
        return zero + branching;
    }
    return fmt::format("{}#if TWIN_BRANCHES\n{}#else\n{}#endif\n", zero, branching, selecting);
}

std::string store_value(const Shape& shape) {
    if (shape.vector_width != 0) {
        return fmt::format("    vstore{}(value, 0, ($ELEMENT)place.at);\n", shape.vector_width);
    }
    std::string text;
    for (const unsigned lane : shape.lanes) {
        text += fmt::format("    (($ELEMENT)place.at)[{0}] = value.s{0:x};\n", lane);
    }
    return text.empty() ? "    *($MEMORY)place.at = value;\n" : text;
}

std::string mark_spans(const Shape& shape, std::string_view mark) {
    return for_spans(shape, fmt::format("    twin_mark_$SPACE(item, place, {{0}}, {{1}}, {}, {});\n",
                                        shape.granule() >= 4, mark));
}

std::string define_fetch(Preamble& preamble, const Shape& shape) {
    return define_accessor(
        preamble, "fetch", shape,
        "TWIN_INLINE $VALUE @(__private TwinItem* item, __$SPACE char* pointer, ptrdiff_t step, "
        "TwinPlace_$SPACE place) {\n" +
            fetch_value(shape) + "}\n");
}

std::string check_read(const Shape& shape, bool carries) {
    return fmt::format(fmt::runtime(carries ? "    *mark = twin_mark_at_$SPACE(item, place, {});\n"
                                            : "    twin_require_written_$SPACE(item, place, {});\n"),
                       hull_of(shape));
}

} // namespace

std::string Preamble::declare(std::string_view kind, const std::string& declaration) {
    const auto [entry, is_new] =
        names_.try_emplace(declaration, fmt::format("twin_{}_{}", kind, names_.size()));
    if (is_new) {
        for (const char letter : declaration) {
            letter == '@' ? pending_ += entry->second : pending_ += letter;
        }
    }
    return entry->second;
}

std::uint64_t Shape::granule() const {
    std::uint64_t bits = alignment;
    for (const ByteSpan span : spans) {
        bits |= span.start | span.size;
    }
    return bits & (~bits + 1);
}

std::string define_load(Preamble& preamble, const Shape& shape, bool carries) {
    const std::string fetch = define_fetch(preamble, shape);
    return define_accessor(preamble, "load", shape,
                           fmt::format("TWIN_INLINE $VALUE @($ADDRESS{}) {{\n"
                                       "    const TwinPlace_$SPACE place = $LOCATE, true, false);\n"
                                       "{}{}    return {}(item, pointer, step, place);\n}}\n",
                                       carries ? ", __private uint* mark" : "", note_reads(shape, true),
                                       check_read(shape, carries), fetch));
}

std::string define_open(Preamble& preamble, const Shape& shape, bool reads) {
    std::string load = shape.lanes.empty() ? "" : "    *value = 0;\n";
    if (reads) {
        load = fmt::format("{}{}    *value = {}(item, pointer, step, place);\n", note_reads(shape, false),
                           check_read(shape, false), define_fetch(preamble, shape));
    }
    return define_accessor(preamble, "open", shape,
                           fmt::format("TWIN_INLINE __private $VALUE* @($ADDRESS, __private "
                                       "TwinPlace_$SPACE* opened, __private $VALUE* value) {{\n"
                                       "    const TwinPlace_$SPACE place = $LOCATE, {}, true);\n"
                                       "{}    *opened = place;\n    return value;\n}}\n",
                                       reads, load));
}

std::string define_close(Preamble& preamble, const Shape& shape) {
    const std::string notes =
        for_spans(shape, fmt::format("    twin_note_write_$SPACE(item, place, {{0}}, {{1}}, twin_stores, {}, "
                                     "(__private uchar*)&bytes);\n",
                                     shape.has_known_bytes));
    return define_accessor(
        preamble, "close", shape,
        fmt::format("TWIN_INLINE void @(__private TwinItem* item, TwinPlace_$SPACE place, $VALUE value, uint "
                    "mark) {{\n"
                    "    if (!place.is_admitted) return;\n    $VALUE bytes = value;\n{}{}{}}}\n",
                    notes, mark_spans(shape, "mark == twin_written ? twin_written : twin_copied_unwritten"),
                    store_value(shape)));
}

std::string define_admit(Preamble& preamble, const Shape& shape, const Effect& effect) {
    std::string steps;
    if (effect.reads) {
        steps += (effect.is_atomic ? "" : note_reads(shape, false)) + check_read(shape, false);
    }
    if (effect.writes && !effect.kind.empty()) {
        steps += for_spans(
            shape, fmt::format("    twin_note_write_$SPACE(item, place, {{0}}, {{1}}, {}, false, 0);\n",
                               effect.kind));
    }
    if (effect.writes) {
        steps += mark_spans(shape, "twin_written");
    }
    if (effect.acquires) {
        steps += fmt::format("    twin_synchronize(item, {});\n", shape.space != Space::local);
    }
    return define_accessor(
        preamble, "admit", shape,
        fmt::format("TWIN_INLINE bool @($ADDRESS, __private TwinPlace_$SPACE* admitted) {{\n"
                    "    const TwinPlace_$SPACE place = $LOCATE, {}, {});\n"
                    "    *admitted = place;\n    if (!place.is_admitted) return false;\n"
                    "{}    return true;\n}}\n",
                    effect.reads, effect.writes, steps));
}

} // namespace cleat::check::rewriter
