// CLEAT_READER chooses the reader, whose seeds are put into the folder CLEAT_CORPUS. Without it, they are
// listed.
#include "base/environment.hpp"
#include "base/output_file.hpp"
#include "readers.hpp"

#include <iostream>

namespace {

bool (*chosen_reader)(std::string_view) = nullptr;

} // namespace

extern "C" int LLVMFuzzerInitialize(int* /*argc*/, char*** /*argv*/) {
    using namespace cleat;
    const std::optional<std::string> name = base::environment("CLEAT_READER");
    const std::optional<std::string> corpus = base::environment("CLEAT_CORPUS");
    for (const fuzz::Reader& reader : fuzz::all_readers()) {
        if (!name) {
            std::cout << reader.name << '\n';
        } else if (reader.name == name) {
            chosen_reader = reader.read;
            for (std::size_t index = 0; corpus && index < reader.seeds.size(); ++index) {
                base::write_whole_file(*corpus + "/seed-" + std::to_string(index), reader.seeds[index]);
            }
            return 0;
        }
    }
    std::exit(name ? EXIT_FAILURE : EXIT_SUCCESS);
}

extern "C" int LLVMFuzzerTestOneInput(const char* bytes, std::size_t size) {
    chosen_reader({bytes, size});
    return 0;
}
