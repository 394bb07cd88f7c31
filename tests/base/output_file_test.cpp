#include "base/output_file.hpp"

#include "scratch_folder.hpp"

#include <gmock/gmock.h>

namespace cleat::base {

TEST(OutputFile, ReplacesTheOldFileOnlyOnCommit) {
    const test::ScratchFolder folder;
    OutputFile file{folder.write("out", "old")};
    file.write("new");
    EXPECT_EQ(folder.read("out"), "old");
    file.commit();
    EXPECT_EQ(folder.read("out"), "new");
}

TEST(OutputFile, LeavesNothingWhenAbandoned) {
    const test::ScratchFolder folder;
    OutputFile{folder.path() / "out"}.write("half");
    EXPECT_TRUE(std::filesystem::is_empty(folder.path()));
}

TEST(OutputFile, NamesTheFileAndTheCauseWhenTheDiskIsFull) {
    EXPECT_THAT([] { write_whole_file("/dev/full", "bytes"); },
                testing::ThrowsMessage<std::system_error>(testing::HasSubstr("'/dev/full': No space left")));
}

} // namespace cleat::base
