import re
from collections import Counter

import pytest

from wellknit import InputError
from wellknit_study.pipeline.attempts import FAILED, STARTED, AttemptState
from wellknit_study.pipeline.resources import ResourceRequests


def test_the_papers_study_has_its_conditions(study):
    experiments = study().experiments
    assert Counter(entry.kind for entry in experiments["exp3"].networks) == {"lfr": 27, "reccs": 3}
    real = {entry.name for entry in experiments["exp1"].networks}
    assert len(real) == 122 and "linux" in real and "cit_hepph" not in real
    assert all(entry.expected_counts for entry in experiments["exp1"].networks)


def test_each_kind_of_the_papers_networks_plans_offline_within_the_limit(project):
    real = "dnc,linux,douban,cen,orkut,anybeat"
    project.config = {
        "only_networks": f"{real},lfr-oc-mod,reccs-cit_patents-0.01,ec-sbm-cit_hepph-0.01"
    }
    output = project.run("--dry-run", "--cores=64", profile="slurm")
    for resource, limit in (("runtime=", 72 * 60), ("mem_mb=", 256_000), ("threads: ", 16)):
        requests = [int(value) for value in re.findall(rf"\b{resource}(\d+)", output)]
        assert len(set(requests)) > 2 and max(requests) == limit
    assert not project.directory.joinpath("results").exists()


def test_the_workflow_passes_lint(project):
    project.config = {"engine": "graph-tool"}
    assert "good condition" in project.run("--lint")


def test_a_request_grows_with_the_network_and_with_the_exceeded_resource(study, tmp_path):
    paper = study(results=str(tmp_path))
    requests = ResourceRequests(paper, "fit")
    small, large = (
        {"network": name, "seed": "1", "variant": "sbm-dc@native"} for name in ("dnc", "cen")
    )
    assert requests.get_memory_mb(small) < requests.get_memory_mb(large) <= 256_000
    path, history = paper.get_key("fit", *small.values()).record_path, []
    for final_state in (FAILED, "time-out", "time-out", "out-of-memory"):
        for state in (STARTED, final_state):
            AttemptState.read(path).set_state(state, path)
        history.append((requests.get_runtime(small), requests.get_memory_mb(small)))
    (minutes, memory), once, twice, both = history
    assert (once, twice) == ((pytest.approx(4 * minutes, abs=4), memory), (72 * 60, memory))
    assert both == (72 * 60, pytest.approx(4 * memory, abs=4))


def test_only_multithreaded_methods_reserve_several_cores(study, tmp_path):
    methods = {"serial": {"command": "a {output}"}, "parallel": {"command": "a {output} {threads}"}}
    requests = ResourceRequests(study(results=str(tmp_path), methods=methods), "fit")
    variants = ("sbm-dc@graph-tool", "sbm-dc@native", *methods)
    threads = [requests.get_threads({"network": "cen", "variant": name}) for name in variants]
    assert threads == [1, 16, 1, 16]


def test_a_mirror_may_hold_a_network_under_its_former_source(study, tmp_path):
    (tmp_path / "netzschleuder").mkdir()
    (tmp_path / "netzschleuder/interactome_vidal.csv").write_text("1,2\n")
    networks = study(mirror=str(tmp_path)).networks
    assert networks["interactome_vidal"].source == "netzschleuder:interactome_vidal"
    assert networks["epinions"].source == "netzschleuder:epinions/ratings"


@pytest.mark.parametrize(
    ("change", "message"),
    [
        ({"engine": "fast"}, "engine: 'fast' is not one of"),
        ({"sead": 3}, "'sead' was unexpected"),
        ({"replicates": 0}, "replicates: 0 is less than"),
        ({"threshold": "lots"}, "threshold"),
        ({"networks": {"my net": "a.csv"}}, "networks: 'my net' is not a name"),
        ({"networks": {"a;touch x": "a.csv"}}, "networks: 'a;touch x' is not a name"),
        ({"networks": {"a\n": "a.csv"}}, "is not a name"),
        ({"networks": {"..": "a.csv"}}, "is not a name"),
        ({"networks": {"a": "$(touch x).csv"}}, "networks.a: '$(touch x).csv' is not"),
        ({"networks": {"a": {"truth": "t.csv"}}}, "networks.a: 'source' is a required"),
        ({"networks": {"a": {"source": "a", "truht": "t"}}}, "'truht' is not one of"),
        ({"networks": {"a": {"source": "a", "missing": "no"}}}, "networks.a.missing: 'no' is not"),
        ({"targets": ["exp7"]}, "targets.0: 'exp7' is not"),
        ({"results": "`touch x`"}, "results: "),
        ({"only_networks": "dnc,dcn"}, "only_networks: the study has no dcn"),
        ({"only_methods": ["louvain"]}, "only_methods: the study has no louvain"),
        ({"experiments": {"exp1": {"runs": ["sbm+w"]}}}, "experiments.exp1.runs.0: 'sbm+w' is not"),
        ({"experiments": {"exp1": {"runs": ["louvain"]}}}, "'louvain': unknown method"),
        ({"experiments": {"exp1": {"runs": ["leiden-cpm"]}}}, "leiden-cpm needs a resolution"),
        ({"experiments": {"exp1": {"runs": ["sbm@1"]}}}, "sbm takes no resolution"),
        ({"methods": {"infomap": {"clustering": "a"}}}, "infomap is built in"),
        ({"methods": {"a": {"command": "a {edges}"}}}, "not a command that writes a clustering"),
        ({"methods": {"a": {"command": "a '{output}"}}}, "methods.a.command: No closing quotation"),
        ({"methods": {"a": {}}}, "methods.a: 'command' is a required"),
        (
            {"methods": {"a": {"clustering": "a"}}, "experiments": {"exp1": {"runs": ["a+cm"]}}},
            "which a stored clustering cannot do",
        ),
        ({"published": {"lfr": {"edges": "a"}}}, "published.lfr: 'truth' is a required"),
        ({"network_sheet": "missing.tsv"}, "cannot read the sheet missing.tsv"),
        ({"network_sheet": None}, "base: reccs-cit_hepph-0.01 imitates cit_hepph"),
    ],
)
def test_error_names_the_invalid_setting(study, change, message):
    with pytest.raises(InputError, match=re.escape(message)):
        study(**change)


@pytest.mark.parametrize(
    ("sheet", "message"),
    [
        ("name\tsource\na\ta.csv\nb c\tb.csv\n", "line 3: name: 'b c' is not a name"),
        ("name\tsource\tnodes\na\ta.csv\tmany\n", "line 2: nodes: 'many' is not"),
        ("name\tsource\na\n", "line 2: 'source' is a required"),
        ("name\tsource\na\ta.csv\na\tb.csv\n", "the network a twice"),
    ],
)
def test_error_names_the_invalid_sheet(study, tmp_path, sheet, message):
    (tmp_path / "sheet.tsv").write_text(sheet)
    with pytest.raises(InputError, match=re.escape(message)):
        study(network_sheet=str(tmp_path / "sheet.tsv"), synthetic_sheet=None)


def test_the_command_gives_one_message_and_status_2(project):
    project.configure(engine="fast")
    process = project.start()
    output, _ = process.communicate()
    assert process.returncode == 2
    assert "error: configuration: engine:" in output and "Traceback" not in output
