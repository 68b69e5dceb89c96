import pytest

import wellknit as wk

GENERATED = wk.lfr(wk.LfrParameters())


@pytest.mark.parametrize(
    ("generate", "stages"),
    [
        (
            lambda **options: wk.lfr(wk.LfrParameters(), **options),
            {"edges within clusters", "edges between clusters"},
        ),
        (
            lambda **options: wk.reccs(GENERATED.network, GENERATED.truth, **options),
            {"raising cuts", "restoring degrees"},
        ),
        (
            lambda **options: wk.ec_sbm(GENERATED.network, GENERATED.truth, **options),
            {"building cores", "restoring degrees"},
        ),
        (lambda **options: wk.sample_sbm([10], (0.5, 0), **options), {"sampling"}),
    ],
)
def test_each_stage_reports_progress_only_on_request(monkeypatch, generate, stages):
    opened = []
    monkeypatch.setattr("wellknit.runtime.progress._create_log_reporter", opened.append)
    generate()
    assert not opened
    generate(progress=True)
    assert set(opened) >= stages


@pytest.mark.parametrize(
    "generate",
    [
        lambda: wk.sample_sbm([10_000], (0.5, 0), progress=True),
        lambda: wk.lfr(
            wk.LfrParameters(100_000, 100, 200, min_size=200, max_size=400), progress=True
        ),
    ],
)
def test_a_generator_reports_progress_and_can_be_interrupted(monkeypatch, generate):
    def raise_interrupt(done, total):
        if done:
            raise KeyboardInterrupt(done / total)

    monkeypatch.setattr(
        "wellknit.runtime.progress._create_log_reporter", lambda description: raise_interrupt
    )
    with pytest.raises(KeyboardInterrupt) as raised:
        generate()
    assert 0 < raised.value.args[0] <= 1.01
