# Input functions of the summary rules. Each such job saves a checksum of what it was made from.

from wellknit_study.pipeline.catalogue import find_source_file
from wellknit_study.pipeline.checksums import hash_file, hash_value
from wellknit_study.pipeline.tables import hash_table_inputs

LIKELIHOOD_CHECKSUM = hash_value([config["likelihood"], config["seed"]])


def force_if_changed(path, checksum):
    """Force the summary job that saved the checksum of its inputs at `path`, if that has changed."""
    return force_job(path, not Path(path).exists() or Path(path).read_text() != checksum)


def get_experiment_files(wildcards):
    get_stale_jobs()  # migrating an older results directory may add files
    experiment = STUDY.experiments[wildcards.experiment]
    force_if_changed(
        f"{SUMMARY}/gathered/{experiment.name}/inputs.sha256", hash_table_inputs(STUDY, experiment)
    )
    keys = STUDY.get_jobs(experiment)
    return [file for key in keys for file in (key.record_path, *STUDY.get_data_paths(key))]


def hash_overlap_inputs(wildcards):
    sources = config["overlap"]
    files = [find_source_file(sources[key], config["mirror"]) for key in sorted(sources)]
    return hash_value([sources, list(map(hash_file, files))])


def force_overlap_if_changed(wildcards):
    return force_if_changed(f"{SUMMARY}/overlap/inputs.sha256", hash_overlap_inputs(wildcards))


def force_likelihood_if_changed(wildcards):
    return force_if_changed(f"{SUMMARY}/likelihood/inputs.sha256", LIKELIHOOD_CHECKSUM)
