#include "apps/som/files/training_folder.hpp"

#include "apps/som/files/checkpoint_file.hpp"
#include "apps/som/files/model_file.hpp"
#include "apps/som/files/pictures.hpp"
#include "apps/som/files/text_results.hpp"
#include "io/cell_text.hpp"
#include "io/npy.hpp"
#include "io/output_folder.hpp"
#include "io/paths.hpp"
#include "io/words.hpp"

#include <fmt/format.h>

#include <chrono>

namespace cleat::som {
namespace {

using Clock = std::chrono::steady_clock;

/// Saves a training's checkpoints, if this is the process that writes.
class CheckpointKeeper {
public:
    CheckpointKeeper(Trainer& trainer, std::filesystem::path path, bool writes)
        : trainer_{trainer}, path_{std::move(path)}, writes_{writes}, saved_epochs_{trainer.epochs_done()} {}

    void save() {
        if (writes_ && trainer_.epochs_done() != saved_epochs_) {
            const Clock::time_point start = Clock::now();
            save_checkpoint(path_, trainer_.checkpoint());
            saved_epochs_ = trainer_.epochs_done();
            const Clock::time_point end = Clock::now();
            due_ = end + 10 * (end - start);
        }
    }

    /// A GPU's epoch can be shorter than its checkpoint, so those get a tenth of the time at most.
    void save_if_due() {
        if (Clock::now() >= due_) {
            save();
        }
    }

private:
    Trainer& trainer_;
    std::filesystem::path path_;
    bool writes_;
    std::uint32_t saved_epochs_;
    Clock::time_point due_;
};

constexpr const char* checkpoint_name = "checkpoint";

enum class Written : std::uint8_t { always, for_esom, for_labels };

struct ResultFile {
    const char* name;
    bool (*looks_own)(const std::filesystem::path&);
    Written written = Written::always;
};

bool is_npy_file(const std::filesystem::path& path) {
    return io::head_of(path, io::npy_magic.size()) == io::npy_magic;
}

constexpr std::array<ResultFile, 12> result_files{{
    {description_name, is_own_description},
    {checkpoint_name, is_own_checkpoint},
    {"u_matrix.png", io::is_own_png},
    {"hits.png", io::is_own_png},
    {"components.png", io::is_own_png},
    {codebook_name, is_npy_file},
    {"best_units.csv", is_own_best_units},
    {"labels.png", io::is_own_png, Written::for_labels},
    {"label_key.csv", is_own_label_key, Written::for_labels},
    {"map.wts", is_own_esom_file, Written::for_esom},
    {"map.bm", is_own_esom_file, Written::for_esom},
    {"map.umx", is_own_esom_file, Written::for_esom},
}};

const ResultFile* result_file_named(const std::string& name) {
    const auto* found = std::ranges::find(result_files, name, &ResultFile::name);
    return found == result_files.end() ? nullptr : found;
}

/// Other programs write arrays and tables that look the same. So a folder also has to show that a training
/// was there: by a description, a checkpoint, or the result that is written first.
bool is_own_result(const std::filesystem::path& path) {
    const auto is_there = [&](const ResultFile& file) {
        return file.looks_own(path.parent_path() / file.name);
    };
    return is_there(*result_file_named(path.filename().string())) &&
           std::ranges::any_of(std::span{result_files}.first(3), is_there);
}

/// Where this training does not write a file, that of an earlier one is removed, and another's is left alone.
io::FolderContents contents_of_folder(const FolderOptions& output, bool has_labels) {
    const auto has_name = [folder = output.folder, esom = output.esom, has_labels](const std::string& name) {
        const ResultFile* file = result_file_named(name);
        return file != nullptr &&
               (file->written == Written::always ||
                (file->written == Written::for_esom ? esom : has_labels) || is_own_result(folder / name));
    };
    return {has_name, is_own_result};
}

/// The checkpoint to go on from: one of no epochs if there is none.
Checkpoint find_checkpoint(const FolderOptions& output, const std::filesystem::path& path,
                           const Trainer& trainer) {
    std::optional<Checkpoint> checkpoint = output.restart ? std::nullopt : load_checkpoint(path);
    if (checkpoint && checkpoint->training != trainer.fingerprint()) {
        throw Error{
            fmt::format("'{}' holds {} of an unfinished training with other data or other options",
                        output.folder.string(), io::counted(checkpoint->epochs_done, "epoch")),
            "run that command again to finish it, give --restart to drop it, or choose another folder"};
    }
    return std::move(checkpoint).value_or(Checkpoint{});
}

/// Among many features, such as pixels, some hardly vary by nature. There the middle one stands for the rest.
std::string describe_uneven_scales(const std::vector<double>& deviations, std::span<const Column> columns) {
    constexpr std::size_t few = 64;
    constexpr double uneven = 10;
    std::vector<std::size_t> varying;
    for (std::size_t feature = 0; feature < deviations.size(); ++feature) {
        if (deviations[feature] > 0) {
            varying.push_back(feature);
        }
    }
    if (varying.empty()) {
        return {};
    }
    std::ranges::stable_sort(varying, {}, [&](std::size_t feature) { return deviations[feature]; });
    const std::size_t wide = varying.back();
    const std::size_t narrow = varying[varying.size() <= few ? 0 : varying.size() / 2];
    const auto describe = [&, names = feature_names(columns)](std::size_t feature) {
        return fmt::format("{:.3g} in feature {}{}", deviations[feature], feature + 1,
                           names[feature].empty() ? "" : " (" + io::excerpt(names[feature]) + ")");
    };
    return deviations[wide] < uneven * deviations[narrow]
               ? ""
               : fmt::format("the standard deviation is {}, but {}", describe(wide), describe(narrow));
}

void save_pictures_of_map(const std::filesystem::path& folder, const StoredModel& stored) {
    io::write_png(folder / "u_matrix.png", draw_u_matrix(stored.model));
    io::write_png(folder / "components.png",
                  draw_component_planes(stored.model, feature_names(stored.columns)));
}

void save_results(const FolderOptions& output, const StoredModel& stored, const Placement& placement,
                  const DataFile& data) {
    const std::filesystem::path& folder = output.folder;
    const Model& model = stored.model;
    save_pictures_of_map(folder, stored);
    save_best_units(folder / "best_units.csv", model.lattice, placement, data);
    io::write_png(folder / "hits.png", draw_hits(model.lattice, placement));
    if (!data.labels.empty()) {
        const LabelMap labels{data.labels, placement};
        io::write_png(folder / "labels.png", draw_labels(model.lattice, labels));
        save_label_key(folder / "label_key.csv", model.lattice, labels);
    }
    if (output.esom) {
        save_wts(folder / "map.wts", model);
        save_bm(folder / "map.bm", model.lattice, placement, data);
        save_umx(folder / "map.umx", model);
    }
    save_model(folder, stored);
}

} // namespace

void save_into_folder(const std::filesystem::path& folder, const StoredModel& stored) {
    const io::OutputFolder locked{folder, "the map's folder", contents_of_folder({folder}, false)};
    locked.clear(description_name, checkpoint_name);
    save_pictures_of_map(folder, stored);
    save_model(folder, stored);
}

TrainingReport train_into_folder(const Resources& resources, const DataFile& data, const Lattice& lattice,
                                 const TrainingOptions& options, const FolderOptions& output) {
    const Peers& peers = resources.peers;
    const bool writes = peers.own == 0;
    const std::filesystem::path checkpoint_path = output.folder / checkpoint_name;
    std::optional<io::OutputFolder> folder;
    if (writes) {
        folder.emplace(output.folder, "--out", contents_of_folder(output, !data.labels.empty()));
    }
    Trainer trainer{resources, data.rows, lattice, options};

    Checkpoint found = writes ? find_checkpoint(output, checkpoint_path, trainer) : Checkpoint{};
    if (const std::uint32_t epochs = peers.gather(std::vector{found.epochs_done}).front(); epochs != 0) {
        trainer.resume({trainer.fingerprint(), epochs, peers.gather(std::move(found.codebook))});
        if (output.resuming) {
            output.resuming(epochs);
        }
    }

    CheckpointKeeper keeper{trainer, checkpoint_path, writes};
    try {
        std::vector<double> epoch_seconds;
        while (!trainer.finished()) {
            const Clock::time_point start = Clock::now();
            trainer.run_epoch();
            epoch_seconds.push_back(std::chrono::duration<double>{Clock::now() - start}.count());
            keeper.save_if_due();
        }
        keeper.save();
        TrainingReport report{trainer.placement(), trainer.missing_values(), std::move(epoch_seconds),
                              describe_uneven_scales(trainer.deviations(), data.columns)};
        if (writes) {
            // The description goes first and comes last, so a folder that has one holds the whole of one map.
            folder->clear(description_name, checkpoint_name);
            save_results(output,
                         {trainer.model(), data.columns, history_of(lattice, options, report.placement)},
                         report.placement, data);
            io::remove_output(checkpoint_path);
        }
        return report;
    } catch (const Cancelled&) {
        keeper.save();
        throw;
    }
}

} // namespace cleat::som
