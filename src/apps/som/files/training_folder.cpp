#include "apps/som/files/training_folder.hpp"

#include "apps/som/files/checkpoint_file.hpp"
#include "apps/som/files/model_file.hpp"
#include "apps/som/files/pictures.hpp"
#include "apps/som/files/text_results.hpp"
#include "base/units.hpp"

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

/// Makes the folder, and returns the checkpoint to go on from: one of no epochs if there is none.
Checkpoint open_folder(const FolderOptions& output, const std::filesystem::path& path,
                       const Trainer& trainer) {
    std::error_code failure;
    std::filesystem::create_directories(output.folder, failure);
    if (failure) {
        throw Error{fmt::format("cannot make the folder '{}': {}", output.folder.string(), failure.message()),
                    "give --out another folder"};
    }
    std::optional<Checkpoint> checkpoint = output.restart ? std::nullopt : load_checkpoint(path);
    if (checkpoint && checkpoint->training != trainer.fingerprint()) {
        throw Error{
            fmt::format("'{}' holds {} of an unfinished training with other data or other options",
                        output.folder.string(), base::counted(checkpoint->epochs_done, "epoch")),
            "run that command again to finish it, give --restart to drop it, or choose another folder"};
    }
    return std::move(checkpoint).value_or(Checkpoint{});
}

void save_results(const FolderOptions& output, const StoredModel& stored, const TrainingOptions& options,
                  const Placement& placement, const DataFile& data) {
    const std::filesystem::path& folder = output.folder;
    const Model& model = stored.model;
    // The description goes first and comes last, so a folder that has one holds the results of one training.
    remove_description(folder);
    save_best_units(folder / "best_units.csv", model.lattice, placement, data);
    io::write_png(folder / "u_matrix.png", draw_u_matrix(model));
    io::write_png(folder / "hits.png", draw_hits(model.lattice, placement));
    io::write_png(folder / "components.png", draw_component_planes(model, feature_names(stored.columns)));
    if (output.esom) {
        save_wts(folder / "map.wts", model);
        save_bm(folder / "map.bm", model.lattice, placement, data);
        save_umx(folder / "map.umx", model);
    }
    save_model(folder, stored, options, placement);
}

} // namespace

TrainingReport train_into_folder(const Resources& resources, const DataFile& data, const Lattice& lattice,
                                 const TrainingOptions& options, const FolderOptions& output) {
    const Peers& peers = resources.peers;
    const bool writes = peers.own == 0;
    const std::filesystem::path checkpoint_path = output.folder / "checkpoint";
    Trainer trainer{resources, data.rows, lattice, options};

    Checkpoint found = writes ? open_folder(output, checkpoint_path, trainer) : Checkpoint{};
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
        TrainingReport report{trainer.placement(), trainer.missing_values(), std::move(epoch_seconds)};
        if (writes) {
            save_results(output, {trainer.model(), data.columns}, options, report.placement, data);
            std::filesystem::remove(checkpoint_path);
        }
        return report;
    } catch (const Cancelled&) {
        keeper.save();
        throw;
    }
}

} // namespace cleat::som
