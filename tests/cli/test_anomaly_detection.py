"""The detection figures that docs/anomalies.md states. Run with -s to see them."""

import itertools
import math
import random

import pytest
from series import DAY, HOUR, START, as_csv, flagged, judge, timed, wave

# The step, the period and the number of whole periods.
LENGTHS = [(DAY, 7, 9), (DAY, 7, 52), (HOUR, 24, 7), (HOUR, 24, 28)]
KINDS = list(itertools.product(LENGTHS, ["gaussian", "poisson"], ["flat", "trend"]))


def poisson(rng, mean):
    """By inversion, which a double allows up to a mean of about 700."""
    count, chance = 0, math.exp(-mean)
    left = rng.random() - chance
    while left > 0 and chance > 0:
        count += 1
        chance *= mean / count
        left -= chance
    return count


def clean_series(rng, length, noise, trend):
    """Values, and each one's mean and deviation. The last period is unfinished."""
    _, period, periods = length
    count = period * periods + rng.randrange(period)
    phase, swing, level = rng.random(), rng.uniform(0.1, 0.5), rng.uniform(50, 250)
    growth = rng.uniform(-0.3, 0.6) if trend == "trend" else 0
    shape = [1 + swing * math.sin(2 * math.pi * (i / period + phase)) for i in range(count)]
    if noise == "poisson":
        means = [level * s * (1 + growth * i / count) for i, s in enumerate(shape)]
        return [poisson(rng, mean) for mean in means], means, [mean**0.5 for mean in means]
    means = [level * (s + growth * i / count) for i, s in enumerate(shape)]
    deviation = level * rng.uniform(0.01, 0.05)
    return [round(rng.gauss(mean, deviation), 3) for mean in means], means, [deviation] * count


def flags_of(trotter, steps_and_series):
    """The set of flagged positions of each series."""
    stamps = {step: [str(START + i * step) for i in range(700)] for step in (DAY, HOUR)}
    places = [(key, i) for key, (_, xs) in enumerate(steps_and_series) for i in range(len(xs))]
    rows = (
        (key, time, value)
        for key, (step, values) in enumerate(steps_and_series)
        for time, value in zip(stamps[step], values, strict=False)
    )
    output, _ = judge(trotter, as_csv(rows, ("key", "time", "value")), "--by", "key")
    found = [set() for _ in steps_and_series]
    for row in flagged(output):
        found[places[row][0]].add(places[row][1])
    return found


def test_clean_series_are_quiet(trotter):
    rng = random.Random(1)
    kinds = itertools.islice(itertools.cycle(KINDS), 1000)
    found = flags_of(trotter, [(kind[0][0], clean_series(rng, *kind)[0]) for kind in kinds])
    print(f"{sum(map(bool, found))} of 1000 clean series have a flag")
    assert sum(map(bool, found)) <= 20


def plant(rng, fault, values, means, deviations):
    """Changes the values by eight deviations or, for a zero, more; gives the places."""
    count, rows = len(values), rng.randrange(3, 8) if "outage" in fault else 1
    start = count - rows if "last" in fault else rng.randrange(count - rows)
    sign = rng.choice([-1, 1]) if "spike" in fault else -1
    if fault == "zero":
        start = max(range(start // 2, start // 2 + 24), key=lambda i: means[i])
    elif fault == "spike within range":
        start, sign = max(range(start // 2, start // 2 + 24), key=lambda i: means[i]), -1
    places = range(start, start + rows)
    if sign < 0 and any(means[i] < 8 * deviations[i] for i in places):
        sign = 1
    for i in places:
        moved = max(type(values[i])(values[i] + sign * 8 * deviations[i]), 0)
        values[i] = 0 if fault == "zero" else moved
    return set(places)


@pytest.mark.parametrize(
    "fault", ["spike", "spike within range", "last spike", "zero", "outage", "last outage"]
)
def test_planted_faults_are_found_whole_and_alone(trotter, fault):
    rng = random.Random(fault)
    series, planted = [], []
    for kind in KINDS * 8:
        values, means, deviations = clean_series(rng, *kind)
        planted.append(plant(rng, fault, values, means, deviations))
        series.append((kind[0][0], values))
    found = flags_of(trotter, series)
    exact = sum(places == flags for places, flags in zip(planted, found, strict=True))
    print(f"{fault}: {exact} of {len(series)} flagged exactly")
    assert exact >= 0.95 * len(series)


@pytest.mark.parametrize("fault", ["spike", "last spike", "outage", "last outage"])
def test_faults_in_four_weeks_of_days_are_noticed(trotter, fault):
    rng = random.Random(fault)
    kinds = itertools.product([(DAY, 7, 4)], ["gaussian", "poisson"], ["flat", "trend"])
    drawn = [clean_series(rng, *kind) for kind in list(kinds) * 100]
    planted = [plant(rng, fault, *one) for one in drawn]
    found = flags_of(trotter, [(DAY, values) for values, _, _ in drawn])
    noticed = sum(bool(places & flags) for places, flags in zip(planted, found, strict=True))
    print(f"{fault}: {noticed} of {len(drawn)} have a flag")
    assert noticed >= 0.85 * len(drawn)


def flags_in(trotter, values, step=HOUR):
    return flagged(judge(trotter, as_csv(timed(values, step)))[0])


def test_a_huge_spike_hides_no_small_one(trotter):
    values = wave(672, 24, spikes=range(30, 672, 70))
    values[5] = 1e15
    assert flags_in(trotter, values) == [5, *range(30, 672, 70)]


def test_two_dead_weeks_of_nine_do_not_become_the_trend(trotter):
    assert flags_in(trotter, wave(49, 7) + [0] * 14, DAY) == list(range(49, 63))


def test_a_lasting_shift_becomes_normal_but_a_dead_series_does_not(trotter):
    assert flags_in(trotter, wave(672, 24, spikes=range(500, 672))) == list(range(500, 524))
    assert flags_in(trotter, wave(500, 24) + [0] * 172) == list(range(500, 672))


def test_a_shallow_stretch_is_found(trotter):
    values = [x - 3 * (400 <= i < 412) for i, x in enumerate(wave(672, 24))]
    found = flags_in(trotter, values)
    assert len(found) >= 6 and set(found) <= set(range(394, 418))


def test_a_series_that_often_jumps_alarms_only_beyond_its_habit(trotter):
    rng = random.Random(2)
    values = [x + rng.uniform(0, 30) * (rng.random() < 0.08) for x in wave(672, 24)]
    values[333] += 100
    assert flags_in(trotter, values) == [333]


@pytest.mark.parametrize("values", [[0] * 99, [0.1] * 99, list(range(99)), [1, 5, 2] * 33])
def test_series_with_no_noise(trotter, values):
    assert flags_in(trotter, values) == []
    assert flags_in(trotter, [*values[:50], 500, *values[51:]]) == [50]
