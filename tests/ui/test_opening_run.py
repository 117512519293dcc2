import pytest

from sim.simulator import Setting, simulate
from ui.screens.simulator import opening_seed


@pytest.mark.parametrize(
    "setting",
    [Setting(), Setting(0.8, 4, 0.1), Setting(0.3, 2, 0.5), Setting(0.6, 8, 0.0), Setting(0.9, 5)],
)
def test_the_opening_run_is_a_typical_one(setting):
    trace = simulate(setting.acceptance, setting.window, 36, opening_seed(setting, 36))
    assert setting.speedup_of(trace) == pytest.approx(setting.expected_speedup, rel=0.05)


def test_the_first_two_rows_show_all_five_fates():
    rounds = simulate(0.7, 4, 36, opening_seed(Setting(), 36)).rounds[:2]
    assert len({fate for round_ in rounds for _, fate, _ in round_.fates()}) == 5
